// What a PCA9685 needs beyond other PWM chips: its 16 channels share one prescaler.
#pragma once

#include "motion/drivers/pwm/pwm_chip.h"

#include <stdint.h>

enum { PCA9685_CHANNELS = 16 };

// Brings the chip to a servo's period, and checks that on the chip itself. `channels` are the
// servos', as bits. If the period is right already, their pulses go on undisturbed.
bool pca9685_prepare(const PwmChip *chip, uint32_t channels, Error *error);

// What a PCA9685 needs beyond other PWM chips: its 16 channels share one prescaler.
#pragma once

#include "motion/drivers/pwm/pwm_chip.h"

#include <stdint.h>

enum { PCA9685_CHANNELS = 16 };

// Returns the period to ask of the chip, for pulses that are this far apart or a little less.
long pca9685_period_ns(long wanted_ns);
// Brings the chip to its `period_ns`, and checks that on the chip itself. `channels` are the rig's,
// as bits. If the period is right already, their pulses go on undisturbed.
bool pca9685_prepare(const PwmChip *chip, uint32_t channels, Error *error);

// A servo on one of the kernel's PWM channels.
#pragma once

#include "common/base/error.h"

#include <limits.h>

// Starts zeroed.
typedef struct {
    char folder[PATH_MAX];
    int pulse_us; // 0 until it has been set
} Pwm;

// `label` is the device's name or a part of its path under /sys/devices, such as pca9685 or
// 1-0040. A servo that holds a cube keeps holding it.
bool pwm_open(Pwm *pwm, const char *label, int channel, Error *error);
bool pwm_set(Pwm *pwm, int pulse_us, Error *error);

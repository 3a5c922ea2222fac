// One of the kernel's PWM chips, and its channels, in sysfs.
#pragma once

#include "common/base/error.h"

#include <limits.h>

typedef struct {
    char folder[PATH_MAX];
    bool is_pca9685;
    long period_ns; // that its channels are started with; pwm_chip_find leaves it to its caller
} PwmChip;

// Finds the one chip that `label` names: by its device's name, such as pca9685-pwm, by that name up
// to a hyphen, by a part of its address, such as 1-0040, or by its pin, such as GPIO17, if it is a
// `pwm-gpio`. `sys` is where sysfs is mounted.
bool pwm_chip_find(const char *sys, const char *label, PwmChip *chip, Error *error);
// Returns the GPIO line of the `pwm-gpio` device with this folder in sysfs, or -1 for any other.
int pwm_chip_gpio_line(const char *device);
// Gives the channel's folder, and returns whether the channel is exported.
bool pwm_chip_has_exported(const PwmChip *chip, int channel, char folder[PATH_MAX]);
// Exports the channel unless it is exported, and gives its folder once that may be written.
bool pwm_chip_export(const PwmChip *chip, int channel, char folder[PATH_MAX], Error *error);
// Exports the channel, and gives it the chip's period. A servo that is held keeps its pulses, and
// any other gets none.
bool pwm_chip_start(const PwmChip *chip, int channel, char folder[PATH_MAX], Error *error);

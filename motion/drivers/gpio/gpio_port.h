// The host's own GPIO pins and PWM channels, as a kind of device. It is a board in software.
#pragma once

#include "motion/drivers/device.h"

extern const DeviceDriver GPIO_DRIVER;

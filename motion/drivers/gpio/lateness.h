// How late the GPIO thread meets its deadlines on this computer.
#pragma once

#include "motion/drivers/gpio/stepping.h"

// Makes 4,000 steps a second for this long. No pin is touched, so the kernel's call is not in it.
bool lateness_measure(int ms, Lateness *lateness, Error *error);
// A power of two that this share of the deadlines were less late than.
int lateness_bound_us(const Lateness *lateness, double share);

// A benchmark of how late the GPIO stepping thread meets its deadlines on this computer.
#pragma once

#include "motion/drivers/gpio/stepping.h"

// Makes 4,000 steps a second for `ms`, and fills `lateness`. No pin is touched, so the time of the
// kernel's call is not in it. Fails if the thread cannot start.
bool lateness_measure(int ms, Lateness *lateness, Error *error);
// Returns the least power of two, in microseconds, that this share of the deadlines were less late
// than.
int lateness_bound_us(const Lateness *lateness, double share);

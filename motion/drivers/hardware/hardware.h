// The driver of a real rig: GPIO and boards, which start in step and stop together.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"
#include "motion/drivers/link/port.h"

typedef struct Hardware Hardware;

// Opens the chip and the ports that the rig names. Nothing moves, and no motor is switched on.
// Setting `signal` to a signal's number stops the machine; it may be NULL.
Hardware *hardware_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error);
// The same on ports that are open, which it takes over. Boards may be on them in any order; the
// port of the GPIO device, if the rig has one, is the one whose board has id 0.
Hardware *hardware_open_on_ports(const Rig *rig, Clock *clock, const atomic_int *signal, Port **ports,
                          int count, Error *error);
void hardware_free(Hardware *machine);
Driver *hardware_driver(Hardware *machine);
// Fails if a stop or fault input is active.
bool hardware_check_inputs(Hardware *machine, Error *error);
// Fails, with the reason, if a motor may have moved uncounted since the machine was opened: after
// an emergency stop that cut the steppers' power, a driver fault, or a lost or reset device. Such a
// machine never moves again. Open a new one, and home it.
bool hardware_check_positions(Hardware *machine, Error *error);

// Switches off every stepper driver and signal of a rig that no program has open.
bool hardware_disable(const Wiring *wiring, Error *error);

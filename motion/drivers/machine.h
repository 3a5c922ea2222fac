// The driver of a real rig: GPIO and boards, which start in step and stop together.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"
#include "motion/drivers/link/port.h"

typedef struct Machine Machine;

// Opens the chip and the ports that the rig names. Nothing moves, and no motor is switched on.
// Setting `signal` to a signal's number stops the machine; it may be NULL.
Machine *machine_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error);
// The same on ports that are open, which it takes over. Boards may be on them in any order; the
// port of the GPIO device, if the rig has one, is the one whose board has id 0.
Machine *machine_on_ports(const Rig *rig, Clock *clock, const atomic_int *signal, Port **ports,
                          int count, Error *error);
void machine_free(Machine *machine);
Driver *machine_driver(Machine *machine);
const Rig *machine_rig(const Machine *machine);

// Forgets a stop. Nothing moves until the joints have been placed again.
void machine_clear_stop(Machine *machine);
// Says where the joints are; servos go there. The machine must be at rest.
bool machine_place(Machine *machine, const int32_t steps[JOINT_COUNT], Error *error);
// Waits until every device is at rest. False if the positions cannot be trusted.
bool machine_positions(Machine *machine, int32_t steps[JOINT_COUNT]);
// Lets time pass. False if the machine stops meanwhile.
bool machine_pause(Machine *machine, int ms, Error *error);
// Waits for a press of the start button. True at once if the rig has none.
bool machine_wait_for_start(Machine *machine, Error *error);
bool machine_has_start_button(const Machine *machine);
// Fails if a stop or fault input is active.
bool machine_check_inputs(Machine *machine, Error *error);

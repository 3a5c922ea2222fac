// The driver of a real rig. Its motors are on devices: the host's GPIO pins, motor boards and
// Maestros. Every device speaks the board protocol. They start in step, and stop together.
//
// From pressing Stop to the motors halting:
//  1. Any thread calls the Driver's `stop` (hardware.c), which calls faults_halt. A signal such as
//     SIGINT, and a fault on any device, reach faults_halt too, from dispatch_service.
//  2. faults_halt (faults.c) records the reason. From then on no group is sent, and every wait
//     fails with that reason. It calls link_stop for each device.
//  3. link_stop (link/link.c) drops the waiting requests and writes MESSAGE_STOP at once. The link
//     repeats that every 5 ms until the device confirms it.
//  4. On the device, board_receive (firmware/board.c) calls engine_halt (firmware/engine.c), which
//     ends every move where it is and empties the queue. The next tick makes no step. The motors
//     stay powered, so the cube stays held. GPIO runs this same code on a thread (gpio/stepping.c).
//     A Maestro has it run on the host, and is then sent its present pulses as its targets.
//
// Two stops need no host. A device halts when its emergency stop input opens (engine_sample), and
// when it has heard nothing for SILENCE_MS (engine_tick). The host reads either in the device's
// next status, and halts the other devices as from step 2.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"
#include "motion/drivers/link/port.h"

typedef struct Hardware Hardware;

// Opens the GPIO chip and the ports that the rig names. Nothing moves, and no motor is switched on.
// Setting `*signal` to a signal's number stops the motors; `signal` may be NULL. Returns the
// hardware for hardware_free, or NULL. The rig, the clock and the signal must outlive it.
Hardware *hardware_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error);
// Works as hardware_open does, but on ports that are already open. It takes them over, also after a
// failure. Boards may be on them in any order; the GPIO device's port is the one whose id is 0.
Hardware *hardware_open_on_ports(const Rig *rig, Clock *clock, const atomic_int *signal,
                                 Port **ports, int count, Error *error);
// Stops the motors, closes the devices, and frees the hardware, which may be NULL.
void hardware_free(Hardware *hardware);
// Returns the hardware's driver, which is valid until hardware_free.
Driver *hardware_driver(Hardware *hardware);
// Fails if the emergency stop is open, or a motor driver's fault input is active.
bool hardware_check_inputs(Hardware *hardware, Error *error);
// Fails, with the reason, if a motor may have moved uncounted since the hardware was opened: after
// an emergency stop that cut the steppers' power, a driver fault, or a lost or reset device. The
// motors then never move again. Open the hardware anew, and home it.
bool hardware_check_positions(Hardware *hardware, Error *error);

// Switches off every stepper driver and signal of a rig that no program has open. It tries every
// device, and fails with the first one's reason if any cannot be reached.
bool hardware_disable(const Wiring *wiring, Error *error);

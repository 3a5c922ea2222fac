// The driver of a real rig. Its motors are on devices (device.h), such as the host's GPIO pins,
// motor boards and Maestros. They move in step, and stop together.
//
// From pressing Stop to the motors halting:
//  1. Any thread calls the Driver's `stop` (hardware.c), which calls faults_halt. A signal such as
//     SIGINT, and a fault on any device, reach faults_halt too, from dispatch_service.
//  2. faults_halt (faults.c) records the reason. From then on no batch is sent, and every wait
//     fails with that reason. It calls each device's `stop`, with one time at which to begin
//     braking: now, or STOP_RELAY_MS from now if several devices must brake together.
//  3. A board's link drops the waiting requests and writes the stop at once. It repeats that until
//     the board confirms it.
//  4. The device drops the segments that have not begun. The others go on by a clock that slows to
//     a halt (timeline/braking.h), so the joints stay on their path and no step is lost. The motors
//     stay powered, so the cube stays held.
//  5. get_positions, clear_stop and hardware_free wait until every device has come to rest.
//
// Two stops need no host. A board or GPIO ends its pulses within 1 ms when its emergency stop input
// opens, without braking. A board also stops when it has heard nothing for SILENCE_MS. The host
// reads either in the device's status, and stops the other devices as from step 2, with
// STOP_AT_ONCE for an emergency stop. dispatch.c says what those may have done meanwhile.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/device.h"

typedef struct Hardware Hardware;

// Opens the devices that the rig names. Nothing moves, and no motor is switched on.
// Setting `*signal` to a signal's number stops the motors; `signal` may be NULL. Returns the
// hardware for hardware_free, or NULL. The rig, the clock and the signal must outlive it.
Hardware *hardware_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error);
// Works as hardware_open does, but on devices that are already open, in the wiring's order and then
// NULL. It takes them over, also after a failure.
Hardware *hardware_open_on_devices(const Rig *rig, Clock *clock, const atomic_int *signal,
                                   Device *const devices[DEVICES_MAX], Error *error);
// Brakes the motors to rest, closes the devices, and frees the hardware, which may be NULL.
void hardware_free(Hardware *hardware);
// Returns the hardware's driver, which is valid until hardware_free.
Driver *hardware_driver(Hardware *hardware);
// Waits until the devices have their signals, and a scan light has had time to grow bright. It also
// works after a stop.
void hardware_await_light(Hardware *hardware);
// Fails if the emergency stop is open, or a motor driver's fault input is active.
bool hardware_check_inputs(Hardware *hardware, Error *error);

// One device's inputs, as in its DeviceStatus.
typedef struct {
    bool emergency_stop_is_open, driver_has_fault, start_is_pressed;
    unsigned active_homes;
    int home_levels[JOINT_COUNT], start_level;
} DeviceInputs;

// Gives every device's inputs, also after a stop. Fails if a device can no longer be reached.
bool hardware_read_inputs(Hardware *hardware, DeviceInputs inputs[DEVICES_MAX], Error *error);
// Fails, with the reason, if a motor may have moved uncounted since the hardware was opened: after
// an emergency stop that cut the steppers' power, a driver fault, or a lost or reset device. The
// motors then never move again. Open the hardware anew, and home it.
bool hardware_check_positions(Hardware *hardware, Error *error);

// Switches off every stepper driver and signal of a rig that no program has open. It tries every
// device, and fails with the first one's reason if any cannot be reached.
bool hardware_disable(const Wiring *wiring, Error *error);

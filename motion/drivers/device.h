// The interface of a kind of device: GPIO, a motor board, a Maestro, a sketch. A device takes
// segments on the shared clock, reports what really happened, and says how it becomes safe. It
// knows nothing of the other devices: hardware/ keeps them in step, and stops them together.
//
// A kind is one file that defines a DeviceDriver, and one row in common/rig/devices/device_kinds.h.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"

// The reason for a stop by the emergency stop, which a broken wire gives too.
#define EMERGENCY_STOP_IS_OPEN                                                                     \
    "the stop input is open; release the emergency stop, or test the inputs to check its wire"

// What a device knows of itself. Its own functions keep this up to date, and the host only reads
// it. The errors leave out the device's name.
typedef struct {
    // It has taken its pins, and its inputs have been read.
    bool is_connected;
    // It has not yet confirmed set_positions, a stop or its signals, or it is still braking. This
    // is false once the device is lost.
    bool is_busy;
    // Why it has stopped, or refuses to move, though the host did not stop it. ERROR_NONE until it
    // has been given positions. set_positions with `clears_stop` clears it, unless it is lost.
    Error fault;
    // Why a motor may have moved uncounted: a reset, a lost link, a driver fault, a missed home
    // sensor, pulses that ended at speed. It is never cleared. The emergency stop is left to the
    // host, which knows whether the rig has steppers.
    Error positions_lost;
    bool is_lost; // it cannot be reached any more; `fault` and `positions_lost` say why
    // Its inputs. Each is false if the device has no such pin.
    bool emergency_stop_is_open, driver_has_fault, start_is_pressed;
    unsigned active_homes; // the joints whose home sensors are active, as bits
    // What the analogue home sensors and start button read, from 0 to ANALOGUE_LEVEL_MOST. That is
    // brought up to date while the device is at rest. It is -1 until then, and means nothing for a
    // pin without a threshold.
    int home_levels[JOINT_COUNT], start_level;
    bool has_seen_emergency_stop; // at any time since it was opened
    // How many of the newest batches that it was sent it has not yet acknowledged. A batch is
    // acknowledged once the device is sure to start it in time without more help from the link.
    int unacknowledged;
    // The latest time at which it is known to have been working. It follows the clock, some tens of
    // milliseconds behind at most, for as long as the device answers.
    int64_t confirmed_ns;
    // Where its own joints are. This is exact whenever it is at rest and not busy.
    int32_t steps[JOINT_COUNT];
} DeviceStatus;

// What a device does if a batch cannot start in time. No segment ever starts early.
typedef enum {
    TIMING_EXACT, // other devices count on its times, so the device stops, with a fault
    // The device may run late, with all that it has queued. Every earlier batch has been reported.
    TIMING_LOOSE,
    // As TIMING_LOOSE, but the batch is as late as the one before it, even if that one has ended.
    TIMING_FOLLOWS,
} Timing;

typedef enum {
    STOP_BRAKE, // on a ramp, as timeline/braking.h says, which keeps the positions
    STOP_AT_ONCE, // the pulses end now, even in the middle of braking
} StopKind;

// An open device. One thread at a time calls its functions, and none of them blocks. Times are on
// the shared clock, and positions are in the joints' steps, as in a Segment.
typedef struct Device Device;
struct Device {
    DeviceStatus status;
    // Exchanges messages, and brings `status` up to date. It is called about every millisecond, and
    // at once after any request below.
    void (*service)(Device *device, int64_t now_ns);

    // Returns how long before its start this batch must be sent, for it to be acknowledged by then
    // over a working link, behind all that is still on its way.
    int64_t (*lead_ns)(Device *device, const Batch *batch);
    // Returns whether the device can take this batch now. It can whenever it has no other.
    bool (*has_room)(Device *device, const Batch *batch);
    // Returns how far from the shared clock the device may be at a time to come, either way.
    int64_t (*uncertainty_ns)(Device *device, int64_t time_ns);
    // Queues a batch that has only this device's joints. Each `from_steps` is right, and a joint's
    // segments never overlap. The batch may begin before those ahead of it have ended, or begun.
    void (*send)(Device *device, const Batch *batch, Timing timing);
    // Returns true, once for each batch and in their order, when the device has confirmed that the
    // batch has ended. The report has its real times, and the positions of its own joints. A
    // stopped batch has no report.
    bool (*take_report)(Device *device, DriverReport *report);
    // Asks for `confirmed_ns` to be brought up to date as soon as may be.
    void (*confirm)(Device *device);

    // Stops the motors ahead of any other request, and drops every batch and report. Braking begins
    // at `at_ns`, or as soon after as the device hears of it. The motors stay powered. Nothing
    // moves until set_positions is called with `clears_stop`.
    void (*stop)(Device *device, StopKind kind, int64_t at_ns);
    // Says that the next stop only comes because the device is about to be closed. May be NULL.
    void (*note_closing)(Device *device);
    // Says where the `joints` (as bits) are; servos go there. The device is at rest. With
    // `clears_stop` it also ends the stop or the fault that `status` shows, but no later one.
    void (*set_positions)(Device *device, unsigned joints, const int32_t steps[JOINT_COUNT],
                          bool clears_stop);
    // Switches on the Signals whose bits are set, and the others off, as far as it has their pins.
    // They stay so through a stop, and it works after one.
    void (*set_signals)(Device *device, unsigned signals);
    // Returns whether the device's own thread has run lately. Safe from any thread. NULL for a
    // device that has none.
    bool (*is_alive)(Device *device);
    // Closes the device, and frees it.
    void (*free)(Device *device);
};

// The serial ports that are open already, so that no two kinds take the same one. link/open_ports.h
// has its functions.
typedef struct OpenPorts OpenPorts;

// What a kind is asked to open. The wiring and the clock outlive the devices.
typedef struct {
    const Wiring *wiring;
    const Kinematics *kinematics; // it outlives them too
    unsigned devices; // the indices in the wiring of those of this kind, as bits
    Clock *clock;
    OpenPorts *ports;
} DeviceRequest;

// What one kind of device can do before any is open.
typedef struct {
    // Opens the devices together, since boards can be told apart only by asking each port. Nothing
    // moves, and no motor is switched on. Sets devices[i] for each index i. The caller frees those
    // that are set, also after a failure.
    bool (*open)(const DeviceRequest *request, Device *devices[DEVICES_MAX], Error *error);
    // Switches off the stepper drivers and signals of a device that no program has open. NULL if
    // opening the device does that.
    bool (*make_safe)(const Wiring *wiring, int device, Error *error);
} DeviceDriver;

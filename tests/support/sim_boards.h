// Simulated motor boards: the firmware's portable part on the virtual clock, behind serial wires
// that can lose and damage bytes, with its pins on a PinRobot.
#pragma once

#include "common/base/maths/random.h"
#include "controller/controller.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/link/port.h"
#include "motion/drivers/requests.h"
#include "motion/firmware/board.h"
#include "tests/support/pin_robot.h"

enum { WIRE_BYTES = 4096 };

// One direction of a serial line: a ring of bytes, each with the time at which it arrives.
typedef struct {
    unsigned head, tail;
    uint8_t bytes[WIRE_BYTES];
    int64_t due_ns[WIRE_BYTES];
    int64_t free_ns;
} Wire;

// What lies between a board's serial port and the host.
typedef enum {
    USB_PROMPT,
    // An FTDI chip as it starts (FTDI's note AN232B-04): it sends what it has when that is 62
    // bytes, or 16 ms after its last packet.
    USB_FTDI,
    // Worse than any real one: every answer is 16 ms late.
    USB_ALWAYS_LATE,
    USB_ADAPTERS
} UsbAdapter;

typedef struct SimWorld SimWorld;

// What stands in for a board's portable firmware and its pins, such as an emulated chip.
typedef struct {
    // Runs for a tick. It takes `count` bytes, and returns how many it has put in `answer`.
    size_t (*tick)(void *context, const uint8_t *bytes, size_t count, uint8_t answer[FRAME_MAX]);
    void (*reset)(void *context);
    void *context;
} SimChip;

typedef struct {
    Port port; // first, so that a Port is also its SimBoard
    SimWorld *world;
    Board board;
    SimChip chip; // zeroed for the portable firmware
    DeviceSetup setup;
    Wire to_board, to_host;
    PinSet shown; // the outputs that are active
    PinSet inputs, input_pins;
    unsigned inputs_as_of;
    unsigned ticks;
    int64_t tick_ns, next_tick_ns;
    bool is_unplugged;
    int64_t deaf_until_ns;
    int64_t flushed_ns; // when its FTDI chip last sent a packet
    unsigned flushed; // the end of that packet in `to_host`
} SimBoard;

struct SimWorld {
    Rig rig;
    Clock clock;
    PinRobot robot;
    Random random;
    SimBoard boards[DEVICES_MAX];
    int bad_byte_in; // one byte in this many is dropped, doubled or corrupted; 0 for none
    UsbAdapter adapter;
    int jitter_us; // of each transfer
    int64_t event_ns; // when `event` happens, once
    void (*event)(SimWorld *world);
    Hardware *hardware;
    Driver *driver;
};

// Returns a world for sim_world_free, with the hardware driver open. The boards are deaf at first,
// their ports are swapped, and their clocks differ by 1%. Any failure fails the test.
SimWorld *sim_world_new(const char *rig_path, const Cube *cube, bool gripping, uint64_t seed);
// Returns a world as sim_world_new does, but with these USB adapters and no driver open yet.
SimWorld *sim_world_new_unopened(const char *rig_path, const Cube *cube, bool gripping,
                                 uint64_t seed, UsbAdapter adapter);
// Opens the ports, which resets the boards. Returns a driver for hardware_free, or NULL.
Hardware *sim_world_open(SimWorld *world, const Rig *rig, Error *failure);
// Gives the world a new hardware driver of its own, in place of any that it has.
void sim_world_reopen(SimWorld *world);
// Tells the driver where the joints are. Returns a controller, with the twin's camera, for
// controller_free.
Controller *sim_world_controller(SimWorld *world);
// Frees the world, with its driver and its twin.
void sim_world_free(SimWorld *world);
// Lets the boards run on with no host.
void sim_world_wait(SimWorld *world, int ms);
// Resets a board, as a loss of power or the opening of its port does.
void sim_board_reset(SimBoard *board);
// Returns the path of a copy of a rig file that has tolerances, so that its moves overlap. The path
// lasts until the next call of this or of write_file.
const char *sim_rig_with_overlap(const char *rig_path);

// A motor board in software: the firmware's engine on a real-time thread, with absolute deadlines.
#pragma once

#include "common/base/error.h"
#include "motion/firmware/protocol.h"

#include <stddef.h>

// How the thread writes and reads its pins. Neither function may block or allocate, and each sets
// errno if it fails.
typedef struct {
    bool (*write)(void *context, PinSet levels);
    bool (*read)(void *context, PinSet *levels);
    void *context;
    // How long the servos, which another thread sets, may be behind. The motion then waits.
    int servo_delay_ms;
} SteppingPins;

enum { LATENESS_BINS = 24 };

// How late the thread has met its deadlines.
typedef struct {
    bool is_realtime, is_locked; // it got real-time priority; its memory is locked
    uint32_t late_by[LATENESS_BINS]; // deadlines during motion; bin i is under 2^i microseconds
    int64_t worst_ns;
} Lateness;

typedef struct Stepping Stepping;

// Starts the thread. `inactive` are the levels that the outputs have now, and are given again at
// the end. Returns the board for stepping_free, or NULL. The pins' context must outlive it.
Stepping *stepping_start(const SteppingPins *pins, PinSet inactive, Error *error);
// Ends the thread, which makes every output inactive, and frees `stepping`. Fills `lateness`.
// Either may be NULL.
void stepping_free(Stepping *stepping, Lateness *lateness);

// Writes bytes to the board's serial line, without locking. Only one thread at a time may call it.
void stepping_send(Stepping *stepping, const uint8_t *bytes, size_t count);
// Reads bytes from the board's serial line, without locking. Returns how many, or -1 if the pins
// have failed. Only one thread at a time may call it.
int stepping_receive(Stepping *stepping, uint8_t *bytes, size_t room, Error *error);
// Gives the pulse that each servo should have now, in microseconds, or 0 for none. Only one thread
// at a time may call this and the next function.
void stepping_take_servo_pulses(Stepping *stepping, int pulses_us[BOARD_CHANNELS]);
// Notes that the servos now have the pulses that were last taken.
void stepping_note_servos_set(Stepping *stepping);
// Returns whether the thread has run within the last second. Safe from any thread.
bool stepping_is_alive(Stepping *stepping);

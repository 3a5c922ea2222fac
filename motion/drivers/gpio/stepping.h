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
// Returns the pulse that a servo should have now, in microseconds, or 0 for none.
int stepping_servo_pulse(Stepping *stepping, int channel);
// Returns whether the thread has run within the last second. Safe from any thread.
bool stepping_is_alive(Stepping *stepping);

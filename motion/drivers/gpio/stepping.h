// A motor board in software: the firmware's engine on a real-time thread, with absolute deadlines.
#pragma once

#include "common/base/error.h"
#include "motion/firmware/protocol.h"

#include <stddef.h>

// Called on that thread. They must not block or allocate, and set errno if they fail.
typedef struct {
    bool (*write)(void *context, PinSet levels);
    bool (*read)(void *context, PinSet *levels);
    void *context;
} SteppingPins;

enum { LATENESS_BINS = 24 };

typedef struct {
    bool is_realtime, is_locked;
    uint32_t late_by[LATENESS_BINS]; // deadlines during motion; bin i is under 2^i microseconds
    int64_t worst_ns;
} Lateness;

typedef struct Stepping Stepping;

// `inactive` are the levels that the outputs have now, and are given again at the end.
Stepping *stepping_start(const SteppingPins *pins, PinSet inactive, Error *error);
// `lateness` may be NULL.
void stepping_free(Stepping *stepping, Lateness *lateness);

// The board's serial line. One other thread at a time may use these; none of them locks.
void stepping_send(Stepping *stepping, const uint8_t *bytes, size_t count);
// Returns how many, or -1 if the pins have failed.
int stepping_receive(Stepping *stepping, uint8_t *bytes, size_t room, Error *error);
int stepping_servo_pulse(Stepping *stepping, int channel);
// Safe from any thread.
bool stepping_is_alive(Stepping *stepping);

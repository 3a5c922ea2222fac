// The kinds of attempt. Each has its own list and its own averages in the history.
#pragma once

#include <stdbool.h>

typedef enum {
    ATTEMPT_REAL,
    ATTEMPT_PRACTICE,
    ATTEMPT_SIMULATED,
    ATTEMPT_UNCONFIRMED,
    ATTEMPT_SIMULATED_UNCONFIRMED,
    ATTEMPT_KIND_COUNT
} AttemptKind;

// The kinds' names, as the choices of a parameter.
#define ATTEMPT_KIND_CHOICES "real|practice|simulated|unconfirmed|simulated-unconfirmed"

// Returns the kind of an attempt that is made in this way.
AttemptKind attempt_kind_of(bool is_simulated, bool is_unconfirmed, int speed_percent);
// Returns the kind's name in records, which is static.
const char *attempt_kind_name(AttemptKind kind);
// Returns the kind with this name, in any case. For NULL or any other, returns ATTEMPT_KIND_COUNT.
AttemptKind attempt_kind_named(const char *name);
// Returns whether attempts of this kind are made on a twin.
bool attempt_kind_is_simulated(AttemptKind kind);
// Returns whether no camera sees the cube in such attempts. They never count as a best.
bool attempt_kind_is_unconfirmed(AttemptKind kind);

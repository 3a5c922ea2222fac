// The names and the properties of the kinds of attempt.
#include "controller/history/kind.h"

#include <strings.h>

static const char *const NAMES[ATTEMPT_KIND_COUNT] = {"real", "practice", "simulated",
                                                      "unconfirmed", "simulated-unconfirmed"};

AttemptKind attempt_kind_of(bool is_simulated, bool is_unconfirmed, int speed_percent)
{
    if (is_unconfirmed)
        return is_simulated ? ATTEMPT_SIMULATED_UNCONFIRMED : ATTEMPT_UNCONFIRMED;
    if (is_simulated)
        return ATTEMPT_SIMULATED;
    return speed_percent < 100 ? ATTEMPT_PRACTICE : ATTEMPT_REAL;
}

const char *attempt_kind_name(AttemptKind kind)
{
    return NAMES[kind];
}

AttemptKind attempt_kind_named(const char *name)
{
    for (AttemptKind kind = ATTEMPT_REAL; name && kind < ATTEMPT_KIND_COUNT; kind++)
        if (strcasecmp(name, NAMES[kind]) == 0)
            return kind;
    return ATTEMPT_KIND_COUNT;
}

bool attempt_kind_is_simulated(AttemptKind kind)
{
    return kind == ATTEMPT_SIMULATED || kind == ATTEMPT_SIMULATED_UNCONFIRMED;
}

bool attempt_kind_is_unconfirmed(AttemptKind kind)
{
    return kind == ATTEMPT_UNCONFIRMED || kind == ATTEMPT_SIMULATED_UNCONFIRMED;
}

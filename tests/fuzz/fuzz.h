// What the fuzzers share.
#pragma once

#include "common/base/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool truth)
{
    if (!truth)
        abort();
}

// A refusal must blame the input, and say something.
static inline void require_clear(const Error *error)
{
    require((error->kind == ERROR_INPUT || error->kind == ERROR_IMPOSSIBLE) && error->message[0]);
}

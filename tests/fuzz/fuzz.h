// What the fuzzers share.
#pragma once

#include "common/base/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Runs one input, and returns 0. Each fuzzer defines it, and libFuzzer calls it.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Aborts unless `truth` holds, which libFuzzer reports as a crash.
static inline void require(bool truth)
{
    if (!truth)
        abort();
}

// Aborts unless the error blames the input and has a message.
static inline void require_clear(const Error *error)
{
    require((error->kind == ERROR_INPUT || error->kind == ERROR_IMPOSSIBLE) && error->message[0]);
}

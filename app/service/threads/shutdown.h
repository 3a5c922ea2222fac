// A thread that waits for SIGTERM or SIGINT, and then holds the service to a deadline for ending.
#pragma once

#include "common/base/cancel.h"

typedef struct Shutdown Shutdown;

// Blocks both signals, so call it before any other thread starts. The caller owns the result.
Shutdown *shutdown_new(Error *error);
// Lifts the deadline. Call it when all else has been released.
void shutdown_free(Shutdown *shutdown);

// Returns a descriptor that is readable once a signal has come.
int shutdown_fd(const Shutdown *shutdown);
// Returns a token that the signal cancels, with a reason that names it. It stays the shutdown's.
const CancelToken *shutdown_token(const Shutdown *shutdown);
// While this is set, an attempt has yet to be saved, and the deadline waits for that.
void shutdown_set_unsaved(Shutdown *shutdown, bool is_unsaved);
// Makes the deadline later by as long as the motors take to brake.
void shutdown_set_braking_ms(Shutdown *shutdown, int braking_ms);

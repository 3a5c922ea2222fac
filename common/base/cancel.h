// Cooperative cancellation. A thread is given a token, and long loops on that thread poll it.
#pragma once

#include "common/base/error.h"

#include <pthread.h>
#include <stdatomic.h>

// A request to cancel, and its reason. A zeroed token is not cancelled.
typedef struct {
    atomic_bool is_requested;
    Error why;
} CancelToken;

// Makes this the calling thread's token, and returns the one that it had. Either may be NULL: a
// thread without a token is never cancelled. The caller keeps ownership.
const CancelToken *cancel_attach(const CancelToken *token);
// Returns the calling thread's token, for threads that work on its behalf. It may be NULL.
const CancelToken *cancel_token(void);
// Returns true while the calling thread may go on. Once it is cancelled, returns false and copies
// the reason to `error`, which may be NULL. Cheap enough for any loop.
bool cancel_check(Error *error);
// Locks a mutex that another thread may hold for long. Fails, without the lock, once the calling
// thread is cancelled.
bool cancel_lock_mutex(pthread_mutex_t *mutex, Error *error);

// Cancels the work. Only the first reason is kept. Only the thread that owns the token may call it.
void cancel_request(CancelToken *token, const Error *why);
// Makes the token ready for new work. Only the thread that owns the token may call it, and no
// thread may be polling it.
void cancel_reset(CancelToken *token);

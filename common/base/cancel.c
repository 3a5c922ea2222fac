// Each thread's cancellation token.
#include "common/base/cancel.h"

#include <unistd.h>

enum { LOCK_POLL_US = 5000 };

static _Thread_local const CancelToken *attached;

const CancelToken *cancel_attach(const CancelToken *token)
{
    const CancelToken *before = attached;
    attached = token;
    return before;
}

const CancelToken *cancel_token(void)
{
    return attached;
}

bool cancel_check(Error *error)
{
    if (!attached || !atomic_load(&attached->is_requested))
        return true;
    if (error)
        *error = attached->why;
    return false;
}

bool cancel_lock_mutex(pthread_mutex_t *mutex, Error *error)
{
    while (pthread_mutex_trylock(mutex) != 0) {
        if (!cancel_check(error))
            return false;
        usleep(LOCK_POLL_US);
    }
    return true;
}

void cancel_request(CancelToken *token, const Error *why)
{
    if (atomic_load(&token->is_requested))
        return;
    token->why = *why;
    atomic_store(&token->is_requested, true);
}

void cancel_reset(CancelToken *token)
{
    atomic_store(&token->is_requested, false);
}

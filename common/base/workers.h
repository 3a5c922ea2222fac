// A pool of threads that all run one function.
#pragma once

#include "common/base/error.h"

#include <pthread.h>

enum { WORKERS_MAX = 64, REALTIME_PRIORITY_MOST = 50 };

typedef void WorkerFunction(void *context);

typedef struct {
    WorkerFunction *function;
    void *context;
    int count;
    pthread_t threads[WORKERS_MAX];
} Workers;

// Returns how many cores this process may use, up to WORKERS_MAX.
int workers_available(void);
// Gives the calling thread a real-time priority. Returns false if the process has no right to.
bool workers_make_realtime(int priority);
// Starts up to `count` threads. Fails only if none could start. `workers` must stay in place until
// it is joined.
bool workers_start(Workers *workers, int count, WorkerFunction *function, void *context,
                   Error *error);
// Waits until every thread has returned. It may be called again.
void workers_join(Workers *workers);

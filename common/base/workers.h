// A team of threads that all run one function.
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

// The cores that this process may use.
int workers_available(void);
// Puts the calling thread ahead of all ordinary ones. False without the right to.
bool workers_make_realtime(int priority);
// Fails only if no thread could start. `workers` must stay in place until it is joined.
bool workers_start(Workers *workers, int count, WorkerFunction *function, void *context,
                   Error *error);
// May be called again.
void workers_join(Workers *workers);

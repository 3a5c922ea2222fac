// Starts and joins worker threads.
#include "common/base/workers.h"

#include <sched.h>
#include <string.h>

int workers_available(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return CPU_COUNT(&cores) < WORKERS_MAX ? CPU_COUNT(&cores) : WORKERS_MAX;
}

bool workers_make_realtime(int priority)
{
    return pthread_setschedparam(pthread_self(), SCHED_FIFO,
                                 &(struct sched_param){.sched_priority = priority}) == 0;
}

static void *run_worker(void *argument)
{
    const Workers *workers = argument;
    workers->function(workers->context);
    return NULL;
}

bool workers_start(Workers *workers, int count, WorkerFunction *function, void *context,
                   Error *error)
{
    *workers = (Workers){.function = function, .context = context};
    int status = 0;
    while (status == 0 && workers->count < count && workers->count < WORKERS_MAX) {
        status = pthread_create(&workers->threads[workers->count], NULL, run_worker, workers);
        workers->count += status == 0;
    }
    return workers->count > 0 ||
           FAIL(error, ERROR_FAILED, "cannot start a thread: %s", strerror(status));
}

void workers_join(Workers *workers)
{
    while (workers->count > 0)
        pthread_join(workers->threads[--workers->count], NULL);
}

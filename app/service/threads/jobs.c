// Queue of background jobs. Each runs on a low-priority thread of its own, so that a long one holds
// up no other client. Only the mailbox and a job's cancellation token are shared between threads.
#include "app/service/threads/jobs.h"

#include "app/commands/parameters.h"
#include "app/core/request.h"
#include "app/service/socket/protocol.h"
#include "app/service/threads/mailbox.h"
#include "common/base/memory.h"
#include "common/base/workers.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    WAITING_A_CLIENT_MAX = 32,
    WAITING_MAX = 128,
    RUNNING_MAX = 64,
    NICENESS = 10,
    CROWDED_NICENESS = 15, // of a search that finds every core taken by others
    REPLY_BYTES_MAX = 900 * 1000
};

typedef struct BackgroundJob BackgroundJob;
struct BackgroundJob {
    Jobs *all;
    BackgroundJob *next;
    json_int_t number;
    JobRequest request;
    CancelToken token;
    pthread_t thread;
    int niceness; // the threads that it starts inherit this
    bool is_running;
    bool is_answered; // it was cancelled, and its thread has yet to end
};

struct Jobs {
    App *service;
    JobListener *listener;
    void *context;
    Mailbox outbox;
    BackgroundJob *first; // in the order of their coming
    json_int_t added;
    int running;
};

// Takes over the message.
static void post(BackgroundJob *job, json_t *message)
{
    mailbox_post(&job->all->outbox, json_pack("{sI so}", "job", job->number, "message", message));
}

static void on_event(void *job, const json_t *event)
{
    post(job, json_deep_copy(event));
}

static void *work(void *context)
{
    BackgroundJob *job = context;
    pthread_setname_np(pthread_self(), "job");
    setpriority(PRIO_PROCESS, (id_t)gettid(), job->niceness);
    cancel_attach(&job->token);
    json_t *result = NULL;
    Error error;
    App *app = app_new_job((EventSink){on_event, job}, job->all->service, &error);
    bool ok =
        app && command_call(job->request.command, app, job->request.parameters, &result, &error);
    app_free(app);
    if (json_dumpb(result, NULL, 0, JSON_COMPACT) > REPLY_BYTES_MAX) {
        json_decref(result);
        result = NULL;
        ok =
            FAIL(&error, ERROR_FAILED, "the answer is over the limit of %d bytes", REPLY_BYTES_MAX);
    }
    post(job, protocol_reply(result, ok ? NULL : &error));
    return NULL;
}

static void remove_job(Jobs *jobs, BackgroundJob *job)
{
    if (job->is_running) {
        pthread_join(job->thread, NULL);
        jobs->running--;
    }
    BackgroundJob **link = &jobs->first;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    json_decref(job->request.id);
    json_decref(job->request.parameters);
    free(job);
}

static void refuse(Jobs *jobs, BackgroundJob *job, const Error *why)
{
    json_t *reply = protocol_reply(NULL, why);
    jobs->listener(jobs->context, &job->request, reply);
    json_decref(reply);
    job->is_answered = true;
    if (job->is_running)
        cancel_request(&job->token, why);
    else
        remove_job(jobs, job);
}

// Searches share the cores, so that a crowd of their threads cannot outweigh the robot's.
static void share_cores(const Jobs *jobs, BackgroundJob *starting)
{
    const JobRequest *request = &starting->request;
    starting->niceness = NICENESS;
    if (!command_parameter(request->command, PARAMETER_THREADS.name))
        return;
    int searches = 1;
    for (const BackgroundJob *job = jobs->first; job; job = job->next)
        searches += job->is_running && !job->is_answered &&
                    command_parameter(job->request.command, PARAMETER_THREADS.name);
    if (searches > workers_available())
        starting->niceness = CROWDED_NICENESS;
    const int share = (workers_available() + searches - 1) / searches;
    if (request_integer(request->parameters, PARAMETER_THREADS.name, WORKERS_MAX) > share)
        json_object_set_new(request->parameters, PARAMETER_THREADS.name, json_integer(share));
}

static bool is_clients_next(const Jobs *jobs, const BackgroundJob *job)
{
    const BackgroundJob *first = jobs->first;
    while (first->request.client != job->request.client ||
           first->request.thread != job->request.thread)
        first = first->next;
    return first == job;
}

static void start_those_due(Jobs *jobs)
{
    for (BackgroundJob *job = jobs->first, *next = NULL; job && jobs->running < RUNNING_MAX;
         job = next) {
        next = job->next;
        if (job->is_running || !is_clients_next(jobs, job))
            continue;
        share_cores(jobs, job);
        job->is_running = pthread_create(&job->thread, NULL, work, job) == 0;
        jobs->running += job->is_running;
        if (!job->is_running)
            refuse(
                jobs, job,
                &(Error){.kind = ERROR_BUSY, .message = "cannot start a thread; try again later"});
    }
}

Jobs *jobs_new(App *service, JobListener *listener, void *context, Error *error)
{
    Jobs *jobs = memory_new(1, sizeof *jobs, error);
    if (!jobs)
        return NULL;
    *jobs = (Jobs){.service = service, .listener = listener, .context = context};
    if (mailbox_init(&jobs->outbox))
        return jobs;
    jobs_free(jobs);
    error_record(error, ERROR_FAILED, "cannot make the queue of background jobs");
    return NULL;
}

void jobs_free(Jobs *jobs)
{
    if (!jobs)
        return;
    jobs_cancel(jobs, 0, NULL, "the service is ending");
    while (jobs->first)
        remove_job(jobs, jobs->first);
    mailbox_release(&jobs->outbox);
    free(jobs);
}

// A client's first job is always taken, however many others have queued.
static bool check_room(const Jobs *jobs, int64_t client, Error *error)
{
    int own = 0;
    int own_waiting = 0;
    int waiting = 0;
    for (const BackgroundJob *job = jobs->first; job; job = job->next) {
        own += job->request.client == client;
        own_waiting += job->request.client == client && !job->is_running;
        waiting += !job->is_running;
    }
    if (own_waiting >= WAITING_A_CLIENT_MAX || (own && waiting >= WAITING_MAX))
        return FAIL(error, ERROR_BUSY,
                    "too many jobs are waiting; wait for a reply, or cancel some");
    return true;
}

bool jobs_add(Jobs *jobs, const JobRequest *request, Error *error)
{
    BackgroundJob *job =
        check_room(jobs, request->client, error) ? memory_new(1, sizeof *job, error) : NULL;
    if (!job)
        return false;
    job->all = jobs;
    job->number = ++jobs->added;
    job->request = *request;
    job->request.id = json_incref(request->id);
    job->request.parameters =
        request->parameters ? json_deep_copy(request->parameters) : json_object();
    BackgroundJob **end = &jobs->first;
    while (*end)
        end = &(*end)->next;
    *end = job;
    start_those_due(jobs);
    return true;
}

int jobs_cancel(Jobs *jobs, int64_t client, const json_t *id, const char *reason)
{
    Error why;
    error_record(&why, ERROR_CANCELLED, "cancelled: %s", reason);
    int count = 0;
    for (BackgroundJob *job = jobs->first, *next = NULL; job; job = next) {
        next = job->next;
        if (job->is_answered || (client && job->request.client != client) ||
            (id && !json_equal(id, job->request.id)))
            continue;
        refuse(jobs, job, &why);
        count++;
    }
    return count;
}

int jobs_fd(const Jobs *jobs)
{
    return jobs->outbox.wake;
}

void jobs_dispatch(Jobs *jobs)
{
    json_t *envelope = mailbox_take(&jobs->outbox);
    json_t *message = json_object_get(envelope, "message");
    BackgroundJob *job = jobs->first;
    while (job && job->number != request_integer(envelope, "job", 0))
        job = job->next;
    if (job && !job->is_answered)
        jobs->listener(jobs->context, &job->request, message);
    if (job && !json_object_get(message, "event")) {
        remove_job(jobs, job);
        start_those_due(jobs);
    }
    json_decref(envelope);
}

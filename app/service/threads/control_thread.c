// The control thread never waits for whoever reads its events.
#include "app/service/threads/control_thread.h"

#include "app/core/robot.h"
#include "app/service/socket/protocol.h"
#include "app/service/threads/mailbox.h"
#include "common/base/memory.h"

enum {
    WATCH_MS = 10,
    IDLE_PROMISE_MS = 2000,
    METHOD_PROMISE_MS = 30000,
    PRESS_MS = 30,
    HELD_MS = 1000
};
enum { NOT_SEEN_UP = -1 };

struct Runner {
    Host *host;
    void (*on_event)(void *context, const json_t *event); // the host's own, to give back
    void *context;
    pthread_t thread;
    Mailbox outbox;
    int64_t down_since_ns; // of the start button; 0 while it is up

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    const Method *method;
    json_t *parameters;
    bool closing;
};

static void on_event(void *runner, const json_t *event)
{
    mailbox_post(&((Runner *)runner)->outbox, json_deep_copy(event));
}

static void watch_button(Runner *runner, Button button)
{
    const int64_t now_ns = clock_real_ns();
    const int64_t down_ms =
        runner->down_since_ns > 0 ? (now_ns - runner->down_since_ns) / NS_PER_MS : 0;
    const bool held = button == BUTTON_DOWN && down_ms >= HELD_MS;
    if (held || (button == BUTTON_UP && down_ms >= PRESS_MS))
        mailbox_post(&runner->outbox, json_pack("{ss sb}", "event", "button", "held", held));
    if (button == BUTTON_UP)
        runner->down_since_ns = 0;
    else if (held || button == BUTTON_ABSENT)
        runner->down_since_ns = NOT_SEEN_UP;
    else if (runner->down_since_ns == 0)
        runner->down_since_ns = now_ns;
}

static void run_method(Runner *runner, const Method *method, json_t *parameters)
{
    json_t *result = NULL;
    Error error;
    supervisor_extend_watchdog(&runner->host->supervisor, METHOD_PROMISE_MS);
    cancel_attach(&runner->host->token);
    const bool ok = method_call(method, runner->host, parameters, &result, &error);
    cancel_attach(NULL);
    json_decref(parameters);
    runner->down_since_ns = NOT_SEEN_UP;
    mailbox_post(&runner->outbox, wire_reply(result, ok ? NULL : &error));
}

static void *control(void *context)
{
    Runner *runner = context;
    Host *host = runner->host;
    pthread_setname_np(pthread_self(), "control");
    for (bool closing = false; !closing;) {
        supervisor_extend_watchdog(&host->supervisor, IDLE_PROMISE_MS);
        const struct timespec until = clock_to_timespec(clock_real_ns() + WATCH_MS * NS_PER_MS);
        pthread_mutex_lock(&runner->lock);
        if (!runner->method && !runner->closing)
            pthread_cond_clockwait(&runner->changed, &runner->lock, CLOCK_MONOTONIC, &until);
        const Method *method = runner->method;
        json_t *parameters = runner->parameters;
        runner->method = NULL;
        closing = runner->closing;
        pthread_mutex_unlock(&runner->lock);
        if (method)
            run_method(runner, method, parameters);
        else if (host->plant && host->service_options)
            watch_button(runner, station_watch(&host->plant->station));
    }
    return NULL;
}

static void release(Runner *runner)
{
    runner->host->on_event = runner->on_event;
    runner->host->context = runner->context;
    mailbox_release(&runner->outbox);
    pthread_cond_destroy(&runner->changed);
    pthread_mutex_destroy(&runner->lock);
    free(runner);
}

Runner *runner_new(Host *host, Error *error)
{
    Runner *runner = memory_new(1, sizeof *runner, error);
    if (!runner)
        return NULL;
    *runner = (Runner){.host = host,
                       .on_event = host->on_event,
                       .context = host->context,
                       .down_since_ns = NOT_SEEN_UP};
    pthread_mutex_init(&runner->lock, NULL);
    pthread_cond_init(&runner->changed, NULL);
    host->on_event = on_event;
    host->context = runner;
    if (mailbox_init(&runner->outbox) &&
        pthread_create(&runner->thread, NULL, control, runner) == 0)
        return runner;
    release(runner);
    error_record(error, ERROR_FAILED, "cannot start the control thread");
    return NULL;
}

void runner_free(Runner *runner)
{
    if (!runner)
        return;
    pthread_mutex_lock(&runner->lock);
    runner->closing = true;
    pthread_cond_signal(&runner->changed);
    pthread_mutex_unlock(&runner->lock);
    pthread_join(runner->thread, NULL);
    release(runner);
}

bool runner_start(Runner *runner, const Method *method, const json_t *parameters, Error *error)
{
    const char *busy = atomic_load(&runner->host->busy);
    if (busy)
        return FAIL(error, ERROR_BUSY, "the robot is busy with %s; fourfold stop ends that", busy);
    atomic_store(&runner->host->busy, method->name);
    supervisor_reset(&runner->host->supervisor);
    cancel_reset(&runner->host->token);
    pthread_mutex_lock(&runner->lock);
    runner->method = method;
    runner->parameters = json_deep_copy(parameters);
    pthread_cond_signal(&runner->changed);
    pthread_mutex_unlock(&runner->lock);
    return true;
}

int runner_fd(const Runner *runner)
{
    return runner->outbox.wake;
}

json_t *runner_take(Runner *runner)
{
    json_t *message = mailbox_take(&runner->outbox);
    if (message && !json_object_get(message, "event"))
        atomic_store(&runner->host->busy, NULL);
    return message;
}

// The control thread's loop. It never waits for whoever reads its events.
#include "app/service/threads/control_thread.h"

#include "app/service/socket/protocol.h"
#include "app/service/threads/mailbox.h"
#include "common/base/memory.h"

enum {
    WATCH_MS = 10,
    IDLE_WATCHDOG_MS = 2000,
    COMMAND_WATCHDOG_MS = 30000,
    PRESS_MS = 30,
    HELD_MS = 1000
};
enum { NOT_SEEN_UP = -1 };

struct ControlThread {
    App *app;
    EventSink sink_before; // the application's own, to give back
    pthread_t thread;
    Mailbox outbox;
    int64_t down_since_ns; // of the start button; 0 while it is up

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    const Command *command;
    json_t *parameters;
    bool closing;
};

static void on_event(void *control, const json_t *event)
{
    mailbox_post(&((ControlThread *)control)->outbox, json_deep_copy(event));
}

static void watch_button(ControlThread *control, Button button)
{
    const int64_t now_ns = clock_real_ns();
    const int64_t down_ms =
        control->down_since_ns > 0 ? (now_ns - control->down_since_ns) / NS_PER_MS : 0;
    const bool held = button == BUTTON_DOWN && down_ms >= HELD_MS;
    if (held || (button == BUTTON_UP && down_ms >= PRESS_MS))
        mailbox_post(&control->outbox, json_pack("{ss sb}", "event", "button", "held", held));
    if (button == BUTTON_UP)
        control->down_since_ns = 0;
    else if (held || button == BUTTON_ABSENT)
        control->down_since_ns = NOT_SEEN_UP;
    else if (control->down_since_ns == 0)
        control->down_since_ns = now_ns;
}

static void run_command(ControlThread *control, const Command *command, json_t *parameters)
{
    json_t *result = NULL;
    Error error;
    robot_extend_watchdog(app_robot(control->app), COMMAND_WATCHDOG_MS);
    cancel_attach(app_cancel_token(control->app));
    const bool ok = command_call(command, control->app, parameters, &result, &error);
    cancel_attach(NULL);
    app_renew_findings(control->app); // a solve, too, can change them
    json_decref(parameters);
    control->down_since_ns = NOT_SEEN_UP;
    mailbox_post(&control->outbox, protocol_reply(result, ok ? NULL : &error));
}

static void *run_loop(void *context)
{
    ControlThread *control = context;
    App *app = control->app;
    pthread_setname_np(pthread_self(), "control");
    for (bool closing = false; !closing;) {
        robot_extend_watchdog(app_robot(app), IDLE_WATCHDOG_MS);
        const struct timespec until = clock_to_timespec(clock_real_ns() + WATCH_MS * NS_PER_MS);
        pthread_mutex_lock(&control->lock);
        if (!control->command && !control->closing)
            pthread_cond_clockwait(&control->changed, &control->lock, CLOCK_MONOTONIC, &until);
        const Command *command = control->command;
        json_t *parameters = control->parameters;
        control->command = NULL;
        closing = control->closing;
        pthread_mutex_unlock(&control->lock);
        if (command)
            run_command(control, command, parameters);
        else if (app_is_service(app))
            watch_button(control, robot_poll(app_robot(app)));
    }
    return NULL;
}

static void release(ControlThread *control)
{
    app_redirect_events(control->app, control->sink_before);
    mailbox_release(&control->outbox);
    pthread_cond_destroy(&control->changed);
    pthread_mutex_destroy(&control->lock);
    free(control);
}

ControlThread *control_thread_new(App *app, Error *error)
{
    ControlThread *control = memory_new(1, sizeof *control, error);
    if (!control)
        return NULL;
    *control = (ControlThread){.app = app,

                               .down_since_ns = NOT_SEEN_UP};
    pthread_mutex_init(&control->lock, NULL);
    pthread_cond_init(&control->changed, NULL);
    control->sink_before = app_redirect_events(app, (EventSink){on_event, control});
    if (mailbox_init(&control->outbox) &&
        pthread_create(&control->thread, NULL, run_loop, control) == 0)
        return control;
    release(control);
    error_record(error, ERROR_FAILED, "cannot start the control thread");
    return NULL;
}

void control_thread_free(ControlThread *control)
{
    if (!control)
        return;
    pthread_mutex_lock(&control->lock);
    control->closing = true;
    pthread_cond_signal(&control->changed);
    pthread_mutex_unlock(&control->lock);
    pthread_join(control->thread, NULL);
    release(control);
}

bool control_thread_run(ControlThread *control, const Command *command, const json_t *parameters,
                        Error *error)
{
    if (!app_claim_robot(control->app, command->name, error))
        return false;
    pthread_mutex_lock(&control->lock);
    control->command = command;
    control->parameters = json_deep_copy(parameters);
    pthread_cond_signal(&control->changed);
    pthread_mutex_unlock(&control->lock);
    return true;
}

int control_thread_fd(const ControlThread *control)
{
    return control->outbox.wake;
}

json_t *control_thread_take(ControlThread *control)
{
    json_t *message = mailbox_take(&control->outbox);
    if (message && !json_object_get(message, "event"))
        app_release_robot(control->app);
    return message;
}

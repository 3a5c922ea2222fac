// The application's life, its events and status, and the claim on its robot.
#include "app/core/app.h"

#include "app/core/private.h"
#include "app/core/reply.h"
#include "common/base/memory.h"
#include "controller/history/record.h"

static App *new_without_robot(EventSink sink, Error *error)
{
    App *app = memory_new(1, sizeof *app, error);
    if (!app)
        return NULL;
    app->sink = sink;
    pthread_mutex_init(&app->status_lock, NULL);
    pthread_mutex_init(&app->tables_lock, NULL);
    previews_init(&app->previews);
    return app;
}

App *app_new(EventSink sink, Error *error)
{
    App *app = new_without_robot(sink, error);
    if (!app)
        return NULL;
    app->robot = robot_new(error);
    if (app->robot)
        return app;
    app_free(app);
    return NULL;
}

App *app_new_service(EventSink sink, const json_t *options, Error *error)
{
    App *app = app_new(sink, error);
    if (app)
        app->service_options = json_deep_copy(options);
    return app;
}

App *app_new_job(EventSink sink, App *service, Error *error)
{
    App *app = new_without_robot(sink, error);
    if (app)
        app->service = service;
    return app;
}

void app_free(App *app)
{
    if (!app)
        return;
    robot_free(app->robot); // first, since it uses the set-up and the previews
    status_display_free(app->display, app_is_service(app) ? "Off" : NULL);
    setup_free(app->setup);
    tables_free(app->tables);
    json_decref(app->status);
    json_decref(app->service_options);
    json_decref(app->pose);
    json_decref(app->findings);
    free(app->console_url);
    previews_release(&app->previews);
    pthread_mutex_destroy(&app->tables_lock);
    pthread_mutex_destroy(&app->status_lock);
    free(app);
}

bool app_is_service(const App *app)
{
    return app->service_options != NULL;
}

Robot *app_robot(App *app)
{
    return app->robot;
}

Previews *app_previews(App *app)
{
    return app->service ? &app->service->previews : &app->previews;
}

void app_set_stop_signal(App *app, const atomic_int *signal)
{
    app->signal = signal;
}

int app_stop_signal(const App *app)
{
    return app->signal ? atomic_load(app->signal) : 0;
}

void app_set_console_url(App *app, char *url)
{
    free(app->console_url);
    app->console_url = url;
}

const char *app_console_url(const App *app)
{
    return app->console_url;
}

EventSink app_redirect_events(App *app, EventSink sink)
{
    const EventSink before = app->sink;
    app->sink = sink;
    return before;
}

void app_display(App *app, json_t *event)
{
    status_display_take(app->display, event);
    json_decref(event);
}

void app_emit(App *app, json_t *event)
{
    status_display_take(app->display, event);
    if (event)
        app->sink.on_event(app->sink.context, event);
    json_decref(event);
}

void app_notice(App *app, const char *message)
{
    app_emit(app, json_pack("{ss so}", "event", "notice", "message", record_text(message)));
}

void app_warn(App *app, const Error *warning)
{
    json_t *event = json_pack("{ss}", "event", "notice");
    json_object_update_new(event, reply_error(warning));
    json_object_del(event, "kind");
    app_emit(app, event);
}

static void keep(App *app, json_t **kept, json_t *value)
{
    pthread_mutex_lock(&app->status_lock);
    json_decref(*kept);
    *kept = value;
    pthread_mutex_unlock(&app->status_lock);
}

static void keep_and_emit(App *app, const char *name, json_t **kept, json_t *value)
{
    json_t *event = json_pack("{ss}", "event", name);
    json_object_update_new(event, json_deep_copy(value));
    keep(app, kept, value);
    app_emit(app, event);
}

static json_t *copy_of(App *app, json_t *const *kept)
{
    pthread_mutex_lock(&app->status_lock);
    json_t *copy = json_deep_copy(*kept);
    pthread_mutex_unlock(&app->status_lock);
    return copy;
}

void app_set_status(App *app, json_t *status)
{
    keep_and_emit(app, "status", &app->status, status);
}

json_t *app_status(App *app)
{
    json_t *status = copy_of(app, &app->status);
    const Prompt prompt = app->robot ? robot_prompt(app->robot) : PROMPT_NONE;
    json_object_update_new(status, json_pack("{ss? ss*}", "busy", app_busy_with(app), "prompt",
                                             events_prompt_name(prompt)));
    return status;
}

void app_set_pose(App *app, json_t *keyframe)
{
    keep_and_emit(app, "motion", &app->pose, keyframe);
}

json_t *app_pose(App *app)
{
    return copy_of(app, &app->pose);
}

void app_renew_findings(App *app)
{
    json_t *findings = app->setup ? rig_calibration_findings(app->setup->calibration) : NULL;
    keep(app, &app->findings, findings);
}

json_t *app_findings(App *app)
{
    return copy_of(app, &app->findings);
}

bool app_claim_robot(App *app, const char *command, Error *error)
{
    const char *busy = app_busy_with(app);
    if (busy)
        return FAIL(error, ERROR_BUSY, "the robot is busy with %s", busy) ||
               FAIL_SUGGESTING(error, "to end that,", "stop");
    atomic_store(&app->busy, command);
    robot_reset_requests(app->robot);
    cancel_reset(&app->token);
    return true;
}

void app_release_robot(App *app)
{
    atomic_store(&app->busy, NULL);
}

const char *app_busy_with(App *app)
{
    return atomic_load(&app->busy);
}

CancelToken *app_cancel_token(App *app)
{
    return &app->token;
}

void app_stop(App *app, const char *reason)
{
    robot_stop(app->robot, reason);
    Error why;
    error_record(&why, ERROR_FAILED, "stopped: %s", reason);
    cancel_request(&app->token, &why);
}

// Routes requests, events and replies. One client at a time owns the robot: from its request to the
// reply.
#include "app/service/server.h"

#include "app/commands/table.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "app/service/report.h"
#include "common/base/clock.h"
#include "common/base/version.h"
#include "motion/timeline/braking.h"

#include <string.h>

enum { LAG_BYTES = 64 * 1024, GRACE_S_MAX = 600 };

// Returns a new reference to the snapshot, as this client sees it.
static json_t *snapshot_for(const Server *server, const Client *client)
{
    json_t *snapshot = snapshot_json(&server->snapshot, owner_word(&server->owner, client));
    json_t *status = app_status(server->app);
    json_object_set_new(status, "version", json_string(FOURFOLD_VERSION));
    json_object_set_new(snapshot, "status", status);
    json_object_set_new(json_object_get(snapshot, "series"), "finishing",
                        json_boolean(robot_is_finishing(app_robot(server->app))));
    return snapshot;
}

static void publish_snapshot(Server *server)
{
    for (Client *client = server->clients.items; client < server->clients.items + CLIENT_PLACES;
         client++) {
        if (!client->follows_snapshots)
            continue;
        json_t *event = json_pack("{ss}", "event", "snapshot");
        json_object_update_new(event, snapshot_for(server, client));
        client_send_with_id(client, event, NULL);
    }
}

// Takes over the event.
static void publish(Server *server, json_t *event, bool to_owner)
{
    const bool is_motion = request_chose(event, "event", "motion");
    for (Client *client = server->clients.items; client < server->clients.items + CLIENT_PLACES;
         client++)
        if (is_motion) { // each stands alone, so a client that lags can do without some
            if (client->follows_motion && buffer_size(&client->out) < LAG_BYTES)
                client_send(client, event);
        } else if (to_owner && client == server->owner.client)
            client_send_with_id(client, json_copy(event), server->owner.request_id);
        else if (client->subscribed)
            client_send(client, event);
    json_decref(event);
}

// Publishes an event of the robot's, after the snapshot that results from it. Takes over the event.
static void record_and_publish(Server *server, json_t *event, bool to_owner)
{
    if (snapshot_take(&server->snapshot, event))
        publish_snapshot(server);
    publish(server, event, to_owner);
}

static bool check_not_ending(const Server *server, Error *error)
{
    if (server->must_end)
        return FAIL(error, ERROR_BUSY, "the service is ending");
    return true;
}

static bool start(Server *server, const Command *command, const json_t *parameters, Client *client,
                  json_t *id, Error *error)
{
    if (!check_not_ending(server, error))
        return false;
    if (!server->owner.command) { // so no command is reloading the rig
        const int64_t braking_ns = braking_duration_ns(&app_rig(server->app)->wiring);
        shutdown_set_braking_ms(server->shutdown, (int)(braking_ns / NS_PER_MS));
        report_start(command->name, client ? client->uid : -1);
    }
    if (!control_thread_run(server->control, command, parameters, error))
        return false;
    owner_begin(&server->owner, command, client, id);
    snapshot_begin(&server->snapshot, command->name, parameters);
    record_and_publish(server, json_pack("{ss ss}", "event", "begin", "method", command->name),
                       false);
    report_status(server->app);
    return true;
}

static void go_on_if_idle(Server *server)
{
    if (!server->owner.command && server->must_end)
        sd_event_exit(server->clients.loop, 0);
    else if (!server->owner.command && server->must_reload)
        server->must_reload = !start(server, &COMMAND_RELOAD, NULL, NULL, NULL, &(Error){0});
}

static void finish(Server *server, json_t *reply)
{
    json_t *event = json_pack("{ss ss}", "event", "end", "method", server->owner.command->name);
    json_object_update(event, reply);
    record_and_publish(server, event, false);
    report_end(server->owner.command->name, reply);
    owner_end(&server->owner, reply);
    shutdown_set_unsaved(server->shutdown, false);
    go_on_if_idle(server);
}

// The start button at rest: holding it opens the arms, and a press grips a cube or starts an
// attempt.
static void obey_button(Server *server, bool held)
{
    json_t *status = app_status(server->app);
    const bool is_open = request_chose(status, "state", "open");
    const bool jogs = held || is_open;
    const char *jog_flag = held ? "release" : "grip";
    json_t *parameters = json_pack("{sb}", jogs ? jog_flag : "now", true);
    start(server, jogs ? &COMMAND_JOG : &COMMAND_ATTEMPT, parameters, NULL, NULL, &(Error){0});
    json_decref(parameters);
    json_decref(status);
}

static int on_control_message(sd_event_source *source, int fd, uint32_t events, void *context)
{
    (void)source, (void)fd, (void)events;
    Server *server = context;
    json_t *message =
        control_thread_take(server->control); // one at a time, so that a stop never waits
    if (!message)
        return 0;
    if (request_chose(message, "event", "armed") && json_object_get(message, "attempt"))
        shutdown_set_unsaved(server->shutdown, true);
    if (request_chose(message, "event", "result"))
        owner_note_result(&server->owner);
    if (json_object_get(message, "event")) {
        report_event(NULL, message);
        record_and_publish(server, json_incref(message), true);
    } else {
        finish(server, message);
    }
    if (request_chose(message, "event", "button"))
        obey_button(server, request_flag(message, "held"));
    if (!request_chose(message, "event", "motion"))
        report_status(server->app);
    json_decref(message);
    return 0;
}

static int on_jobs_ready(sd_event_source *source, int fd, uint32_t events, void *jobs)
{
    (void)source, (void)fd, (void)events;
    jobs_dispatch(jobs);
    return 0;
}

static void on_job_message(void *context, const JobRequest *request, json_t *message)
{
    Server *server = context;
    json_t *result = json_object_get(message, "result");
    if (request->command == &COMMAND_AMEND && json_is_object(result))
        publish(server, json_pack("{ss sO}", "event", "amended", "record", result), false);
    Client *client = clients_find(&server->clients, request->client);
    if (!client)
        return;
    client->jobs -= !json_object_get(message, "event");
    client_send_with_id(client, json_incref(message), request->id);
}

static void take_answer(Robot *robot, const json_t *value, Error *error)
{
    const Prompt prompt = robot_prompt(robot);
    const json_int_t number = json_is_true(value) + json_integer_value(value);
    const bool is_wish = events_read_wish(value) != WISH_NONE;
    if (is_wish && (prompt < PROMPT_READY || prompt == PROMPT_CUBE))
        error_record(error, ERROR_INPUT, "only a question of calibration takes repeat or back");
    else if (prompt == PROMPT_YES_OR_NO && !is_wish && !json_is_boolean(value))
        error_record(error, ERROR_INPUT, "this answer needs a value of true or false");
    else if (prompt == PROMPT_NUDGE && !is_wish &&
             (!json_is_integer(value) || number < -MOTOR_TRAVEL_MAX || number > MOTOR_TRAVEL_MAX))
        error_record(error, ERROR_INPUT, "this answer needs a value of up to %d steps either way",
                     MOTOR_TRAVEL_MAX);
    else if (prompt == PROMPT_CUBE &&
             (!json_is_string(value) || json_string_length(value) >= ANSWER_BYTES))
        error_record(error, ERROR_INPUT, "this answer needs a value that is a state, or empty");
    else if (prompt == PROMPT_NONE || !robot_answer(robot, prompt, events_read_answer(value)))
        error_record(error, ERROR_FAILED, "nothing is being asked");
}

// An answer that names its question cannot be taken for the answer to a later one.
static void answer(Server *server, const json_t *parameters, Error *error)
{
    const json_t *serial = json_object_get(parameters, "serial");
    if (serial && !json_equal(serial, json_object_get(server->snapshot.prompt, "serial")))
        error_record(error, ERROR_CANCELLED, "that question has been answered already");
    else
        take_answer(app_robot(server->app), json_object_get(parameters, "value"), error);
    if (error->kind != ERROR_NONE)
        return;
    snapshot_close_prompt(&server->snapshot);
    publish_snapshot(server);
}

static void subscribe(Client *client, const json_t *parameters, Error *error)
{
    const json_t *grace = json_object_get(parameters, "grace");
    const json_int_t grace_s = json_integer_value(grace);
    if (grace && (!json_is_integer(grace) || grace_s < 0 || grace_s > GRACE_S_MAX)) {
        error_record(error, ERROR_INPUT, "grace must be 0 to %d seconds", GRACE_S_MAX);
        return;
    }
    client->subscribed = true;
    client->follows_motion = request_flag(parameters, "motion");
    client->follows_snapshots = request_flag(parameters, "snapshots");
    client->grace_s = (int)grace_s;
}

static bool resume(Server *server, Client *client, json_t *id, Error *error)
{
    if (!owner_replace(&server->owner, client, id, error))
        return false;
    publish_snapshot(server);
    return true;
}

// Serves the methods that are about the connection itself, and have no result. Returns false if the
// name is none of them.
static bool serve_own(Server *server, Client *client, const char *name, const json_t *parameters,
                      Error *error)
{
    const bool holds = strcmp(name, "hold") == 0;
    if (strcmp(name, "subscribe") == 0) {
        subscribe(client, parameters, error);
        return true;
    }
    if (!holds && strcmp(name, "answer") != 0)
        return false;
    if (client != server->owner.client)
        error_record(error, ERROR_FAILED, "%s is for the client whose request is running", name);
    else if (holds && request_flag(parameters, "release"))
        robot_end_hold(app_robot(server->app));
    else if (holds)
        robot_hold(app_robot(server->app));
    else
        answer(server, parameters, error);
    return true;
}

static json_t *cancel_jobs(Server *server, const Client *client, const json_t *parameters)
{
    const json_t *id = json_object_get(parameters, "id");
    if (json_object_size(parameters) > (id ? 1U : 0U))
        return protocol_reply(NULL, &(Error){.kind = ERROR_INPUT,
                                             .message = "cancel takes only the id of a request"});
    const int count = jobs_cancel(server->jobs, client->serial, id, "its client asked for it");
    return protocol_reply(json_pack("{si}", "cancelled", count), NULL);
}

static bool add_job(Server *server, Client *client, const JobRequest *request, Error *error)
{
    client->jobs++; // first, since its reply may come at once
    const bool ok = check_not_ending(server, error) && jobs_add(server->jobs, request, error);
    client->jobs -= !ok;
    return ok;
}

static json_t *call_now(Server *server, const Command *command, const json_t *parameters)
{
    Error error;
    json_t *result = NULL;
    const bool ok = command_call(command, server->app, parameters, &result, &error);
    return protocol_reply(result, ok ? NULL : &error);
}

static bool check_shape(const json_t *request, Error *error)
{
    const json_t *parameters = json_object_get(request, "params");
    return (request_text(request, "method") && (!parameters || json_is_object(parameters))) ||
           FAIL(error, ERROR_INPUT,
                "a request is an object with \"method\", and perhaps \"id\" and an object "
                "\"params\"");
}

// Returns the reply, or NULL if that comes when the command ends.
static json_t *serve_request(Server *server, Client *client, const json_t *request)
{
    const char *name = request_text(request, "method");
    json_t *parameters = json_object_get(request, "params");
    json_t *id = json_object_get(request, "id");
    Error error = {0};
    if (!check_shape(request, &error))
        return protocol_reply(NULL, &error);
    if (strcmp(name, "snapshot") == 0)
        return protocol_reply(snapshot_for(server, client), NULL);
    if (strcmp(name, "resume") == 0)
        return resume(server, client, id, &error) ? NULL : protocol_reply(NULL, &error);
    if (strcmp(name, "cancel") == 0)
        return cancel_jobs(server, client, parameters);
    if (serve_own(server, client, name, parameters, &error))
        return protocol_reply(NULL, error.kind == ERROR_NONE ? NULL : &error);
    CommandThread thread = THREAD_CALLER;
    const Command *command = table_find_for_service(name, parameters, &thread, &error);
    if (!command)
        return protocol_reply(NULL, &error);
    if (thread == THREAD_JOB || thread == THREAD_PREVIEW) {
        const JobRequest job = {.client = client->serial,
                                .id = id,
                                .command = command,
                                .thread = thread,
                                .parameters = parameters};
        return add_job(server, client, &job, &error) ? NULL : protocol_reply(NULL, &error);
    }
    const bool may_move = thread == THREAD_CONTROL || command == &COMMAND_START;
    if (may_move && client_is_overtaken(client))
        return protocol_reply(NULL, &(Error){.kind = ERROR_FAILED,
                                             .message = "stopped: a stop came before its turn"});
    if (thread == THREAD_MAIN)
        return call_now(server, command, parameters);
    return start(server, command, parameters, client, id, &error) ? NULL
                                                                  : protocol_reply(NULL, &error);
}

static json_t *on_stop(void *server, const json_t *request)
{
    Error error;
    json_t *reply = check_shape(request, &error)
                        ? call_now(server, &COMMAND_STOP, json_object_get(request, "params"))
                        : protocol_reply(NULL, &error);
    json_object_set(reply, "id", json_object_get(request, "id"));
    return reply;
}

static void on_line(void *context, Client *client, const char *line, size_t length)
{
    while (length && strchr(" \t\r", line[length - 1]) && line[length - 1])
        length--;
    if (!length)
        return;
    json_error_t fault;
    json_t *request = json_loadb(line, length, JSON_REJECT_DUPLICATES, &fault);
    Error error;
    if (!request)
        error_record(&error, ERROR_INPUT, "the line is not JSON: %s", fault.text);
    json_t *reply =
        request ? serve_request(context, client, request) : protocol_reply(NULL, &error);
    if (reply)
        client_send_with_id(client, reply, json_object_get(request, "id"));
    json_decref(request);
}

static void on_gone(void *context, Client *client)
{
    Server *server = context;
    jobs_cancel(server->jobs, client->serial, NULL, "its client was disconnected");
    if (client != server->owner.client)
        return;
    owner_leave(&server->owner, server->clients.loop);
    publish_snapshot(server);
}

bool server_init(Server *server, App *app, Shutdown *shutdown, sd_event *loop, int listener,
                 Error *error)
{
    *server = (Server){.app = app,
                       .shutdown = shutdown,
                       .owner = {.app = app},
                       .clients = {.handlers = {on_line, on_stop, on_gone, server}, .loop = loop}};
    snapshot_init(&server->snapshot);
    if (!(server->jobs = jobs_new(app, on_job_message, server, error)))
        return false;
    if (sd_event_add_io(loop, &server->from_jobs, jobs_fd(server->jobs), EPOLLIN, on_jobs_ready,
                        server->jobs) < 0)
        return FAIL(error, ERROR_FAILED, "cannot follow the background jobs");
    server->control = control_thread_new(app, error);
    if (!server->control)
        return false;
    if (!clients_listen(&server->clients, listener, error))
        return false;
    if (sd_event_add_io(loop, &server->from_control, control_thread_fd(server->control), EPOLLIN,
                        on_control_message, server) < 0)
        return FAIL(error, ERROR_FAILED, "cannot follow the control thread");
    return true;
}

void server_release(Server *server)
{
    clients_release(&server->clients);
    sd_event_source_disable_unref(server->from_control);
    control_thread_free(server->control);
    sd_event_source_disable_unref(server->from_jobs);
    jobs_free(server->jobs);
    owner_release(&server->owner);
    snapshot_release(&server->snapshot);
}

void server_reload(Server *server)
{
    server->must_reload = true;
    go_on_if_idle(server);
}

void server_end(Server *server, const char *reason)
{
    server->must_end = true;
    app_stop(server->app, reason);
    jobs_cancel(server->jobs, 0, NULL, reason);
    go_on_if_idle(server);
}

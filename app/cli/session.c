// The two kinds of session, which give the same events and replies.
#include "app/cli/session.h"

#include "app/commands/table.h"
#include "app/core/request.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REQUEST_ID = 1, PATIENCE_MS = 3000 };

bool session_has_service(const Session *session)
{
    return session->socket >= 0;
}

static void hang_up(Session *session)
{
    if (session->socket >= 0)
        close(session->socket);
    session->socket = -1;
}

static bool connect_to_service(Session *session, Error *error)
{
    struct sockaddr_un address;
    if (!protocol_socket_address(&address, error))
        return false;
    session->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (session->socket >= 0 &&
        connect(session->socket, (const struct sockaddr *)&address, sizeof address) == 0)
        return true;
    const int cause = errno;
    hang_up(session);
    return cause == ENOENT || cause == ECONNREFUSED || cause == ENOTDIR ||
           FAIL(error, ERROR_FAILED, "cannot reach the service at %s: %s%s", address.sun_path,
                strerror(cause),
                cause == EACCES ? "; run sudo adduser $USER fourfold, and log in again" : "");
}

static bool ask_status(Session *session, Error *error)
{
    json_t *reply = NULL;
    bool ok = session_request(session, &COMMAND_STATUS, NULL, error);
    for (int waits = 0; ok && !reply; waits++) {
        if (waits == 1)
            app_notice(session->app,
                       "waiting for the service, which builds its tables on a first boot");
        ok = session_wait(session, PATIENCE_MS, &(int){-1}, &reply, error);
    }
    ok = ok && protocol_check_reply(reply, error);
    session->service_status = json_incref(json_object_get(reply, "result"));
    json_decref(reply);
    return ok;
}

static bool choose_by_rig(Session *session, json_t *parameters, Error *error)
{
    char path[PATH_MAX];
    const char *theirs = request_text(session->service_status, "rig_file");
    if (theirs && realpath(request_text(parameters, "rig"), path) && strcmp(path, theirs) == 0) {
        json_object_del(parameters, "rig");
        return true;
    }
    hang_up(session);
    return request_flag(session->service_status, "simulated") ||
           FAIL(error, ERROR_FAILED,
                "the service has the robot, with %s; leave out --rig, or first run sudo systemctl "
                "stop fourfold.socket fourfold",
                theirs ? theirs : "another rig");
}

bool session_open(Session *session, App *app, json_t *parameters, bool wants_status, Error *error)
{
    *session = (Session){.app = app, .socket = -1};
    const bool names_rig = request_text(parameters, "rig");
    if (!request_flag(parameters, "twin") && !connect_to_service(session, error))
        return false;
    if (!session_has_service(session))
        return true;
    if (!names_rig && !wants_status)
        return true;
    if (!ask_status(session, error))
        return false;
    if (names_rig)
        return choose_by_rig(session, parameters, error);
    return true;
}

void session_close(Session *session)
{
    if (session->control)
        robot_abandon(app_robot(session->app));
    control_thread_free(session->control);
    hang_up(session);
    buffer_release(&session->in);
    buffer_release(&session->out);
    json_decref(session->service_status);
}

// Takes over the request.
static bool send_line(Session *session, json_t *request, Error *error)
{
    bool ok = buffer_add_line(&session->out, request, error);
    json_decref(request);
    while (ok && buffer_size(&session->out)) {
        poll(&(struct pollfd){session->socket, POLLOUT, 0}, 1, PATIENCE_MS);
        ok = buffer_flush(&session->out, session->socket) ||
             FAIL(error, ERROR_FAILED, "the service has gone");
    }
    return ok;
}

bool session_request(Session *session, const Command *command, const json_t *parameters,
                     Error *error)
{
    if (session_has_service(session))
        return send_line(session,
                         json_pack("{si ss sO*}", "id", REQUEST_ID, "method", command->name,
                                   "params", parameters),
                         error);
    if (!session->control)
        session->control = control_thread_new(session->app, error);
    if (!session->control)
        return false;
    return control_thread_run(session->control, command, parameters, error);
}

void session_answer(Session *session, json_t *value)
{
    if (session_has_service(session))
        send_line(session, json_pack("{ss s{sO}}", "method", "answer", "params", "value", value),
                  &(Error){0});
    else
        robot_answer(app_robot(session->app), PROMPT_NONE, events_read_answer(value));
    json_decref(value);
}

void session_tell(Session *session, const char *name)
{
    const int signal = app_stop_signal(session->app);
    Error reason;
    error_record(&reason, ERROR_FAILED, signal ? "the program got SIG%s" : "%s was pressed",
                 signal ? sigabbrev_np(signal) : "the stop key");
    if (session_has_service(session))
        send_line(session, json_pack("{ss}", "method", name), &reason);
    else if (strcmp(name, "stop") == 0)
        app_stop(session->app, reason.message);
    else if (strcmp(name, "hold") == 0)
        robot_hold(app_robot(session->app));
}

static json_t *take(Session *session)
{
    if (!session_has_service(session))
        return session->control ? control_thread_take(session->control) : NULL;
    size_t length = 0;
    for (const char *line = NULL; (line = buffer_take_line(&session->in, &length));) {
        json_t *message = json_loadb(line, length, 0, NULL);
        if (json_object_get(message, "event") || json_object_get(message, "id"))
            return message;
        json_decref(message);
    }
    return NULL;
}

bool session_wait(Session *session, int ms, int *other, json_t **message, Error *error)
{
    if ((*message = take(session)))
        return true;
    struct pollfd files[] = {
        {session->control ? control_thread_fd(session->control) : session->socket, POLLIN, 0},
        {*other, POLLIN, 0}};
    poll(files, 2, ms);
    if (files[1].revents)
        *other = -1;
    if (files[0].revents && session_has_service(session) &&
        !buffer_fill(&session->in, session->socket))
        return FAIL(error, ERROR_FAILED, "the service has gone; journalctl -u fourfold says why");
    *message = take(session);
    return true;
}

// A session: a command's connection to the robot, by the service's socket or a control thread of
// its own.
#pragma once

#include "app/service/socket/protocol.h"
#include "app/service/threads/control_thread.h"

typedef struct {
    App *app;
    ControlThread *control; // NULL with the service
    int socket;
    Buffer in, out;
    json_t *service_status;
} Session;

// Connects to the service, unless there is none, or the parameters choose a robot that is not its
// own. It then takes --rig out of them. End it with session_close, also after a failure.
bool session_open(Session *session, App *app, json_t *parameters, bool wants_status, Error *error);
// Disconnects, or abandons the session's own command and waits for its end.
void session_close(Session *session);
// Returns whether the session is connected to the service.
bool session_has_service(const Session *session);

// Starts a command. Its events and its reply come through session_wait.
bool session_request(Session *session, const Command *command, const json_t *parameters,
                     Error *error);
// Answers the open prompt, and takes over the value. Any reply is ignored.
void session_answer(Session *session, json_t *value);
// Sends "stop", "hold" or "subscribe". Any reply is ignored.
void session_tell(Session *session, const char *name);
// Waits up to `ms` for the next event or reply, which the caller owns; it is NULL if none came.
// Also returns when the file `other` (-1 for none) is readable, and then sets it to -1. Fails if
// the service has gone.
bool session_wait(Session *session, int ms, int *other, json_t **message, Error *error);

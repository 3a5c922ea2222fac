// A command's line to the robot: the service's socket, or a control thread of its own.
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
void session_close(Session *session);
bool session_has_service(const Session *session);

bool session_request(Session *session, const Command *command, const json_t *parameters,
                     Error *error);
// Each passes over the reply. The first takes over the value; the second sends stop, hold or
// subscribe.
void session_answer(Session *session, json_t *value);
void session_tell(Session *session, const char *name);
// Waits up to `ms` for the next event or reply, or until `other` is readable, which it then sets to
// -1; pass -1 for no such file. The message is NULL if none came.
bool session_wait(Session *session, int ms, int *other, json_t **message, Error *error);

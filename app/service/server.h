// Answers the control socket: requests go to methods, and events to those who want them.
#pragma once

#include "app/service/socket/clients.h"
#include "app/service/threads/control_thread.h"
#include "app/service/threads/jobs.h"
#include "app/service/threads/shutdown.h"

typedef struct {
    App *app;
    Shutdown *shutdown;
    ControlThread *control;
    Jobs *jobs;
    Clients clients;
    sd_event_source *from_control, *from_jobs;
    const Command *running;
    Client *owner; // NULL if it has gone, or if the service itself asked
    json_t *owner_id;
    bool must_reload, must_end;
} Server;

// End it with server_release, also after a failure.
bool server_init(Server *server, App *app, Shutdown *shutdown, sd_event *loop, int listener,
                 Error *error);
void server_release(Server *server);
// Each takes effect as soon as the robot is at rest. Ending stops it, cancels every background
// job, and then exits the loop.
void server_reload(Server *server);
void server_end(Server *server, const char *reason);

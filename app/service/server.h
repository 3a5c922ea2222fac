// The server of the control socket: requests go to commands, and events to those who want them.
#pragma once

#include "app/service/owner.h"
#include "app/service/snapshot/snapshot.h"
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
    CommandOwner owner;
    Snapshot snapshot;
    bool must_reload, must_end;
} Server;

// Starts the control thread and the job queue, and accepts clients on the listener. End the server
// with server_release, also after a failure.
bool server_init(Server *server, App *app, Shutdown *shutdown, sd_event *loop, int listener,
                 Error *error);
// Drops the clients, and waits for the running command and the jobs.
void server_release(Server *server);
// Reloads the rig as soon as the robot is at rest.
void server_reload(Server *server);
// Stops the robot and cancels every background job, and exits the loop once the robot is at rest.
void server_end(Server *server, const char *reason);

// What outlasts one request: the tables, the robot, and where events go.
#pragma once

#include "app/display/previews.h"
#include "common/base/cancel.h"
#include "controller/robot/supervisor.h"
#include "solver/tables.h"

#include <jansson.h>

typedef struct Plant Plant;

typedef struct Host Host;
struct Host {
    // Borrows an event: an object whose "event" says what kind it is.
    void (*on_event)(void *context, const json_t *event);
    void *context;
    const atomic_int *signal; // set to a signal's number to stop real motors; may be NULL
    json_t *service_options; // those of the daemon; NULL for a command that works alone
    Host *service; // for a host that runs a background job: the one with the robot
    TablesSize tables_size; // that they are opened with
    Plant *plant; // opened on first use

    // Other threads may use what follows.
    Supervisor supervisor;
    CancelToken token; // of the control thread's method; the main thread owns it
    _Atomic(const char *) busy; // the method that the control thread runs, or NULL
    pthread_mutex_t status_lock;
    json_t *status, *pose;
    Viewfinder viewfinder;
    pthread_mutex_t tables_lock; // for reading more of them
    Tables *tables; // read on first use
    atomic_uint tables_read; // as bits
    char *console_url; // for the main thread; NULL if there is no console
};

void host_init(Host *host, void (*on_event)(void *context, const json_t *event), void *context);
void host_release(Host *host);

// Halts the robot, and ends the control thread's method, also in the middle of planning, building
// tables or waiting for a device. For the main thread.
void host_stop(Host *host, const char *reason);

// Takes over the event, which may be NULL.
void host_emit(Host *host, json_t *event);
void host_notice(Host *host, const char *message);
// Builds what is missing, with progress events. `must_save` fails if that cannot be kept.
const Tables *host_tables(Host *host, unsigned uses, bool must_save, Error *error);
const Tables *host_cube_tables(Host *host, int size, Error *error);

// Takes over what is known of the robot, and passes it on as an event.
void host_set_status(Host *host, json_t *status);
// A copy of that, with what it is doing now. Safe from any thread.
json_t *host_status(Host *host);
// The same two for a keyframe of the robot, whose event is `motion`. There may be none.
void host_set_pose(Host *host, json_t *keyframe);
json_t *host_pose(Host *host);
Answer host_answer_of(const json_t *value);
const char *host_prompt_name(Prompt prompt);

// The inside of an App. This header is private to app/core/.
#pragma once

#include "app/core/events.h"
#include "app/core/setup.h"
#include "app/display/previews.h"
#include "app/display/status/status_display.h"
#include "common/base/cancel.h"
#include "controller/robot/robot.h"
#include "solver/tables.h"
#include "twin/observers/pose_mirror.h"

typedef struct App App;
struct App {
    EventSink sink;
    const atomic_int *signal; // may be NULL
    json_t *service_options; // the daemon's; NULL unless this is the service
    App *service; // for a background job: the application with the robot; otherwise NULL
    char tables_folder[PATH_MAX];
    TablesSize tables_size; // that they are opened with
    char *console_url;

    // For the control thread.
    RobotSetup *setup; // NULL until the robot is opened
    StatusDisplay *display; // NULL if the rig has none
    PoseMirror mirror; // used only by the service

    // For any thread.
    Robot *robot; // NULL for a background job
    CancelToken token; // of the control thread's command
    _Atomic(const char *) busy; // the name of that command, or NULL
    pthread_mutex_t status_lock; // guards the next three
    json_t *status, *pose, *findings;
    Previews previews;
    pthread_mutex_t tables_lock; // held while more tables are read
    Tables *tables; // read on first use
    atomic_uint tables_read; // as bits
};

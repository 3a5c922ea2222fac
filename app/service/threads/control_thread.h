// The control thread. It runs one method at a time, and between them watches the service's robot.
#pragma once

#include "app/commands/command.h"

typedef struct ControlThread ControlThread;

// From now on the host's events go to the runner, and only the control thread uses its plant.
ControlThread *control_thread_new(App *app, Error *error);
// Waits for the method that is running.
void control_thread_free(ControlThread *control);

// The rest is for one other thread.
// Fails if it is busy, which it is until the method's end has been taken.
bool control_thread_run(ControlThread *control, const Command *command, const json_t *parameters,
                        Error *error);
// Readable while there may be something to take.
int control_thread_fd(const ControlThread *control);
// The next event, or a method's end as protocol_reply makes it; NULL if there is none. Events named
// "button" say that the start button was pressed at rest, and whether it was `held` for a second.
json_t *control_thread_take(ControlThread *control);

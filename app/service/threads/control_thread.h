// The control thread. It runs one command at a time, and between them watches the service's robot.
#pragma once

#include "app/commands/command.h"

typedef struct ControlThread ControlThread;

// Starts the thread, and returns it for control_thread_free, or NULL. From now on the application's
// events go to its queue, and only this thread opens or moves the robot.
ControlThread *control_thread_new(App *app, Error *error);
// Waits for the running command, and ends the thread, which may be NULL.
void control_thread_free(ControlThread *control);

// Starts a command with a copy of the parameters. Fails while the thread is busy, which it is until
// the last command's end has been taken. This and the rest are for the main thread.
bool control_thread_run(ControlThread *control, const Command *command, const json_t *parameters,
                        Error *error);
// Returns a descriptor that is readable while there may be something to take.
int control_thread_fd(const ControlThread *control);
// Returns the next event, or a command's end as protocol_reply makes it, which the caller owns; or
// NULL. Events named "button" say that the start button was pressed at rest, and whether it was
// `held` for a second.
json_t *control_thread_take(ControlThread *control);

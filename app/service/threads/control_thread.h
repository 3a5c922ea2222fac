// The control thread. It runs one method at a time, and between them watches the service's robot.
#pragma once

#include "app/commands/command.h"

typedef struct Runner Runner;

// From now on the host's events go to the runner, and only the control thread uses its plant.
Runner *runner_new(Host *host, Error *error);
// Waits for the method that is running.
void runner_free(Runner *runner);

// The rest is for one other thread.
// Fails if it is busy, which it is until the method's end has been taken.
bool runner_start(Runner *runner, const Method *method, const json_t *parameters, Error *error);
// Readable while there may be something to take.
int runner_fd(const Runner *runner);
// The next event, or a method's end as wire_reply makes it; NULL if there is none. Events named
// "button" say that the start button was pressed at rest, and whether it was `held` for a second.
json_t *runner_take(Runner *runner);

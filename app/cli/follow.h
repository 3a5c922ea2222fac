// Sees a request through: prints its events, answers its prompts, and stops it on a signal.
#pragma once

#include "app/cli/print/print.h"
#include "app/cli/session.h"

// From now on a signal stops the robot, whose positions must be saved before the program ends.
void follow_catch_signals(App *app);
bool follow_request(Session *session, Printer *printer, const json_t *parameters, Error *error);
// Prints every event of the service, until it goes.
bool follow_events(Session *session, Printer *printer, Error *error);

// Sees a request through: prints its events, answers its prompts, and stops it on a signal.
#pragma once

#include "app/cli/print/print.h"
#include "app/cli/session.h"

// Makes a signal stop the robot from now on, instead of ending the program before its positions are
// saved.
void follow_catch_signals(App *app);
// Sends the printer's command and follows it to its reply, whose result it prints. Returns whether
// the command succeeded.
bool follow_request(Session *session, Printer *printer, const json_t *parameters, Error *error);
// Works as follow_request does, but sets `result` to a new reference to any result, unprinted.
bool follow_to_result(Session *session, Printer *printer, const json_t *parameters, json_t **result,
                      Error *error);
// Prints every event of the service until the service goes, and then fails.
bool follow_events(Session *session, Printer *printer, Error *error);

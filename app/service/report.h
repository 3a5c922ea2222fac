// Tells systemd and the journal what the service does.
#pragma once

#include "app/core/app.h"

// Logs an event, if it is worth that; it is an EventSink's function. Nothing is logged between a
// start signal and the result, so that nothing reaches the disk.
void report_event(void *context, const json_t *event);
// Logs that a command begins. The uid is its client's, or -1 for the button, a signal or the
// console.
void report_start(const char *method, int uid);
// Logs how a command ended.
void report_end(const char *method, const json_t *reply);
// Updates the line that systemctl status shows.
void report_status(App *app);

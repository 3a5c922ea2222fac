// Tells systemd and the journal what the service does.
#pragma once

#include "app/core/app.h"

// Nothing is logged between a start signal and the result, so that nothing reaches the disk.
void report_event(void *context, const json_t *event);
// A method's start, with -1 for the uid of the button or a signal, and its end.
void report_start(const char *method, int uid);
void report_end(const char *method, const json_t *reply);
// The line that systemctl status shows.
void report_status(App *app);

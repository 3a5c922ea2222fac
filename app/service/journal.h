// The service's log: structured entries in systemd's journal, or lines on standard error.
#pragma once

#include <jansson.h>

// Writes one entry. Each plain field of `fields`, which may be NULL, becomes FOURFOLD_NAME.
// `priority` is syslog's.
void journal_write(int priority, const char *event, const json_t *fields, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

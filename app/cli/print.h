// Results and events, for people or as JSON.
#pragma once

#include "app/cli/terminal.h"
#include "app/methods/method.h"

typedef struct {
    const Method *method;
    bool json;
    ProgressBar bar;
} Printer;

void print_result(const Printer *printer, const json_t *result);
// For Host.on_event.
void print_event(void *printer, const json_t *event);

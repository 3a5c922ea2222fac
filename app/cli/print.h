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
// For Host.on_event, with a Printer as the context.
void print_event(void *context, const json_t *event);

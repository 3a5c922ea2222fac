// Results and events, for people or as JSON.
#pragma once

#include "app/cli/print/terminal.h"
#include "app/commands/command.h"

typedef struct {
    const Command *command;
    bool json, csv;
    bool has_header;
    ProgressBar bar;
} Printer;

void print_result(Printer *printer, const json_t *result);
// For Host.on_event, with a Printer as the context.
void print_event(void *context, const json_t *event);
// An event of someone else's request.
void print_service_event(Printer *printer, const json_t *event);
// After the last result.
void print_end(Printer *printer);

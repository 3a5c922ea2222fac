// Prints results and events, for people or as JSON.
#pragma once

#include "app/cli/print/terminal.h"
#include "app/commands/command.h"

typedef struct {
    const Command *command;
    bool json, csv;
    bool has_header;
    ProgressBar bar;
} Printer;

// Prints a result of the printer's command on standard output.
void print_result(Printer *printer, const json_t *result);
// Prints an event of the printer's command. It is an EventSink's function, with a Printer as the
// context.
void print_event(void *context, const json_t *event);
// Prints an event of someone else's request.
void print_service_event(Printer *printer, const json_t *event);
// Finishes the output after the last result: an empty CSV file still gets its header.
void print_end(Printer *printer);

// A command is one row of a table, with a handler from JSON to JSON. Adapters bring it requests.
#pragma once

#include "solver/tables.h"

#include <jansson.h>
#include <stdatomic.h>

typedef enum { PARAMETER_TEXT, PARAMETER_CHOICE, PARAMETER_INTEGER, PARAMETER_FLAG } ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *value; // what the help calls it; for a choice, the choices parted by |
    const char *help;
    json_int_t least, most; // of an integer
    bool is_operand; // on the command line it has no --name
} Parameter;

// What outlasts one request. Starts zeroed but for the callback; end it with host_release.
typedef struct {
    // Borrows an event: an object whose "event" says what kind it is.
    void (*on_event)(void *context, const json_t *event);
    void *context;
    const atomic_int *signal; // set to a signal's number to stop real motors; may be NULL
    Tables *tables; // read on first use
} Host;

typedef struct {
    const char *name;
    const char *summary;
    const char *usage; // a form a line, without the command's name
    const char *examples;
    const Parameter *const *parameters; // ends with NULL
    bool moves_motors;
    // The parameters have been checked. It may give a result even when it fails, and gives none
    // when its results went out as events.
    bool (*handler)(Host *host, const json_t *parameters, json_t **result, Error *error);
} Method;

extern const Method METHOD_SOLVE, METHOD_EXPLAIN, METHOD_PLAN, METHOD_SCAN, METHOD_RUN, METHOD_HOME,
    METHOD_DOCTOR, METHOD_TABLES_BUILD;
extern const Method *const METHODS[]; // ends with NULL

// NULL if the method has none of that name.
const Parameter *method_parameter(const Method *method, const char *name);
// Checks the parameters and runs the handler. The caller owns `result`, which may be NULL.
bool method_call(const Method *method, Host *host, const json_t *parameters, json_t **result,
                 Error *error);

// Takes over the event, which may be NULL.
void host_emit(Host *host, json_t *event);
// Builds what is missing, with progress events. `must_save` fails if that cannot be kept.
const Tables *host_tables(Host *host, bool must_save, Error *error);
void host_release(Host *host);

// A command: one row of the table, with its parameters and a handler from JSON to JSON. The command
// line, the socket and the console bring it requests. On the socket it is called a method.
#pragma once

#include "app/core/app.h"

typedef enum {
    PARAMETER_TEXT,
    PARAMETER_CHOICE,
    PARAMETER_INTEGER,
    PARAMETER_FLAG,
    PARAMETER_JSON // a list or an object, which only the socket can give
} ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *value; // what the help calls it; for a choice, the choices parted by |
    const char *help;
    json_int_t least, most; // of an integer
    bool is_operand; // on the command line it has no --name
    bool has_spaces; // an operand that may be typed as several words, without quotes
    bool is_local; // the service does not take it
    json_int_t most_served; // if not 0, the most that a background job takes
} Parameter;

// The thread that a command runs on.
typedef enum {
    THREAD_CALLER, // that of the process that asks
    THREAD_CONTROL, // the control thread of the process that has the robot; it may move motors
    THREAD_MAIN, // that process's main thread, at once
    // Background jobs of the service. A client has one queue for each of the two.
    THREAD_JOB,
    THREAD_PREVIEW,
} CommandThread;

typedef struct {
    const char *name;
    const char *summary;
    const char *usage; // a form a line, without the command's name
    const char *examples;
    const Parameter *const *parameters; // ends with NULL
    CommandThread thread;
    const char *only_with; // if set, it runs on the caller's thread unless this flag is given
    bool can_pause; // it waits, at rest, while its owner is away; see robot_set_unattended
    bool is_served; // what a caller does for itself, the service does as a background job
    // Gets checked parameters. It may give a result even when it fails, and gives none when its
    // results went out as events.
    bool (*handler)(App *app, const json_t *parameters, json_t **result, Error *error);
} Command;

// Returns the command's parameter of that name, or NULL if it has none.
const Parameter *command_parameter(const Command *command, const char *name);
// Returns the thread that the command runs on, with these parameters.
CommandThread command_thread(const Command *command, const json_t *parameters);
// Fails at a parameter that the command lacks, or whose value has a wrong type or is out of range.
bool command_check(const Command *command, const json_t *parameters, Error *error);
// Checks the parameters and runs the handler. The caller owns `result`, which may be NULL.
bool command_call(const Command *command, App *app, const json_t *parameters, json_t **result,
                  Error *error);

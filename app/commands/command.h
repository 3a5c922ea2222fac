// A command is one row of a table, with a handler from JSON to JSON. Adapters bring it requests.
#pragma once

#include "app/core/app.h"

// The last is a list or an object, for methods that only the service has.
typedef enum {
    PARAMETER_TEXT,
    PARAMETER_CHOICE,
    PARAMETER_INTEGER,
    PARAMETER_FLAG,
    PARAMETER_JSON
} ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *value; // what the help calls it; for a choice, the choices parted by |
    const char *help;
    json_int_t least, most; // of an integer
    bool is_operand; // on the command line it has no --name
    bool is_local; // the service does not take it
    json_int_t most_served; // if not 0, the most that a background job takes
} Parameter;

typedef enum {
    VENUE_CALLER, // in the process that asks
    VENUE_CONTROL, // on the control thread of the process that has the robot; it may move motors
    VENUE_INSTANT, // at once, on that process's main thread
    // Background jobs of the service. A client has a queue for each of the two.
    VENUE_DESK,
    VENUE_VIEWFINDER,
} Venue;

typedef struct {
    const char *name;
    const char *summary;
    const char *usage; // a form a line, without the command's name
    const char *examples;
    const Parameter *const *parameters; // ends with NULL
    Venue venue;
    const char *only_with; // if set, the venue is the caller's unless this flag is given
    bool is_served; // what a caller does for itself, the service does as a background job
    // The parameters have been checked. It may give a result even when it fails, and gives none
    // when its results went out as events.
    bool (*handler)(Host *host, const json_t *parameters, json_t **result, Error *error);
} Method;

extern const Method METHOD_SOLVE, METHOD_EXPLAIN, METHOD_PLAN, METHOD_SCAN, METHOD_SCRAMBLE,
    METHOD_RUN, METHOD_ATTEMPT, METHOD_HOME, METHOD_JOG, METHOD_CALIBRATE, METHOD_STATUS,
    METHOD_START, METHOD_STOP, METHOD_RELOAD, METHOD_DAEMON, METHOD_DISABLE, METHOD_DOCTOR,
    METHOD_HISTORY, METHOD_REPLAY, METHOD_BENCH, METHOD_TABLES_BUILD, METHOD_CENSUS,
    METHOD_DOMINO_CENSUS, METHOD_DOMINO_TUTOR, METHOD_SHOW;
extern const Method METHOD_POSE, METHOD_PREVIEW, METHOD_OPEN_CAMERAS, METHOD_GRID,
    METHOD_COLOUR_PLOT, METHOD_STEPS, METHOD_READ_FACE, METHOD_READ_CUBE, METHOD_FRAMES,
    METHOD_FILM, METHOD_VERIFY, METHOD_EXPORT;
// The commands, and the methods that only the service has. Each ends with NULL.
extern const Method *const METHODS[], *const SERVICE_METHODS[];

// NULL if the method has none of that name.
const Parameter *method_parameter(const Method *method, const char *name);
Venue method_venue(const Method *method, const json_t *parameters);
bool method_check(const Method *method, const json_t *parameters, Error *error);
// The method that a client of the service asks for, if it may, and where that runs.
const Method *method_of_service(const char *name, const json_t *parameters, Venue *venue,
                                Error *error);
// Checks the parameters and runs the handler. The caller owns `result`, which may be NULL.
bool method_call(const Method *method, Host *host, const json_t *parameters, json_t **result,
                 Error *error);

// Whether a request to jog says what is to move.
bool jog_names_a_motion(const json_t *parameters);

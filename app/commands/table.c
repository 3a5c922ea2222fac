// The lists of commands, and the rules for what the service takes.
#include "app/commands/table.h"

#include "app/commands/parameters.h"
#include "common/base/io/text.h"

#include <string.h>

const Command *const USER_COMMANDS[] = {&COMMAND_RUN,
                                        &COMMAND_ATTEMPT,
                                        &COMMAND_SWEEP,
                                        &COMMAND_START,
                                        &COMMAND_STOP,
                                        &COMMAND_FINISH,
                                        &COMMAND_STATUS,
                                        &COMMAND_HOME,
                                        &COMMAND_JOG,
                                        &COMMAND_CALIBRATE,
                                        &COMMAND_HISTORY,
                                        &COMMAND_AMEND,
                                        &COMMAND_REPLAY,
                                        &COMMAND_SCRAMBLE,
                                        &COMMAND_SOLVE,
                                        &COMMAND_EXPLAIN,
                                        &COMMAND_PLAN,
                                        &COMMAND_SHOW,
                                        &COMMAND_PATTERNS,
                                        &COMMAND_DOMINO_TUTOR,
                                        &COMMAND_DOMINO_CENSUS,
                                        &COMMAND_CENSUS,
                                        &COMMAND_SCAN,
                                        &COMMAND_LEARN,
                                        &COMMAND_DEVICES,
                                        &COMMAND_INPUTS,
                                        &COMMAND_MOTOR,
                                        &COMMAND_SERVO,
                                        &COMMAND_OUTPUT,
                                        &COMMAND_PICTURE,
                                        &COMMAND_DOCTOR,
                                        &COMMAND_FLASH,
                                        &COMMAND_BENCH,
                                        &COMMAND_TABLES_BUILD,
                                        &COMMAND_RELOAD,
                                        &COMMAND_DISABLE,
                                        NULL};

// Those that only the service has.
static const Command *const SERVICE_COMMANDS[] = {
    &COMMAND_POSE,   &COMMAND_PREVIEW,   &COMMAND_OPEN_CAMERAS,
    &COMMAND_GRID,   &COMMAND_FINDINGS,  &COMMAND_COLOUR_PLOT,
    &COMMAND_STEPS,  &COMMAND_READ_FACE, &COMMAND_READ_CUBE,
    &COMMAND_FRAMES, &COMMAND_FILM,      &COMMAND_VERIFY,
    &COMMAND_EXPORT, &COMMAND_ARCHIVE,   NULL};

static const Command *find_in(const Command *const *commands, const char *name)
{
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}

// Returns THREAD_CALLER for a command that the service does not run.
static CommandThread thread_in_service(const Command *command, const json_t *parameters)
{
    const CommandThread thread = command_thread(command, parameters);
    return thread == THREAD_CALLER && command->is_served ? THREAD_JOB : thread;
}

static bool check_served(const Parameter *parameter, const json_t *value, CommandThread thread,
                         Error *error)
{
    if (parameter == &PARAMETER_RIG && value && thread == THREAD_JOB)
        return (json_is_string(value) && rig_is_built_in(json_string_value(value))) ||
               FAIL(error, ERROR_INPUT,
                    "the service opens no rig file for a client; give the name of a built-in rig, "
                    "such as quad");
    if (parameter->is_local && value)
        return FAIL(error, ERROR_INPUT, "--%s is not for the service%s", parameter->name,
                    thread == THREAD_JOB ? "" : "; a command with --twin has a robot of its own");
    if (thread != THREAD_JOB || !parameter->most_served)
        return true;
    if (json_integer_value(value) > parameter->most_served)
        return FAIL(error, ERROR_INPUT, "the service takes a --%s of up to %lld", parameter->name,
                    parameter->most_served);
    return true;
}

const Command *table_find_for_service(const char *name, const json_t *parameters,
                                      CommandThread *thread, Error *error)
{
    const Command *command = find_in(USER_COMMANDS, name);
    if (!command)
        command = find_in(SERVICE_COMMANDS, name);
    *thread = command ? thread_in_service(command, parameters) : THREAD_CALLER;
    if (!command || *thread == THREAD_CALLER) {
        error_record(error, ERROR_INPUT, "the service has no method \"%s\"",
                     text_excerpt(name, strlen(name)).text);
        return NULL;
    }
    for (const Parameter *const *each = command->parameters; *each; each++)
        if (!check_served(*each, json_object_get(parameters, (*each)->name), *thread, error))
            return NULL;
    return command_check(command, parameters, error) ? command : NULL;
}

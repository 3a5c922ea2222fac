// The table of commands, and the checks that every request passes.
#include "app/commands/command.h"

#include "common/base/io/text.h"

#include <string.h>
#include <strings.h>

const Method *const METHODS[] = {&METHOD_RUN,           &METHOD_ATTEMPT,
                                 &METHOD_START,         &METHOD_STOP,
                                 &METHOD_STATUS,        &METHOD_HOME,
                                 &METHOD_JOG,           &METHOD_CALIBRATE,
                                 &METHOD_HISTORY,       &METHOD_REPLAY,
                                 &METHOD_SCRAMBLE,      &METHOD_SOLVE,
                                 &METHOD_EXPLAIN,       &METHOD_PLAN,
                                 &METHOD_SHOW,          &METHOD_DOMINO_TUTOR,
                                 &METHOD_DOMINO_CENSUS, &METHOD_CENSUS,
                                 &METHOD_SCAN,          &METHOD_DOCTOR,
                                 &METHOD_BENCH,         &METHOD_TABLES_BUILD,
                                 &METHOD_DAEMON,        &METHOD_RELOAD,
                                 &METHOD_DISABLE,       NULL};

const Method *const SERVICE_METHODS[] = {&METHOD_POSE,
                                         &METHOD_PREVIEW,
                                         &METHOD_OPEN_CAMERAS,
                                         &METHOD_GRID,
                                         &METHOD_COLOUR_PLOT,
                                         &METHOD_STEPS,
                                         &METHOD_READ_FACE,
                                         &METHOD_READ_CUBE,
                                         &METHOD_FRAMES,
                                         &METHOD_FILM,
                                         &METHOD_VERIFY,
                                         &METHOD_EXPORT,
                                         NULL};

Venue method_venue(const Method *method, const json_t *parameters)
{
    return method->only_with && !json_is_true(json_object_get(parameters, method->only_with))
               ? VENUE_CALLER
               : method->venue;
}

const Parameter *method_parameter(const Method *method, const char *name)
{
    const Parameter *const *parameter = method->parameters;
    while (*parameter && strcmp((*parameter)->name, name) != 0)
        parameter++;
    return *parameter;
}

static bool is_choice(const char *choices, const char *text)
{
    while (*choices) {
        const size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(choices, text, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool check_value(const Parameter *parameter, const json_t *value, Error *error)
{
    const char *text = json_string_value(value);
    const json_int_t number = json_integer_value(value);
    if (parameter->type == PARAMETER_FLAG && !json_is_boolean(value))
        error_record(error, ERROR_INPUT, "--%s takes no value", parameter->name);
    else if (parameter->type == PARAMETER_TEXT && !text)
        error_record(error, ERROR_INPUT, "--%s must be text", parameter->name);
    else if ((parameter->type == PARAMETER_JSON && !json_is_array(value) &&
              !json_is_object(value)) ||
             (parameter->type == PARAMETER_CHOICE && !(text && is_choice(parameter->value, text))))
        error_record(error, ERROR_INPUT, "--%s must be %s", parameter->name, parameter->value);
    else if (parameter->type == PARAMETER_INTEGER &&
             (!json_is_integer(value) || number < parameter->least || number > parameter->most))
        error_record(error, ERROR_INPUT, "--%s must be a whole number from %lld to %lld",
                     parameter->name, parameter->least, parameter->most);
    else
        return true;
    if (text)
        error_append(error, ", not \"%s\"", text_excerpt(text, strlen(text)).text);
    return false;
}

bool method_check(const Method *method, const json_t *parameters, Error *error)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)parameters, name, value) {
        const Parameter *parameter = method_parameter(method, name);
        if (!parameter)
            return FAIL(error, ERROR_INPUT, "%s has no option --%s", method->name,
                        text_excerpt(name, strlen(name)).text);
        if (!check_value(parameter, value, error))
            return false;
    }
    return true;
}

static const Method *named(const Method *const *methods, const char *name)
{
    while (*methods && strcmp((*methods)->name, name) != 0)
        methods++;
    return *methods;
}

static bool check_served(const Parameter *parameter, const json_t *value, Venue venue, Error *error)
{
    if (parameter->is_local && value)
        return FAIL(error, ERROR_INPUT, "--%s is not for the service%s", parameter->name,
                    venue == VENUE_DESK ? "" : "; a command with --twin has a robot of its own");
    return venue != VENUE_DESK || !parameter->most_served ||
           json_integer_value(value) <= parameter->most_served ||
           FAIL(error, ERROR_INPUT, "the service takes a --%s of up to %lld", parameter->name,
                parameter->most_served);
}

const Method *method_of_service(const char *name, const json_t *parameters, Venue *venue,
                                Error *error)
{
    const Method *method =
        named(METHODS, name) ? named(METHODS, name) : named(SERVICE_METHODS, name);
    *venue = method ? method_venue(method, parameters) : VENUE_CALLER;
    *venue = method && *venue == VENUE_CALLER && method->is_served ? VENUE_DESK : *venue;
    if (!method || *venue == VENUE_CALLER) {
        error_record(error, ERROR_INPUT, "the service has no method \"%s\"",
                     text_excerpt(name, strlen(name)).text);
        return NULL;
    }
    for (const Parameter *const *each = method->parameters; *each; each++)
        if (!check_served(*each, json_object_get(parameters, (*each)->name), *venue, error))
            return NULL;
    return method_check(method, parameters, error) ? method : NULL;
}

bool method_call(const Method *method, Host *host, const json_t *parameters, json_t **result,
                 Error *error)
{
    *result = NULL;
    return method_check(method, parameters, error) &&
           method->handler(host, parameters, result, error);
}

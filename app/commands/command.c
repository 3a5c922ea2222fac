// Checks a request against its command's parameters, and calls the handler.
#include "app/commands/command.h"

#include "common/base/io/text.h"

#include <string.h>
#include <strings.h>

CommandThread command_thread(const Command *command, const json_t *parameters)
{
    if (command->only_with && !json_is_true(json_object_get(parameters, command->only_with)))
        return THREAD_CALLER;
    return command->thread;
}

const Parameter *command_parameter(const Command *command, const char *name)
{
    const Parameter *const *parameter = command->parameters;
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

bool command_check(const Command *command, const json_t *parameters, Error *error)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)parameters, name, value) {
        const Parameter *parameter = command_parameter(command, name);
        if (!parameter)
            return FAIL(error, ERROR_INPUT, "%s has no option --%s", command->name,
                        text_excerpt(name, strlen(name)).text);
        if (!check_value(parameter, value, error))
            return false;
    }
    return true;
}

bool command_call(const Command *command, App *app, const json_t *parameters, json_t **result,
                  Error *error)
{
    *result = NULL;
    if (!command_check(command, parameters, error))
        return false;
    return command->handler(app, parameters, result, error);
}

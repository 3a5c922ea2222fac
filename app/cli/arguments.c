// Reads words into a command and its parameters. Options are never abbreviated, so that adding one
// cannot break a script.
#include "app/cli/arguments.h"

#include "app/cli/commands.h"
#include "app/commands/command.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/puzzle/text/state.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Takes an option that every command has. Returns false if the word is none of them.
static bool take_switch(const char *word, Arguments *arguments)
{
    if (strcmp(word, "--json") == 0)
        arguments->json = true;
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        arguments->help = true;
    else if (strcmp(word, "--version") == 0)
        arguments->version = true;
    else
        return false;
    return true;
}

// A command's name may be two words, of which the first will do for --help. Steps past it.
static bool take_command(char ***word, Arguments *arguments, Error *error)
{
    const char *first = *(*word)++;
    char names[128] = "";
    for (size_t i = 0; cli_command_at(i); i++) {
        const Command *command = cli_command_at(i);
        const char *name = command->name;
        const size_t length = strcspn(name, " ");
        if (length != strlen(first) || strncmp(name, first, length) != 0)
            continue;
        if (!name[length] || (**word && strcmp(**word, name + length + 1) == 0)) {
            *word += name[length] != '\0';
            arguments->command = command;
            return true;
        }
        text_append(names, sizeof names, "%s\"%s\"", *names ? " or " : "", name);
        arguments->command = arguments->command ? arguments->command : command;
    }
    if (!*names)
        return FAIL(error, ERROR_INPUT, "there is no command \"%s\"; see fourfold --help",
                    text_quote(first).text);
    return arguments->help || (**word && take_switch(**word, arguments) && arguments->help) ||
           FAIL(error, ERROR_INPUT, "the command is %s", names);
}

// What is no number stays text, for command_check to refuse. Paths need not be UTF-8.
static json_t *value_of(const Parameter *parameter, const char *text)
{
    char *end = NULL;
    errno = 0;
    const long long number = strtoll(text, &end, 10);
    const bool is_number = parameter->type == PARAMETER_INTEGER && end != text && !*end && !errno;
    return is_number ? json_integer(number) : json_string_nocheck(text);
}

static bool set_value(Arguments *arguments, const Parameter *parameter, json_t *value, Error *error)
{
    return json_object_set_new(arguments->parameters, parameter->name, value) == 0 ||
           FAIL(error, ERROR_FAILED, "out of memory");
}

static bool take_option(char ***word, Arguments *arguments, Error *error)
{
    const char *option = *(*word)++;
    const size_t length = strcspn(option, "=");
    const TextExcerpt name = text_excerpt(option + 2, length - 2);
    const Parameter *parameter = command_parameter(arguments->command, name.text);
    if (!parameter)
        return FAIL(error, ERROR_INPUT, "%s has no option --%s; see fourfold %s --help",
                    arguments->command->name, name.text, arguments->command->name);
    if (json_object_get(arguments->parameters, parameter->name))
        return FAIL(error, ERROR_INPUT, "--%s is given twice", parameter->name);
    if (option[length])
        return set_value(arguments, parameter, value_of(parameter, option + length + 1), error);
    if (parameter->type == PARAMETER_FLAG)
        return set_value(arguments, parameter, json_true(), error);
    if (!**word || strncmp(**word, "--", 2) == 0)
        return FAIL(error, ERROR_INPUT, "--%s needs a value: %s", parameter->name,
                    parameter->value);
    return set_value(arguments, parameter, value_of(parameter, *(*word)++), error);
}

// A state typed without quotes arrives as many words.
static bool take_operand(const char *word, Arguments *arguments, Error *error)
{
    const Parameter *operand = arguments->command->parameters[0];
    const char *name = operand && operand->is_operand ? operand->name : "";
    const bool is_state = strcmp(name, "state") == 0;
    const char *earlier = json_string_value(json_object_get(arguments->parameters, name));
    if (!operand || !operand->is_operand || (earlier && !is_state && !operand->has_spaces))
        return FAIL(error, ERROR_INPUT, "unexpected \"%s\"; put a value with spaces in quotes",
                    text_quote(word).text);
    char *text = NULL;
    if (is_state && !earlier && strcmp(word, "-") == 0 && !arguments->help) {
        if (!(text = file_read_text(word, STATE_BYTES_MAX, error)))
            return false;
    } else if (earlier && strlen(earlier) > STATE_BYTES_MAX) {
        return true; // it is past the limit already
    } else if (asprintf(&text, "%s%s%s", earlier ? earlier : "", earlier ? " " : "", word) < 0) {
        return FAIL(error, ERROR_FAILED, "out of memory");
    }
    const bool ok = set_value(arguments, operand, json_string_nocheck(text), error);
    free(text);
    return ok;
}

// A state may begin with two dashes too, but is longer than any option.
static bool is_option(const char *word)
{
    const size_t length = strcspn(word, "=");
    return strncmp(word, "--", 2) == 0 && length > 2 && length < 32;
}

bool arguments_parse(char **words, Arguments *arguments, Error *error)
{
    *arguments = (Arguments){.parameters = json_object()};
    bool ok = true;
    bool operands_only = false;
    for (char **word = words; ok && *word;) {
        if (!operands_only && take_switch(*word, arguments)) {
            word++;
        } else if (!arguments->command && strcmp(*word, "help") == 0) {
            arguments->help = true;
            word++;
        } else if (!arguments->command) {
            ok = take_command(&word, arguments, error);
        } else if (!operands_only && strcmp(*word, "--") == 0) {
            operands_only = true;
            word++;
        } else {
            ok = !operands_only && is_option(*word) ? take_option(&word, arguments, error)
                                                    : take_operand(*word++, arguments, error);
        }
    }
    return ok;
}

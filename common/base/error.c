// Formats errors and their remedies.
#include "common/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_record(Error *error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    *error->remedy.advice = *error->remedy.command = '\0';
    memset(error->stickers, 0, sizeof error->stickers);
}

void error_add_context(Error *error, const char *format, ...)
{
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    // Half the room at most, so that a long path cannot push the cause out.
    vsnprintf(error->message, sizeof error->message / 2, format, arguments);
    va_end(arguments);
    error_append(error, ": %s", cause.message);
}

void error_append(Error *error, const char *format, ...)
{
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void error_advise(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->remedy.advice, sizeof error->remedy.advice, format, arguments);
    va_end(arguments);
}

void error_suggest(Error *error, const char *advice, const char *format, ...)
{
    error_advise(error, "%s", advice);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->remedy.command, sizeof error->remedy.command, format, arguments);
    va_end(arguments);
}

// Returns what stands between a remedy's advice and its command.
static const char *conjunction(const Remedy *remedy)
{
    if (!*remedy->advice || !*remedy->command)
        return "";
    if (remedy->advice[strlen(remedy->advice) - 1] == ',')
        return " ";
    return strstr(remedy->advice, " and ") ? ", and " : " and ";
}

ErrorText error_remedy_text(const Error *error)
{
    const Remedy *remedy = &error->remedy;
    const char *verb = *remedy->command == '-' ? "give " : "run fourfold ";
    ErrorText words;
    snprintf(words.text, sizeof words.text, "%s%s%s%s", remedy->advice, conjunction(remedy),
             *remedy->command ? verb : "", remedy->command);
    return words;
}

ErrorText error_text(const Error *error)
{
    const ErrorText remedy = error_remedy_text(error);
    ErrorText words;
    snprintf(words.text, sizeof words.text, "%s%s%.500s", error->message, *remedy.text ? "; " : "",
             remedy.text);
    return words;
}

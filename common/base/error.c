// Formats error messages.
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

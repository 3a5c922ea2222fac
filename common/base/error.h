// A failure, with a message that a person can act on.
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_INPUT, // unreadable, or past a limit
    ERROR_IMPOSSIBLE, // well formed, but no real cube looks like that
    ERROR_FAILED, // the input was fine; the work could not be done
    ERROR_BUSY, // it could be done later
    ERROR_CANCELLED, // the work was no longer wanted
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

void error_record(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Puts "CONTEXT: " before the message.
void error_add_context(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Both are false, so that a function can end with `return FAIL(...)`.
#define FAIL(error, kind, ...) (error_record(error, kind, __VA_ARGS__), false)
#define FAIL_IN(error, ...) (error_add_context(error, __VA_ARGS__), false)

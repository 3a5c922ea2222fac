// A failure, with a message that a person can act on. Throughout the program, a function that takes
// an `Error *` returns false or NULL when it fails, and then has filled in the error.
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

// Sets the error's kind and its message, as printf would format it.
void error_record(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Puts "CONTEXT: " before the error's message.
void error_add_context(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Adds to the end of the error's message. What does not fit is cut off.
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Records an error and is false, so that a function can end with `return FAIL(...)`.
#define FAIL(error, kind, ...) (error_record(error, kind, __VA_ARGS__), false)
// Adds context to an error and is false.
#define FAIL_IN(error, ...) (error_add_context(error, __VA_ARGS__), false)

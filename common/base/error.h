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

// What to do about an error. Each adapter offers it in its own way: as words to type, or a button.
typedef struct {
    // What a person does, in words that name no command and no option: "take the cube out". Advice
    // that ends in a comma leads into the command: "to move anyway,".
    char advice[256];
    // A command as it is typed after "fourfold": "home --empty". Or an option for the command that
    // failed, with any choices: "--force", "--lowercase wide|slice|face".
    char command[192];
} Remedy;

enum { ERROR_STICKERS_MAX = 96 };

typedef struct {
    ErrorKind kind;
    char message[1024]; // the cause
    Remedy remedy; // either part may be empty
    bool stickers[ERROR_STICKERS_MAX]; // which stickers of a state are at fault
} Error;

typedef struct {
    char text[1536];
} ErrorText;

// Sets the error's kind and its message, as printf would format it. It has no remedy and no
// stickers until they are added.
void error_record(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Puts "CONTEXT: " before the error's message.
void error_add_context(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Adds to the end of the error's message. What does not fit is cut off.
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Sets the advice of the error's remedy, as printf would format it.
void error_advise(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Sets the error's remedy: the advice, which may be "", and the command as printf would format it.
void error_suggest(Error *error, const char *advice, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Returns the remedy in a terminal's words, such as "take the cube out and run fourfold home", or
// "" if there is none.
ErrorText error_remedy_text(const Error *error);
// Returns the message and then the remedy, in a terminal's words.
ErrorText error_text(const Error *error);

// Records an error and is false, so that a function can end with `return FAIL(...)`.
#define FAIL(error, kind, ...) (error_record(error, kind, __VA_ARGS__), false)
// Adds context to an error and is false.
#define FAIL_IN(error, ...) (error_add_context(error, __VA_ARGS__), false)
// Adds advice to an error and is false.
#define FAIL_ADVISING(error, ...) (error_advise(error, __VA_ARGS__), false)
// Adds advice and a command to an error and is false.
#define FAIL_SUGGESTING(error, advice, ...) (error_suggest(error, advice, __VA_ARGS__), false)
// Copies another error, with its remedy and its stickers, and is false.
#define FAIL_AS(error, other) (*(error) = *(other), false)

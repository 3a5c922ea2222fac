// Questions on the terminal, whose answers are read as people type them. Each is asked until its
// answer is good. Enter alone gives the usual answer, and "back" returns to the question before.
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum { REPLY_BYTES = 160, REPLIES_MAX = 64 };

// Starts zeroed. To go back, the questions are asked again from the start, and the replies that
// were kept answer them silently.
typedef struct {
    char replies[REPLIES_MAX][REPLY_BYTES];
    int count, used;
    bool goes_back; // the last question failed because the person wants the one before
    Error *error;
} Interview;

// Takes a reply into `context`. Returns false, and says why, if it is no good.
typedef bool ReplyReader(void *context, const char *reply, Error *why);

// One of the answers to a question.
typedef struct {
    const char *words; // its name, and then other words for it, with | between them
    const char *meaning;
} AskChoice;

// Asks until `read` takes the reply. `usual` may be NULL if there is no usual answer. Fails if the
// input ends, or the person goes back.
bool ask_text(Interview *interview, const char *question, const char *usual, ReplyReader *read,
              void *context);
// Asks as ask_text does, but keeps the reply's brackets and full stops.
bool ask_exact_text(Interview *interview, const char *question, const char *usual,
                    ReplyReader *read, void *context);
// Asks for one of the choices, and sets `chosen` to its index. It comes in as the usual one. Fails
// as ask_text does.
bool ask_choice(Interview *interview, const char *question, const AskChoice *choices, size_t count,
                int *chosen);
// Asks for yes or no. `answer` comes in as the usual one. Fails as ask_text does.
bool ask_yes_or_no(Interview *interview, const char *question, bool *answer);
// Asks for a whole number, with or without its unit. `number` comes in as the usual one. Fails as
// ask_text does.
bool ask_number(Interview *interview, const char *question, int least, int most, int *number);
// Prints a line that explains the next question, unless that has been answered already.
void ask_explain(const Interview *interview, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

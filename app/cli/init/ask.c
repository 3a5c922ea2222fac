// Reads replies from standard input, and matches them with choices and numbers.
#include "app/cli/init/ask.h"

#include "common/base/io/spelling.h"
#include "common/base/io/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// Input that is not from a person could be wrong for ever.
enum { TRIES_MAX = 20 };

static bool is_replaying(const Interview *interview)
{
    return interview->used < interview->count;
}

void ask_explain(const Interview *interview, const char *format, ...)
{
    if (is_replaying(interview))
        return;
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
}

// Copies the first of the words, which have | between them. Returns the rest, or NULL at the end.
static const char *take_word(const char *words, char word[REPLY_BYTES])
{
    const int length = (int)strcspn(words, "|");
    snprintf(word, REPLY_BYTES, "%.*s", length, words);
    return words[length] ? words + length + 1 : NULL;
}

// Drops the quotes and brackets around a reply, and a full stop after it.
static void tidy(const char *line, char reply[REPLY_BYTES])
{
    line += strspn(line, " \t\"'[`");
    size_t length = strlen(line);
    while (length && strchr(" \t\r\n\"']`.", line[length - 1]))
        length--;
    snprintf(reply, REPLY_BYTES, "%.*s", (int)length, line);
}

// Drops only the spaces around a reply, and a pair of quotes.
static void trim(const char *line, char reply[REPLY_BYTES])
{
    line += strspn(line, " \t");
    int length = (int)strlen(line);
    while (length && strchr(" \t\r\n", line[length - 1]))
        length--;
    const bool is_quoted = length > 1 && strchr("\"'`", *line) && line[length - 1] == *line;
    snprintf(reply, REPLY_BYTES, "%.*s", length - 2 * is_quoted, line + is_quoted);
}

static bool read_line(char reply[REPLY_BYTES], bool keeps_marks, Error *error)
{
    char line[REPLY_BYTES];
    if (!fgets(line, sizeof line, stdin)) {
        fputc('\n', stderr);
        return FAIL(error, ERROR_INPUT, "the input ended before the last question");
    }
    if (!strchr(line, '\n') && !feof(stdin))
        return FAIL(error, ERROR_INPUT, "an answer must be text of up to %d bytes",
                    REPLY_BYTES - 2);
    char *normal = text_normalise(line, error);
    if (!normal)
        return false;
    if (keeps_marks)
        trim(normal, reply);
    else
        tidy(normal, reply);
    free(normal);
    if (!isatty(STDIN_FILENO))
        fprintf(stderr, "%s\n", text_quote(reply).text);
    return true;
}

static bool ask(Interview *interview, const char *question, const char *usual, bool keeps_marks,
                ReplyReader *read, void *context)
{
    Error why;
    if (interview->used == REPLIES_MAX)
        return FAIL(interview->error, ERROR_FAILED, "internal fault: too many questions");
    char *reply = interview->replies[interview->used];
    if (is_replaying(interview) && read(context, reply, &why)) {
        interview->used++;
        return true;
    }
    interview->count = interview->used;
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        fprintf(stderr, usual ? "%s [%s] " : "%s ", question, usual);
        if (!read_line(reply, keeps_marks, interview->error))
            return false;
        if (spelling_is_one_of(reply, "back|undo")) {
            interview->count -= interview->count > 0;
            interview->goes_back = true;
            return false;
        }
        if (!*reply && usual)
            snprintf(reply, REPLY_BYTES, "%s", usual);
        if (read(context, reply, &why)) {
            interview->count = ++interview->used;
            return true;
        }
        fprintf(stderr, "That does not work: %s.\n", why.message);
    }
    return FAIL(interview->error, ERROR_INPUT, "%s", why.message);
}

bool ask_text(Interview *interview, const char *question, const char *usual, ReplyReader *read,
              void *context)
{
    return ask(interview, question, usual, false, read, context);
}

bool ask_exact_text(Interview *interview, const char *question, const char *usual,
                    ReplyReader *read, void *context)
{
    return ask(interview, question, usual, true, read, context);
}

typedef struct {
    const AskChoice *choices;
    size_t count;
    bool is_numbered;
    int chosen;
} ChoiceQuestion;

// Returns whether the word stands in the reply, between spaces or other marks.
static bool has_word(const char *reply, const char *word)
{
    for (const char *at = reply; (at = strcasestr(at, word)); at++)
        if ((at == reply || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

// Returns how well a reply fits a choice, from 0 for not at all. A longer word in it counts more.
static int fit_of(const char *reply, const AskChoice *choice)
{
    enum { TYPO = 1, BEGINNING, AMONG_OTHERS, EXACT = AMONG_OTHERS + REPLY_BYTES };
    int best = 0;
    char word[REPLY_BYTES];
    for (const char *words = choice->words; words;) {
        words = take_word(words, word);
        const bool is_text = isalpha((unsigned char)*word);
        int fit = 0;
        if (spelling_is_same(reply, word))
            fit = EXACT;
        else if (strlen(word) > 1 && has_word(reply, word))
            fit = AMONG_OTHERS + (int)strlen(word);
        else if (!is_text && has_word(reply, word))
            fit = AMONG_OTHERS;
        else if (is_text && *reply && strncasecmp(reply, word, strlen(reply)) == 0)
            fit = BEGINNING;
        else if (is_text && strlen(word) > 4 && spelling_distance(reply, word) == 1)
            fit = TYPO;
        best = fit > best ? fit : best;
    }
    return best;
}

static bool read_choice(void *context, const char *reply, Error *why)
{
    ChoiceQuestion *question = context;
    char *end = NULL;
    const long number = strtol(reply, &end, 10);
    question->chosen = (int)number - 1;
    if (question->is_numbered && number >= 1 && (size_t)number <= question->count &&
        (!*end || strcmp(end, ")") == 0))
        return true;
    int best = 0;
    bool is_tied = true;
    for (size_t i = 0; i < question->count; i++) {
        const int fit = fit_of(reply, &question->choices[i]);
        if (fit >= best) {
            is_tied = fit == best;
            question->chosen = (int)i;
            best = fit;
        }
    }
    if (!is_tied)
        return true;
    error_record(why, ERROR_INPUT, "type one of");
    for (size_t i = 0; i < question->count; i++)
        error_append(why, "%s %.*s", i ? "," : "", (int)strcspn(question->choices[i].words, "|"),
                     question->choices[i].words);
    return false;
}

bool ask_choice(Interview *interview, const char *question, const AskChoice *choices, size_t count,
                int *chosen)
{
    // Choices that are numbers themselves get no others.
    ChoiceQuestion own = {choices, count, !isdigit((unsigned char)*choices->words), 0};
    char name[REPLY_BYTES];
    ask_explain(interview, "\n%s", question);
    for (size_t i = 0; i < count; i++) {
        take_word(choices[i].words, name);
        if (own.is_numbered)
            ask_explain(interview, "  %zu  %-11s%s", i + 1, name, choices[i].meaning);
        else
            ask_explain(interview, "  %-14s%s", name, choices[i].meaning);
    }
    take_word(choices[*chosen].words, name);
    if (!ask_text(interview, "Your answer", name, read_choice, &own))
        return false;
    *chosen = own.chosen;
    return true;
}

bool ask_yes_or_no(Interview *interview, const char *question, bool *answer)
{
    static const AskChoice choices[] = {{"no|n|nope|none|false", ""}, {"yes|y|yeah|yep|true", ""}};
    ChoiceQuestion own = {.choices = choices, .count = 2};
    if (!ask_text(interview, question, *answer ? "yes" : "no", read_choice, &own))
        return false;
    *answer = own.chosen;
    return true;
}

typedef struct {
    int least, most, number;
} NumberQuestion;

// A mark between thousands is skipped, and so is a unit, unless it is one of seconds.
static bool read_number(void *context, const char *reply, Error *why)
{
    NumberQuestion *question = context;
    long number = 0;
    const char *at = reply;
    for (; isdigit((unsigned char)*at) && number <= question->most; at++) {
        number = 10 * number + (*at - '0');
        at += at[1] && strchr(",.' ", at[1]) && strspn(at + 2, "0123456789") == 3;
    }
    question->number = (int)number;
    if (at != reply && number >= question->least && number <= question->most &&
        (!*at || spelling_is_one_of(at, "ms|milliseconds|steps|baud|bps")))
        return true;
    return FAIL(why, ERROR_INPUT, "type a whole number from %d to %d", question->least,
                question->most);
}

bool ask_number(Interview *interview, const char *question, int least, int most, int *number)
{
    NumberQuestion own = {least, most, 0};
    char usual[16];
    snprintf(usual, sizeof usual, "%d", *number);
    if (!ask_text(interview, question, usual, read_number, &own))
        return false;
    *number = own.number;
    return true;
}

// Separates pasted moves from the comments, quotes, line numbers and labels around them. Those are
// overwritten with spaces, so that lines keep their numbers in messages.
#include "common/puzzle/text/pasted/pasted.h"

#include "common/base/io/text.h"
#include "common/puzzle/text/notation.h"
#include "common/puzzle/text/pasted/characters.h"
#include "common/puzzle/text/pasted/label.h"
#include "common/puzzle/text/pasted/link.h"

#include <stdlib.h>
#include <strings.h>

// The # of "Scramble #2:" begins no comment.
static bool is_in_label(const char *line, const char *hash)
{
    return digits_at(hash + 1) && line + label_read(line).size > hash;
}

// A line of Markdown's ```, whose marks have become primes.
static bool is_fence(const char *line, const char *at)
{
    return at == line && strncmp(at, "'''", 3) == 0 &&
           strspn(at + 3, "text ") == strcspn(at + 3, "\n");
}

static bool blank_comments(char *text, Error *error)
{
    const char *line = text;
    for (char *at = text; *at; at++) {
        const char *end = at;
        line = *at == '\n' ? at + 1 : line;
        if (strncasecmp(at, "http://", 7) == 0 || strncasecmp(at, "https://", 8) == 0)
            return FAIL(error, ERROR_INPUT,
                        "a link must be given alone, and hold the moves after its \"?\"");
        if ((*at == '#' && !is_in_label(line, at)) || strncmp(at, "//", 2) == 0 ||
            is_fence(line, at)) {
            end += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            end = strstr(at + 2, "*/");
            if (!end)
                return FAIL(error, ERROR_INPUT, "a comment that begins with /* has no */");
            end += 2;
        }
        for (char *inside = at; inside < end; inside++)
            *inside = *inside == '\n' ? '\n' : ' ';
    }
    return true;
}

// A number at the start of a line with no mark after it could be a mistyped move, so it passes
// only before a tab or as part of the count 1, 2, 3.
static void blank_line_numbers(char *text)
{
    long expected = 1;
    bool line_start = true;
    int depth = 0;
    for (char *at = text; *at; at++) {
        const size_t digits = digits_at(at);
        if (digits && depth == 0 && (at == text || is_among(at[-1], SPACES))) {
            const long number = digits < 9 ? strtol(at, NULL, 10) : 0;
            const bool marked = is_among(at[digits], ".):");
            const bool counted = at[digits] == '\t' || (at[digits] == ' ' && number == expected);
            if (marked || (line_start && counted)) {
                memset(at, ' ', digits + marked);
                expected = number + 1;
            }
        }
        depth += is_among(*at, "([") - is_among(*at, ")]");
        line_start = *at == '\n' || (line_start && is_among(*at, SPACES));
    }
}

static void blank_outer_quotes(char *text)
{
    char *first = text + strspn(text, SPACES);
    char *last = is_among(*first, "\"'") ? strrchr(first + 1, *first) : NULL;
    if (last && last[1 + strspn(last + 1, SPACES)] == '\0')
        *first = *last = ' ';
}

// Steps, such as "Cross:" and "OLL:", follow each other. A scramble and its solution, or two
// scrambles, do not.
static bool blank_labels(PastedMoves *pasted, Error *error)
{
    bool has_moves = false;
    bool began_whole = false; // the moves so far came after a label such as "Scramble:"
    for (char *line = pasted->moves; *line; line += strspn(line, "\n")) {
        const Label label = label_read(line);
        const TextExcerpt typed = text_excerpt(line, label.size);
        if (label.is_other_puzzle ||
            (label.puzzle && pasted->puzzle && label.puzzle != pasted->puzzle))
            return FAIL(error, ERROR_INPUT, "\"%s\" names another puzzle", typed.text);
        if (label.size && has_moves && (began_whole || label.is_whole))
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" begins a second sequence of moves; give only the one that you mean",
                        typed.text);
        began_whole = label.size ? label.is_whole : began_whole;
        pasted->puzzle = label.puzzle ? label.puzzle : pasted->puzzle;
        memset(line, ' ', label.size);
        const size_t length = strcspn(line, "\n");
        has_moves |= strspn(line, SPACES) < length;
        line += length;
    }
    return true;
}

static bool blank_all_but_moves(PastedMoves *pasted, Error *error)
{
    pasted->is_link = link_is_alone(pasted->moves);
    if (pasted->is_link && !link_take_moves(pasted->moves, &pasted->puzzle, error))
        return false;
    if (!blank_comments(pasted->moves, error))
        return false;
    blank_outer_quotes(pasted->moves);
    if (!blank_labels(pasted, error))
        return false;
    blank_outer_quotes(pasted->moves);
    blank_line_numbers(pasted->moves);
    return true;
}

bool pasted_read(const char *text, PastedMoves *pasted, Error *error)
{
    if (strlen(text) > NOTATION_BYTES_MAX)
        return FAIL(error, ERROR_INPUT, "the moves are too long: the limit is %d bytes",
                    NOTATION_BYTES_MAX);
    *pasted = (PastedMoves){.moves = text_normalise(text, error)};
    if (pasted->moves && blank_all_but_moves(pasted, error))
        return true;
    free(pasted->moves);
    return false;
}

// Reads a solver's count of its moves, and checks it against them.
#include "common/puzzle/text/pasted/move_count.h"

#include "common/puzzle/text/pasted/characters.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { DIGITS_MAX = 5, SHORTEST_WORD = 3 };

// The length of the metric's name that the text begins with, or 0.
static size_t metric_at(const char *text)
{
    static const char *const metrics[] = {
        "f",   "h",   "q",    "s",     "m",    "htm",   "ftm",  "qtm",   "stm",   "etm",
        "atm", "btm", "obtm", "axial", "move", "moves", "turn", "turns", "steps", NULL};
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    for (const char *const *metric = metrics; *metric; metric++)
        if (strlen(*metric) == length && strncasecmp(text, *metric, length) == 0)
            return length;
    return 0;
}

// Steps past a number, its metric and the star of an optimal solution. Returns the metric's length.
static size_t read_one(const char **at, MoveCount *count)
{
    count->numbers[count->count++] = (int)strtol(*at, NULL, 10);
    *at += digits_at(*at);
    *at += strspn(*at, " ");
    const size_t metric = metric_at(*at);
    *at += metric;
    *at += **at == '*';
    return metric;
}

static bool is_number(const char *text)
{
    return digits_at(text) && digits_at(text) <= DIGITS_MAX;
}

static bool is_line_end(const char *text)
{
    return strspn(text, " \t.") == strcspn(text, "\n");
}

bool move_count_read(const char *text, int size, MoveCount *count)
{
    *count = (MoveCount){0};
    const char *at = text;
    if (is_number(at)) {
        const bool has_word = read_one(&at, count) >= SHORTEST_WORD;
        count->size = (size_t)(at - text);
        // On a 3x3x3, a wide move needs no number.
        count->could_be_a_move =
            size == 3 && text[digits_at(text)] == 'f' && !has_word && is_line_end(at);
        return has_word || count->could_be_a_move;
    }
    if (!is_among(*at, "(["))
        return false;
    at += 1 + strspn(at + 1, " ");
    for (; count->count < MOVE_COUNT_NUMBERS_MAX && is_number(at); at += strspn(at, " ,/"))
        read_one(&at, count);
    if (!count->count || *at != (*text == '(' ? ')' : ']'))
        return false;
    count->size = (size_t)(++at - text);
    count->could_be_a_move = memchr(text, 'F', count->size) && !memchr(text, '*', count->size) &&
                             !memchr(text, 'T', count->size) && count->numbers[0] <= SIZE_LARGEST;
    // Moves in brackets may be repeated or inverted, but a count may not.
    return !is_among(at[*at == 'x'], "'i*^0123456789");
}

bool move_count_fits(int number, const Turn *turns, int count, int size)
{
    int slices = 0;
    int quarters = 0;
    int slice_quarters = 0;
    int axial = 0;
    for (int i = 0; i < count; i++) {
        const int blocks = moves_length(&turns[i], 1, size);
        const int amount = turns[i].quarters == 2 ? 2 : 1;
        slices += blocks > 0;
        quarters += blocks * amount;
        slice_quarters += blocks ? amount : 0;
        axial += blocks && (i == 0 || face_axis(turns[i].face) != face_axis(turns[i - 1].face));
    }
    return number == count || number == moves_length(turns, count, size) || number == slices ||
           number == quarters || number == slice_quarters || number == axial;
}

// Tells a label from moves, and finds the puzzle that it names.
#include "common/puzzle/text/pasted/label.h"

#include "common/base/io/text.h"
#include "common/puzzle/text/pasted/characters.h"

#include <strings.h>

#define WORD_GAPS " \t,.()#\""

enum { LABEL_BYTES_MAX = 80 };

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

// Such as 3x3 or 5x5x5.
static bool is_dimensions(const char *word)
{
    const size_t digits = digits_at(word);
    return digits && is_among(word[digits], "xX*") && digits_at(word + digits + 1);
}

static bool could_be_moves(const char *word)
{
    // The names of these steps are spelt with the letters of moves.
    static const char *const labels[] = {"F2L", "F2B", "LSE", "L2E", "L4E", "ELL", NULL};
    return !word[strspn(word, "URFDLBurfdlbMESxyzXYZwWi'-0123456789")] &&
           word[strspn(word, "-0123456789")] && !is_dimensions(word) && !is_one_of(word, labels);
}

// A bare 2, 3 or 4 is more likely a count than a puzzle, but 333 is the usual name of the event.
static void note_puzzle(char *word, Label *label)
{
    static const char *const events[] = {"222", "333", "444", "domino", NULL};
    static const char *const others[] = {"555",      "666",      "777",   "pyraminx",
                                         "megaminx", "square-1", "skewb", NULL};
    for (char *times = word; (times = strchr(times, '*'));)
        *times = 'x';
    if (!is_dimensions(word) && !is_one_of(word, events) && !is_one_of(word, others))
        return;
    label->puzzle = puzzle_from_name(word);
    label->is_other_puzzle |= !label->puzzle;
    label->is_whole = true;
}

Label label_read(const char *line)
{
    static const char *const wholes[] = {"scramble", "setup", "solution", "inverse", NULL};
    const size_t length = strcspn(line, ":\n[]/");
    if (line[length] != ':' || length >= LABEL_BYTES_MAX || line[strspn(line, " \t")] == '#')
        return (Label){0};
    char words[LABEL_BYTES_MAX] = "";
    text_append(words, sizeof words, "%.*s", (int)length, line);
    Label label = {0};
    bool after_moves = true; // so that a label cannot begin with a move
    char *rest = NULL;
    for (char *word = strtok_r(words, WORD_GAPS, &rest); word;
         word = strtok_r(NULL, WORD_GAPS, &rest)) {
        const bool is_number = !word[digits_at(word)];
        const bool is_moves = could_be_moves(word);
        if (is_moves && after_moves)
            return (Label){0};
        after_moves = is_number ? after_moves : is_moves;
        note_puzzle(word, &label);
        label.is_whole |= is_one_of(word, wholes);
        label.size = !is_number || label.is_whole ? length + 1 : label.size;
    }
    return label;
}

// Prints moves.
#include "common/puzzle/text/notation.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <string.h>

enum { TURN_TEXT_MAX = sizeof " 2-3Rw'" };

static void append_turn(char *text, Turn turn, int size)
{
    static const char *const amounts[] = {"", "", "2", "'"};
    if (turn.first == 1 && turn.last == size) {
        text_append(text, TURN_TEXT_MAX, "%c%s", "xyz"[face_axis(turn.face)],
                    amounts[(turn.quarters * face_side(turn.face)) & 3]);
        return;
    }
    const bool wide = turn.last > turn.first;
    if (wide && turn.first > 1)
        text_append(text, TURN_TEXT_MAX, "%d-", turn.first);
    if (turn.first > 1 || turn.last > 2)
        text_append(text, TURN_TEXT_MAX, "%d", turn.last);
    text_append(text, TURN_TEXT_MAX, "%c%s%s", FACE_LETTERS[turn.face], wide ? "w" : "",
                amounts[turn.quarters]);
}

char *notation_format(const Turn *turns, int count, int size, Error *error)
{
    char *text = memory_new((size_t)count + 1, TURN_TEXT_MAX, error);
    char *end = text;
    for (int i = 0; text && i < count; i++) {
        if (i > 0)
            *end++ = ' ';
        append_turn(end, turns[i], size);
        end += strlen(end);
    }
    return text;
}

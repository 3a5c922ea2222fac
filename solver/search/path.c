// Paths: comparing them, and turning them into the turns of a solution.
#include "solver/search/path.h"

#include <string.h>

bool path_begins_with(const MovePath *path, const MovePath *prefix)
{
    return path->length >= prefix->length &&
           memcmp(path->moves, prefix->moves, (size_t)prefix->length) == 0;
}

int path_last_move(const MovePath *path, int axis_rotation)
{
    if (path->length == 0)
        return MOVE_NONE;
    return (path->moves[path->length - 1] + MOVE_COUNT - 9 * axis_rotation) % MOVE_COUNT;
}

// Returns the index of the turn that `next` can be merged into, or -1. Turns about one axis
// commute, so it looks back past those.
static int find_same_layers(const Turn *turns, int fixed, int count, Turn next)
{
    for (int i = count - 1; i >= fixed && face_axis(turns[i].face) == face_axis(next.face); i--)
        if (turns[i].face == next.face && turns[i].last == next.last)
            return i;
    return -1;
}

int path_to_turns(const MovePath *path, int fixed, Turn turns[SOLUTION_MAX])
{
    int count = 0;
    for (int i = 0; i < path->length; i++) {
        const Turn next = move_to_turn(path->moves[i]);
        const int same = find_same_layers(turns, fixed, count, next);
        if (same < 0) {
            turns[count++] = next;
            continue;
        }
        Turn *merged = &turns[same];
        merged->quarters = (merged->quarters + next.quarters) & 3;
        if (merged->quarters == 0) {
            count--;
            memmove(merged, merged + 1, (size_t)(count - same) * sizeof *merged);
        }
    }
    return count;
}

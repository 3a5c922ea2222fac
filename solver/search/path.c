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

int path_to_turns(const MovePath *path, int fixed, Turn turns[SOLUTION_MAX])
{
    int count = 0;
    for (int i = 0; i < path->length; i++)
        count = moves_append(turns, fixed, count, move_to_turn(path->moves[i]));
    return count;
}

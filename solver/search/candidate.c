// The paths and the keys of candidates.
#include "solver/search/candidate.h"

#include <string.h>
#include <xxhash.h>

MovePath candidate_extend_path(const SearchCandidate *candidate, const uint8_t *moves, int count)
{
    MovePath path = candidate->prefix;
    for (int i = 0; i < count; i++) {
        const int move = candidate->inverted ? move_inverse(moves[count - 1 - i]) : moves[i];
        path.moves[path.length++] = (uint8_t)((move + 9 * candidate->axis_rotation) % MOVE_COUNT);
    }
    return path;
}

bool candidate_complete_path(const SearchCandidate *candidate, const MovePath *moves,
                             MovePath *solution)
{
    const int count = moves->length + candidate->premove_count;
    if (candidate->prefix.length + count > SOLUTION_MAX)
        return false;
    MovePath all = *moves;
    memcpy(all.moves + all.length, candidate->premoves, candidate->premove_count);
    *solution = candidate_extend_path(candidate, all.moves, count);
    return true;
}

uint64_t candidate_key(const Cube *cube, StageKind stage, int variant)
{
    return XXH3_64bits_withSeed(cube->colour, sizeof cube->colour,
                                (uint64_t)variant * STAGE_COUNT + stage);
}

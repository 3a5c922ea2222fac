// The paths and the keys of candidates.
#include "solver/search/candidate.h"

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

uint64_t candidate_key(const Cube *cube, StageKind stage, int variant)
{
    return XXH3_64bits_withSeed(cube->colour, sizeof cube->colour,
                                (uint64_t)variant * STAGE_COUNT + stage);
}

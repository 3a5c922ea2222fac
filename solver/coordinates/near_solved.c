// A hash table of every cube within three moves of solved.
#include "solver/coordinates/near_solved.h"

#include <string.h>
#include <xxhash.h>

typedef struct {
    const NearTable *table;
    NearEntry *filling; // NULL when looking for a solution
    int length;
    uint8_t moves[NEAR_MOVES];
} Sweep;

static Cube shuffled(const Cube *cube, const uint8_t source[STICKERS_MAX])
{
    Cube after = *cube;
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        after.colour[sticker] = cube->colour[source[sticker]];
    return after;
}

Cube near_cube_after(const NearTable *table, const Cube *cube, const uint8_t *moves, int count)
{
    Cube after = *cube;
    for (int i = 0; i < count; i++)
        after = shuffled(&after, table->sticker_source[moves[i]]);
    return after;
}

Cube near_cube_seen(const NearTable *table, const Cube *cube, int thirds)
{
    return shuffled(cube, table->view_source[thirds]);
}

static bool visit(Sweep *sweep, Cube cube)
{
    cube_canonicalise_colours(&cube);
    const uint64_t key = XXH3_64bits(cube.colour, sizeof cube.colour) | UINT64_C(1) << 63;
    const NearEntry *entries = sweep->table->entries;
    size_t bucket = key % NEAR_BUCKETS;
    while (entries[bucket].key && entries[bucket].key != key)
        bucket = (bucket + 1) % NEAR_BUCKETS;
    if (sweep->filling && !entries[bucket].key) {
        sweep->filling[bucket].key = key;
        sweep->filling[bucket].length = (uint8_t)sweep->length;
        memcpy(sweep->filling[bucket].moves, sweep->moves, (size_t)sweep->length);
    }
    if (sweep->filling || !entries[bucket].key)
        return false;
    for (int i = entries[bucket].length - 1; i >= 0; i--)
        sweep->moves[sweep->length++] = (uint8_t)move_inverse(entries[bucket].moves[i]);
    return true;
}

static bool sweep_from(Sweep *sweep, const Cube *cube, int ply)
{
    if (ply == sweep->length)
        return visit(sweep, *cube);
    MoveMask moves = moves_after(ply ? sweep->moves[ply - 1] : MOVE_NONE);
    for (; moves; moves &= moves - 1) {
        sweep->moves[ply] = (uint8_t)__builtin_ctz(moves);
        const Cube next = near_cube_after(sweep->table, cube, &sweep->moves[ply], 1);
        if (sweep_from(sweep, &next, ply + 1))
            return true;
    }
    return false;
}

bool near_table_build(void *memory, const Progress *progress, Error *error)
{
    (void)progress;
    (void)error;
    NearTable *table = memory;
    for (int move = 0; move < MOVE_COUNT; move++)
        for (uint8_t sticker = 0; sticker < STICKERS_MAX; sticker++)
            table->sticker_source[move][turn_move_sticker(move_turn(move), 4, sticker)] = sticker;
    for (int thirds = 0; thirds < AXIS_COUNT; thirds++)
        for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
            table->view_source[thirds][sticker] =
                (uint8_t)symmetry_move_sticker(axis_cycle(thirds), 4, sticker);
    const Cube solved = cube_solved(4);
    for (int length = 0; length <= NEAR_HALF; length++)
        sweep_from(&(Sweep){table, table->entries, length, {0}}, &solved, 0);
    return true;
}

int near_solve(const NearTable *table, const Cube *cube, uint8_t moves[NEAR_MOVES])
{
    // The first hit is a shortest: a shorter solution would have met the table a move sooner.
    for (int length = 0; length <= NEAR_HALF; length++) {
        Sweep sweep = {table, NULL, length, {0}};
        if (sweep_from(&sweep, cube, 0)) {
            memcpy(moves, sweep.moves, (size_t)sweep.length);
            return sweep.length;
        }
    }
    return -1;
}

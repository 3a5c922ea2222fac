// The hash table of every cube within three moves of solved, and the search that meets it.
#include "solver/tables/near_solved.h"

#include <string.h>
#include <xxhash.h>

// A listing of all sequences of one length, to fill the table or to find a solution.
typedef struct {
    const NearTable *table;
    NearEntry *filling; // NULL when looking for a solution
    int length;
    uint8_t moves[NEAR_MOVES];
} NearEnumeration;

static Cube permuted(const Cube *cube, const uint8_t source[STICKERS_MAX])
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
        after = permuted(&after, table->sticker_source[moves[i]]);
    return after;
}

Cube near_cube_rotated(const NearTable *table, const Cube *cube, int axis_rotation)
{
    return permuted(cube, table->view_source[axis_rotation]);
}

// Inserts the cube if the table is being filled. Otherwise returns whether the table has the cube,
// and if so appends the moves that solve it.
static bool visit(NearEnumeration *enumeration, Cube cube)
{
    cube_canonicalise_colours(&cube);
    const uint64_t key = XXH3_64bits(cube.colour, sizeof cube.colour) | UINT64_C(1) << 63;
    const NearEntry *entries = enumeration->table->entries;
    size_t bucket = key % NEAR_BUCKETS;
    while (entries[bucket].key && entries[bucket].key != key)
        bucket = (bucket + 1) % NEAR_BUCKETS;
    if (enumeration->filling && !entries[bucket].key) {
        enumeration->filling[bucket].key = key;
        enumeration->filling[bucket].length = (uint8_t)enumeration->length;
        memcpy(enumeration->filling[bucket].moves, enumeration->moves, (size_t)enumeration->length);
    }
    if (enumeration->filling || !entries[bucket].key)
        return false;
    for (int i = entries[bucket].length - 1; i >= 0; i--)
        enumeration->moves[enumeration->length++] = (uint8_t)move_inverse(entries[bucket].moves[i]);
    return true;
}

static bool enumerate_from(NearEnumeration *enumeration, const Cube *cube, int ply)
{
    if (ply == enumeration->length)
        return visit(enumeration, *cube);
    MoveMask moves = moves_after(ply ? enumeration->moves[ply - 1] : MOVE_NONE);
    for (; moves; moves &= moves - 1) {
        enumeration->moves[ply] = (uint8_t)__builtin_ctz(moves);
        const Cube next = near_cube_after(enumeration->table, cube, &enumeration->moves[ply], 1);
        if (enumerate_from(enumeration, &next, ply + 1))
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
            table->sticker_source[move][turn_move_sticker(move_to_turn(move), 4, sticker)] =
                sticker;
    for (int axis_rotation = 0; axis_rotation < AXIS_COUNT; axis_rotation++)
        for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
            table->view_source[axis_rotation][sticker] =
                (uint8_t)symmetry_move_sticker(axis_cycle(axis_rotation), 4, sticker);
    const Cube solved = cube_solved(4);
    for (int length = 0; length <= NEAR_HALF; length++)
        enumerate_from(
            &(NearEnumeration){.table = table, .filling = table->entries, .length = length},
            &solved, 0);
    return true;
}

int near_solve(const NearTable *table, const Cube *cube, uint8_t moves[NEAR_MOVES])
{
    // The first hit is a shortest: a shorter solution would have met the table a move sooner.
    for (int length = 0; length <= NEAR_HALF; length++) {
        NearEnumeration enumeration = {.table = table, .length = length};
        if (enumerate_from(&enumeration, cube, 0)) {
            memcpy(moves, enumeration.moves, (size_t)enumeration.length);
            return enumeration.length;
        }
    }
    return -1;
}

// Makes the codes, and the compasses that read them.
#include "solver/signposts/bearings.h"

enum { NONE_NEARER = 8, BATCH = 512 };

// Cuts are counted among those that the moves turn.
static int cut_of(MoveMask moves, int move)
{
    int cut = 0;
    for (int first = 0; first + 3 <= move; first += 3)
        cut += (moves >> first & 7) != 0;
    return cut;
}

void compass_init(Compass *compass, MoveMask moves, Symmetry symmetry)
{
    for (MoveMask left = moves; left; left &= left - 1) {
        const int move = __builtin_ctz(left);
        int image = move_under(move, symmetry);
        if (image >= MOVE_COUNT) // Lw is Rw and a rotation, which changes no distance
            image = (image - MOVE_COUNT) / 3 * 9 + image % 3;
        for (int code = 0; code < 1 << CUT_BITS; code++) {
            Bearings *bearings = &compass->of[cut_of(moves, image)][code];
            const bool is_better = code >> image % 3 & 1;
            bearings->nearer |= (MoveMask)(is_better && !(code & NONE_NEARER)) << move;
            bearings->no_farther |= (MoveMask)(is_better || !(code & NONE_NEARER)) << move;
        }
    }
}

static int distance_at(const DistanceSpace *space, const uint8_t *distances, Cell cell, int near)
{
    const size_t row_bytes = (size_t)PACKED_ROW_BYTES(space->columns);
    return packed_distance(distances[packed_entry(cell, row_bytes)], cell.column, near);
}

static void code_batch(const DistanceSpace *space, MoveMask moves, const void *distances, int row,
                       const uint16_t *columns, int count, uint64_t *codes)
{
    uint8_t own[BATCH];
    Bearings all[BATCH] = {0};
    Cell cells[BATCH];
    for (int i = 0; i < count; i++) // modulo 3 is enough to compare neighbours
        own[i] = (uint8_t)distance_at(space, distances, (Cell){(uint16_t)row, columns[i]}, 3);
    for (int index = 0; index < space->moves; index++) {
        const int move = moves_pick(moves, index);
        space->step(space->context, row, index, columns, count, cells);
        for (int i = 0; i < count; i++) {
            const int distance = distance_at(space, distances, cells[i], own[i]);
            all[i].nearer |= (MoveMask)(distance < own[i]) << move;
            all[i].no_farther |= (MoveMask)(distance <= own[i]) << move;
        }
    }
    for (int i = 0; i < count; i++) {
        codes[i] = 0;
        for (int first = MOVE_COUNT - 3; first >= 0; first -= 3) {
            const unsigned nearer = all[i].nearer >> first & 7;
            if (moves >> first & 7)
                codes[i] = codes[i] << CUT_BITS |
                           (nearer ? nearer : NONE_NEARER | (all[i].no_farther >> first & 7));
        }
    }
}

void bearings_code(const DistanceSpace *space, MoveMask moves, const void *distances, int row,
                   const uint16_t *columns, int count, uint64_t *codes)
{
    for (int done = 0; done < count; done += BATCH)
        code_batch(space, moves, distances, row, columns + done,
                   count - done < BATCH ? count - done : BATCH, codes + done);
}

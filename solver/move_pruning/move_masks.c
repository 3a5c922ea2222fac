// The encoder of move masks, and the decoders' lookup tables.
#include "solver/move_pruning/move_masks.h"

enum { NONE_NEARER = 8, BATCH = 512 };

// Returns the number of a move's cut, counted among the cuts that `moves` turn.
static int cut_of(MoveMask moves, int move)
{
    int cut = 0;
    for (int first = 0; first + 3 <= move; first += 3)
        cut += (moves >> first & 7) != 0;
    return cut;
}

void mask_decoder_init(MaskDecoder *decoder, MoveMask moves, Symmetry symmetry)
{
    for (MoveMask left = moves; left; left &= left - 1) {
        const int move = __builtin_ctz(left);
        int image = move_conjugate(move, symmetry);
        if (image >= MOVE_COUNT) // Lw is Rw and a rotation, which changes no distance
            image = (image - MOVE_COUNT) / 3 * 9 + image % 3;
        for (int code = 0; code < 1 << CUT_BITS; code++) {
            PruningMasks *masks = &decoder->of[cut_of(moves, image)][code];
            const bool is_better = code >> image % 3 & 1;
            masks->nearer |= (MoveMask)(is_better && !(code & NONE_NEARER)) << move;
            masks->no_farther |= (MoveMask)(is_better || !(code & NONE_NEARER)) << move;
        }
    }
}

static int distance_at(const CoordinateSpace *space, const uint8_t *distances, TableCell cell,
                       int near)
{
    const size_t row_bytes = (size_t)PACKED_ROW_BYTES(space->columns);
    return packed_distance(distances[packed_entry(cell, row_bytes)], cell.column, near);
}

static void encode_batch(const CoordinateSpace *space, MoveMask moves, const void *distances,
                         int row, const uint16_t *columns, int count, uint64_t *codes)
{
    uint8_t own[BATCH];
    PruningMasks all[BATCH] = {0};
    TableCell cells[BATCH];
    for (int i = 0; i < count; i++) // modulo 3 is enough to compare neighbours
        own[i] = (uint8_t)distance_at(space, distances, (TableCell){(uint16_t)row, columns[i]}, 3);
    for (int index = 0; index < space->moves; index++) {
        const int move = moves_pick(moves, index);
        space->apply_move(space->context, row, index, columns, count, cells);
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

void move_masks_encode(const CoordinateSpace *space, MoveMask moves, const void *distances, int row,
                       const uint16_t *columns, int count, uint64_t *codes)
{
    for (int done = 0; done < count; done += BATCH)
        encode_batch(space, moves, distances, row, columns + done,
                     count - done < BATCH ? count - done : BATCH, codes + done);
}

// Makes a person's mistakes. It shares no code with the resolver's own account of them.
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "tests/vision/studio/studio.h"

#include <stdio.h>

enum { DRAWS_MAX = 20 };

bool studio_can_slip(Slip slip, int size)
{
    if (slip == SLIP_SWAPPED_PIECES || slip == SLIP_SWAPPED_CENTRES)
        return size == 3;
    return slip != SLIP_FLIPPED_EDGE || size > 2;
}

static void spoil_pieces(const Cube *cube, Slip slip, Random *random, Slipped *slipped)
{
    const bool of_corners =
        slip == SLIP_TWISTED_CORNER || (slip == SLIP_SWAPPED_PIECES && random_below(random, 2));
    const Orbit *orbit = orbit_of(cube->size, slip == SLIP_SWAPPED_CENTRES ? ORBIT_FIXED_CENTRES
                                              : of_corners                 ? ORBIT_CORNERS
                                              : cube->size == 3            ? ORBIT_EDGES
                                                                           : ORBIT_WINGS);
    const int slot = random_below(random, orbit->slots);
    const uint8_t *one = orbit->sticker[slot];
    const uint8_t *other =
        orbit->sticker[(slot + 1 + random_below(random, orbit->slots - 1)) % orbit->slots];
    const int twist = of_corners ? 1 + random_below(random, 2) : 1;
    for (int facet = 0; facet < orbit->facets; facet++)
        if (slip == SLIP_TWISTED_CORNER || slip == SLIP_FLIPPED_EDGE) {
            slipped->seen.colour[one[(facet + twist) % orbit->facets]] = cube->colour[one[facet]];
        } else {
            slipped->seen.colour[one[facet]] = cube->colour[other[facet]];
            slipped->seen.colour[other[facet]] = cube->colour[one[facet]];
        }
    snprintf(slipped->words, sizeof slipped->words, "%s",
             slip == SLIP_SWAPPED_CENTRES  ? "are swapped. Swap them back"
             : slip == SLIP_SWAPPED_PIECES ? "two pieces are swapped"
             : slip == SLIP_FLIPPED_EDGE
                 ? (cube->size == 3 ? "an edge is flipped" : "an edge wing is flipped")
             : twist == 1 ? "any one corner anticlockwise"
                          : "any one corner clockwise");
}

static void spoil_faces(const Cube *cube, Slip slip, Random *random, Slipped *slipped)
{
    const int size = cube->size;
    const int area = size * size;
    const int one = random_below(random, FACE_COUNT);
    const int other = (one + 1 + random_below(random, FACE_COUNT - 1)) % FACE_COUNT;
    const Symmetry turn = symmetry_about((Face)one, 1 + random_below(random, 3));
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const int face = sticker / area;
        int from = sticker;
        if (slip == SLIP_ALL_MIRRORED || (slip == SLIP_MIRRORED_FACE && face == one))
            from = sticker - sticker % size + (size - 1 - sticker % size);
        else if (slip == SLIP_TURNED_FACE && face == one)
            from = symmetry_move_sticker(turn, size, sticker);
        else if (slip == SLIP_SWAPPED_FACES && face == one)
            from = other * area + sticker % area;
        else if ((slip == SLIP_SWAPPED_FACES || slip == SLIP_REPEATED_FACE) && face == other)
            from = one * area + sticker % area;
        slipped->seen.colour[sticker] = cube->colour[from];
    }
    if (slip == SLIP_SWAPPED_FACES)
        snprintf(slipped->words, sizeof slipped->words, "faces %c and %c are swapped",
                 FACE_LETTERS[one < other ? one : other], FACE_LETTERS[one < other ? other : one]);
    else if (slip == SLIP_MIRRORED_FACE || slip == SLIP_TURNED_FACE)
        snprintf(slipped->words, sizeof slipped->words, "face %c is %s", FACE_LETTERS[one],
                 slip == SLIP_TURNED_FACE ? "not upright" : "mirrored");
    else
        snprintf(slipped->words, sizeof slipped->words, "%s",
                 slip == SLIP_ALL_MIRRORED ? "all six are mirrored" : "show the same face");
}

bool studio_slip(const Cube *cube, Slip slip, Random *random, Slipped *slipped)
{
    for (int draws = 0; draws < DRAWS_MAX && studio_can_slip(slip, cube->size); draws++) {
        slipped->seen = *cube;
        (slip < SLIP_SWAPPED_FACES ? spoil_pieces : spoil_faces)(cube, slip, random, slipped);
        if (!legality_check(&slipped->seen, NULL, &(Error){0}))
            return true;
    }
    return false;
}

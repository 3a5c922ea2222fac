// Makes a person's mistakes. It shares no code with the resolver's own account of them.
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "tests/vision/synthetic/synthetic.h"

#include <stdio.h>

enum { DRAWS_MAX = 20 };

bool synthetic_mistake_applies(UserMistake mistake, int size)
{
    if (mistake == USER_SWAPPED_PIECES || mistake == USER_SWAPPED_CENTRES)
        return size == 3;
    return mistake != USER_FLIPPED_EDGE || size > 2;
}

static void misplace_pieces(const Cube *cube, UserMistake mistake, Random *random,
                            MistakenCube *mistaken)
{
    const bool of_corners = mistake == USER_TWISTED_CORNER ||
                            (mistake == USER_SWAPPED_PIECES && random_below(random, 2));
    const Orbit *orbit = orbit_of(cube->size, mistake == USER_SWAPPED_CENTRES ? ORBIT_FIXED_CENTRES
                                              : of_corners                    ? ORBIT_CORNERS
                                              : cube->size == 3               ? ORBIT_EDGES
                                                                              : ORBIT_WINGS);
    const int slot = random_below(random, orbit->slots);
    const uint8_t *one = orbit->sticker[slot];
    const uint8_t *other =
        orbit->sticker[(slot + 1 + random_below(random, orbit->slots - 1)) % orbit->slots];
    const int twist = of_corners ? 1 + random_below(random, 2) : 1;
    for (int facet = 0; facet < orbit->facets; facet++)
        if (mistake == USER_TWISTED_CORNER || mistake == USER_FLIPPED_EDGE) {
            mistaken->seen.colour[one[(facet + twist) % orbit->facets]] = cube->colour[one[facet]];
        } else {
            mistaken->seen.colour[one[facet]] = cube->colour[other[facet]];
            mistaken->seen.colour[other[facet]] = cube->colour[one[facet]];
        }
    snprintf(mistaken->words, sizeof mistaken->words, "%s",
             mistake == USER_SWAPPED_CENTRES  ? "are swapped. Swap them back"
             : mistake == USER_SWAPPED_PIECES ? "two pieces are swapped"
             : mistake == USER_FLIPPED_EDGE
                 ? (cube->size == 3 ? "an edge is flipped" : "an edge wing is flipped")
             : twist == 1 ? "any one corner anticlockwise"
                          : "any one corner clockwise");
}

static void mix_up_faces(const Cube *cube, UserMistake mistake, Random *random,
                         MistakenCube *mistaken)
{
    const int size = cube->size;
    const int area = size * size;
    const int one = random_below(random, FACE_COUNT);
    const int other = (one + 1 + random_below(random, FACE_COUNT - 1)) % FACE_COUNT;
    const Symmetry turn = symmetry_about((Face)one, 1 + random_below(random, 3));
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const int face = sticker / area;
        int from = sticker;
        if (mistake == USER_ALL_MIRRORED || (mistake == USER_MIRRORED_FACE && face == one))
            from = sticker - sticker % size + (size - 1 - sticker % size);
        else if (mistake == USER_TURNED_FACE && face == one)
            from = symmetry_move_sticker(turn, size, sticker);
        else if (mistake == USER_SWAPPED_FACES && face == one)
            from = other * area + sticker % area;
        else if ((mistake == USER_SWAPPED_FACES || mistake == USER_REPEATED_FACE) && face == other)
            from = one * area + sticker % area;
        mistaken->seen.colour[sticker] = cube->colour[from];
    }
    if (mistake == USER_SWAPPED_FACES)
        snprintf(mistaken->words, sizeof mistaken->words, "faces %c and %c are swapped",
                 FACE_LETTERS[one < other ? one : other], FACE_LETTERS[one < other ? other : one]);
    else if (mistake == USER_MIRRORED_FACE || mistake == USER_TURNED_FACE)
        snprintf(mistaken->words, sizeof mistaken->words, "face %c is %s", FACE_LETTERS[one],
                 mistake == USER_TURNED_FACE ? "not upright" : "mirrored");
    else
        snprintf(mistaken->words, sizeof mistaken->words, "%s",
                 mistake == USER_ALL_MIRRORED ? "all six are mirrored" : "show the same face");
}

bool synthetic_make_mistake(const Cube *cube, UserMistake mistake, Random *random,
                            MistakenCube *mistaken)
{
    for (int draws = 0; draws < DRAWS_MAX && synthetic_mistake_applies(mistake, cube->size);
         draws++) {
        mistaken->seen = *cube;
        (mistake < USER_SWAPPED_FACES ? misplace_pieces : mix_up_faces)(cube, mistake, random,
                                                                        mistaken);
        if (!legality_check(&mistaken->seen, NULL, &(Error){0}))
            return true;
    }
    return false;
}

Cube synthetic_shuffle_faces(const Cube *cube, Random *random)
{
    const int area = cube->size * cube->size;
    uint8_t places[] = {0, 1, 2, 3, 4, 5};
    random_shuffle(random, places, FACE_COUNT);
    Cube seen = *cube;
    for (int face = 0; face < FACE_COUNT; face++) {
        const int quarters = random_below(random, 4);
        for (int place = 0; place < area; place++)
            seen.colour[turns_seen_at(cube->size, places[face] * area + place, quarters)] =
                cube->colour[face * area + place];
    }
    return seen;
}

bool synthetic_is_same_cube(const Cube *cube, const Cube *other)
{
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube held = *cube;
        cube_rotate(&held, (Symmetry)rotation);
        if (cube_equals_up_to_colours(&held, other))
            return true;
    }
    return false;
}

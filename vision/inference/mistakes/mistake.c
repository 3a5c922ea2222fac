// The prior odds of each mistake, and where it puts the stickers.
#include "vision/inference/mistakes/mistake.h"

#include "common/puzzle/pieces.h"
#include "vision/inference/turns.h"

#include <math.h>

// The odds of each kind of mistake against none. The ways of making it share them equally. They
// are estimates: pictures are easily mixed up, a corner can twist in use, an edge must come out to
// be flipped, and a swap needs two pieces to come out.
static const double KIND_ODDS[] = {
    [MISTAKE_TWISTED_CORNER] = 0.005,    [MISTAKE_FLIPPED_EDGE] = 0.002,
    [MISTAKE_FLIPPED_WING] = 0.002,      [MISTAKE_SWAPPED_PIECES] = 0.0005,
    [MISTAKE_SWAPPED_STICKERS] = 0.0005, [MISTAKE_SWAPPED_FACES] = 0.05,
    [MISTAKE_REPEATED_FACE] = 0.05,      [MISTAKE_MIRRORED_FACE] = 0.02,
    [MISTAKE_TURNED_FACE] = 0.005,
};
static const double ALL_MIRRORED_SHARE = 0.4; // against all swaps together

bool mistake_is_of_faces(Mistake mistake)
{
    return mistake.kind >= MISTAKE_SWAPPED_FACES;
}

static double pairs_among(int count)
{
    return count * (count - 1) / 2.0;
}

// Ways that leave the same set of cubes count as one: whichever corner is twisted, the cube is one
// of those whose twists add up to a third, or to two thirds.
static double share_of_kind(Mistake mistake, int size)
{
    switch (mistake.kind) {
    case MISTAKE_TWISTED_CORNER:
        return 1.0 / 2;
    case MISTAKE_FLIPPED_WING: // either of two alike wings may be the flipped one
        return 2.0 / orbit_of(size, ORBIT_WINGS)->slots;
    case MISTAKE_SWAPPED_STICKERS:
        return 1 / pairs_among(sticker_count(size));
    case MISTAKE_SWAPPED_FACES:
        // Six mirrored pictures are those of the cube's mirror image, with R and L swapped.
        return 1 / pairs_among(FACE_COUNT) +
               (mistake.one == FACE_R && mistake.other == FACE_L ? ALL_MIRRORED_SHARE : 0);
    case MISTAKE_REPEATED_FACE:
        return 1 / (2 * pairs_among(FACE_COUNT)) / (mistake.quarters ? 3 : 1);
    case MISTAKE_MIRRORED_FACE:
        return 1.0 / FACE_COUNT;
    case MISTAKE_TURNED_FACE:
        return 1.0 / (3 * FACE_COUNT);
    default:
        return 1;
    }
}

double mistake_cost(Mistake mistake, int size)
{
    if (mistake.kind == MISTAKE_NONE || mistake.kind == MISTAKE_TURNED_FACES)
        return 0; // turns have a cost of their own
    return -log(KIND_ODDS[mistake.kind] * share_of_kind(mistake, size));
}

static void twist_piece(const Orbit *orbit, int slot, int twist, uint8_t *origins)
{
    const uint8_t *stickers = orbit->sticker[slot];
    for (int facet = 0; facet < orbit->facets; facet++)
        origins[stickers[(facet + twist) % orbit->facets]] = stickers[facet];
}

static void swap_stickers(int one, int other, uint8_t *origins)
{
    origins[one] = (uint8_t)other;
    origins[other] = (uint8_t)one;
}

static void misplace_faces(Mistake mistake, int size, uint8_t *origins)
{
    const int area = size * size;
    for (int place = 0; place < area; place++) {
        const int sticker = mistake.one * area + place;
        const int other = mistake.other * area + place;
        if (mistake.kind == MISTAKE_SWAPPED_FACES)
            swap_stickers(sticker, other, origins);
        else if (mistake.kind == MISTAKE_REPEATED_FACE)
            origins[turns_seen_at(size, other, mistake.quarters)] = (uint8_t)sticker;
        else if (mistake.kind == MISTAKE_MIRRORED_FACE)
            origins[sticker] = (uint8_t)(sticker + size - 1 - 2 * (place % size));
        else if (mistake.kind == MISTAKE_TURNED_FACE)
            origins[turns_seen_at(size, sticker, mistake.quarters)] = (uint8_t)sticker;
    }
}

void mistake_origins(Mistake mistake, int size, uint8_t origins[STICKERS_MAX])
{
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        origins[sticker] = (uint8_t)sticker;
    const Orbit *edges = orbit_of(size, ORBIT_EDGES);
    switch (mistake.kind) {
    case MISTAKE_NONE:
        break;
    case MISTAKE_TWISTED_CORNER:
        twist_piece(orbit_of(size, ORBIT_CORNERS), mistake.one, mistake.other, origins);
        break;
    case MISTAKE_FLIPPED_EDGE:
        twist_piece(edges, mistake.one, 1, origins);
        break;
    case MISTAKE_FLIPPED_WING:
        twist_piece(orbit_of(size, ORBIT_WINGS), mistake.one, 1, origins);
        break;
    case MISTAKE_SWAPPED_PIECES:
        for (int facet = 0; facet < edges->facets; facet++)
            swap_stickers(edges->sticker[mistake.one][facet], edges->sticker[mistake.other][facet],
                          origins);
        break;
    case MISTAKE_SWAPPED_STICKERS:
        swap_stickers(mistake.one, mistake.other, origins);
        break;
    default:
        misplace_faces(mistake, size, origins);
    }
}

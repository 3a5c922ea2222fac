// Turns Dominoes by the geometry of the 3x3x3.
#include "common/puzzle/domino/domino.h"

#include "common/puzzle/permutation.h"

#include <string.h>

enum { PIECES_OF_A_KIND = 8 }; // corners, and likewise edges

static int sticker_of(int slot)
{
    return slot < DOMINO_LAYER ? slot : slot + (FACE_D - 1) * DOMINO_LAYER;
}

static int slot_of(int sticker)
{
    return sticker < DOMINO_LAYER ? sticker : sticker - (FACE_D - 1) * DOMINO_LAYER;
}

Point domino_slot_point(int slot)
{
    return sticker_point(DOMINO_WIDTH, sticker_of(slot));
}

int domino_move_slot(Symmetry symmetry, int slot)
{
    return slot_of(symmetry_move_sticker(symmetry, DOMINO_WIDTH, sticker_of(slot)));
}

bool domino_is_corner(int slot)
{
    return slot % DOMINO_LAYER % 2 == 0 && slot % DOMINO_LAYER != DOMINO_CENTRE;
}

Domino domino_solved(bool has_pictures)
{
    Domino domino = {.has_pictures = has_pictures};
    for (uint8_t slot = 0; slot < DOMINO_SLOTS; slot++)
        domino.piece[slot] = slot;
    return domino;
}

Domino domino_compose(const Domino *domino, const Domino *effect)
{
    Domino after = *domino;
    for (int slot = 0; slot < DOMINO_SLOTS; slot++)
        after.piece[slot] = domino->piece[effect->piece[slot]];
    for (int layer = 0; layer < 2; layer++) {
        const int own = domino->piece[layer * DOMINO_LAYER + DOMINO_CENTRE] / DOMINO_LAYER;
        after.centre[own] = symmetry_compose(domino->centre[own], effect->centre[layer]);
    }
    return after;
}

// Returns a solved Domino after one turn.
static Domino effect_of(Turn turn)
{
    const Symmetry rotation = symmetry_about(turn.face, turn.quarters);
    Domino effect = {0};
    for (uint8_t slot = 0; slot < DOMINO_SLOTS; slot++) {
        const int layer = sticker_layer(DOMINO_WIDTH, sticker_of(slot), turn.face);
        const bool moves = layer >= turn.first && layer <= turn.last;
        effect.piece[moves ? domino_move_slot(rotation, slot) : slot] = slot;
        if (moves && slot % DOMINO_LAYER == DOMINO_CENTRE)
            effect.centre[slot / DOMINO_LAYER] = rotation;
    }
    return effect;
}

void domino_apply(Domino *domino, const Turn *turns, int count)
{
    for (int i = 0; i < count; i++) {
        const Domino effect = effect_of(turns[i]);
        *domino = domino_compose(domino, &effect);
    }
}

Domino domino_upright(const Domino *domino)
{
    if (domino->piece[DOMINO_CENTRE] == DOMINO_CENTRE)
        return *domino;
    const Domino over = effect_of(turn_make(FACE_F, 1, DOMINO_WIDTH, 2));
    Domino upright = domino_compose(&over, domino);
    upright.has_pictures = domino->has_pictures;
    return upright;
}

Domino domino_relabel(const Domino *domino, const Domino *target)
{
    Domino inverse = {.has_pictures = domino->has_pictures && target->has_pictures};
    for (uint8_t slot = 0; slot < DOMINO_SLOTS; slot++)
        inverse.piece[target->piece[slot]] = slot;
    for (int layer = 0; layer < 2; layer++) {
        const int own = inverse.piece[layer * DOMINO_LAYER + DOMINO_CENTRE] / DOMINO_LAYER;
        inverse.centre[own] = symmetry_inverse(target->centre[layer]);
    }
    return domino_compose(&inverse, domino);
}

int domino_spin(const Domino *domino, int layer)
{
    int quarters = 0;
    while (quarters < 3 && symmetry_about(FACE_U, quarters) != domino->centre[layer])
        quarters++;
    return quarters;
}

bool domino_is_solved(const Domino *domino)
{
    const Domino upright = domino_upright(domino);
    for (int quarters = 0; quarters < 4; quarters++) {
        const Domino held = effect_of(turn_make(FACE_U, 1, DOMINO_WIDTH, quarters));
        if (memcmp(held.piece, upright.piece, sizeof held.piece) == 0)
            return !upright.has_pictures ||
                   memcmp(held.centre, upright.centre, sizeof held.centre) == 0;
    }
    return false;
}

// Only a quarter turn of the top or the bottom changes the corners' parity, and it turns a centre.
static bool has_matching_parities(const Domino *upright)
{
    uint8_t corners[PIECES_OF_A_KIND];
    for (int slot = 0, count = 0; slot < DOMINO_SLOTS; slot++)
        if (domino_is_corner(slot))
            corners[count++] = upright->piece[slot];
    return permutation_parity(corners, PIECES_OF_A_KIND) ==
           (domino_spin(upright, 0) + domino_spin(upright, 1)) % 2;
}

bool domino_check_pictures(const Domino *domino, Error *error)
{
    const Domino upright = domino_upright(domino);
    return !domino->has_pictures || has_matching_parities(&upright) ||
           FAIL(error, ERROR_IMPOSSIBLE,
                "impossible Domino: a centre is a quarter turn out, or two corners are swapped");
}

static void shuffle_kind(Domino *domino, bool corners, Random *random)
{
    uint8_t slots[PIECES_OF_A_KIND];
    uint8_t pieces[PIECES_OF_A_KIND];
    for (uint8_t slot = 0, count = 0; slot < DOMINO_SLOTS; slot++)
        if (domino_is_corner(slot) == corners && slot % DOMINO_LAYER != DOMINO_CENTRE)
            slots[count++] = slot;
    memcpy(pieces, slots, sizeof pieces);
    random_shuffle(random, pieces, PIECES_OF_A_KIND);
    for (int i = 0; i < PIECES_OF_A_KIND; i++)
        domino->piece[slots[i]] = pieces[i];
}

Domino domino_random(bool has_pictures, Random *random)
{
    Domino domino = domino_solved(has_pictures);
    shuffle_kind(&domino, true, random);
    shuffle_kind(&domino, false, random);
    do {
        for (int layer = 0; layer < 2; layer++)
            domino.centre[layer] = symmetry_about(FACE_U, random_below(random, 4));
    } while (!has_matching_parities(&domino));
    return domino;
}

int domino_length(const Turn *turns, int count, Metric metric)
{
    int length = 0;
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        const bool doubles =
            metric == METRIC_QUARTER_TURN && face_axis(turn->face) == AXIS_Y && turn->quarters == 2;
        length += moves_length(turn, 1, DOMINO_WIDTH) << doubles;
    }
    return length;
}

// The words for each kind of mistake. Stickers are named by their places in the pictures.
#include "vision/refusal/advice.h"

#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"

static StickerName name_as_seen(StickerMapping mapping, int size, int sticker)
{
    uint8_t places[STICKERS_MAX] = {0};
    turns_places(mapping.turns, size, places);
    return sticker_name(size, places[sticker]);
}

// A flipped wing looks just like the other wing of its two colours.
static void name_wings(StickerMapping mapping, const Cube *cube, Error *error)
{
    const Orbit *wings = orbit_of(cube->size, ORBIT_WINGS);
    const uint8_t *flipped = wings->sticker[mapping.mistake.one];
    error_append(error, "an edge wing is flipped: the one at");
    for (int slot = 0, named = 0; slot < wings->slots; slot++) {
        const uint8_t *own = wings->sticker[slot];
        if (own == flipped || (cube->colour[own[0]] == cube->colour[flipped[1]] &&
                               cube->colour[own[1]] == cube->colour[flipped[0]]))
            error_append(error, "%s %s-%s", named++ ? " or at" : "",
                         name_as_seen(mapping, cube->size, own[0]).text,
                         name_as_seen(mapping, cube->size, own[1]).text);
    }
    error_append(error, ". Put either of them in the other way round");
}

static void name_cube_mistake(StickerMapping mapping, const Cube *cube, Error *error)
{
    const Mistake mistake = mapping.mistake;
    if (mistake.kind == MISTAKE_TWISTED_CORNER)
        error_append(error, "a corner is twisted. Twist any one corner %s in its place",
                     mistake.other == 1 ? "anticlockwise" : "clockwise");
    else if (mistake.kind == MISTAKE_FLIPPED_EDGE)
        error_append(error, "an edge is flipped. Take out any one edge, put it back the other way "
                            "round");
    else if (mistake.kind == MISTAKE_FLIPPED_WING)
        name_wings(mapping, cube, error);
    else if (mistake.kind == MISTAKE_SWAPPED_PIECES)
        error_append(error, "two pieces are swapped. Take out any two edges, put each in the "
                            "other's place");
    else
        error_append(error, "the stickers %s and %s are swapped. Swap them back",
                     name_as_seen(mapping, cube->size, mistake.one).text,
                     name_as_seen(mapping, cube->size, mistake.other).text);
}

// Mirroring all six pictures swaps R and L; if they may be turned too, any two opposite faces.
static void name_swapped_faces(StickerMapping mapping, Error *error)
{
    const Face one = (Face)mapping.mistake.one;
    const Face other = (Face)mapping.mistake.other;
    error_append(error, "faces %c and %c are swapped", FACE_LETTERS[one], FACE_LETTERS[other]);
    if (other == face_opposite(one) && (one == FACE_R || !turns_are_upright(mapping.turns)))
        error_append(error, ", or all six are mirrored, as by a phone's front camera. Swap the two "
                            "back or turn mirroring off");
    else
        error_append(error, ". Swap them back");
}

static void name_face_mistake(StickerMapping mapping, Error *error)
{
    const Mistake mistake = mapping.mistake;
    const char one = FACE_LETTERS[mistake.one];
    if (mistake.kind == MISTAKE_SWAPPED_FACES) {
        name_swapped_faces(mapping, error);
    } else if (mistake.kind == MISTAKE_REPEATED_FACE) {
        error_append(error, "%c and %c show the same face. Take both again", one,
                     FACE_LETTERS[mistake.other]);
    } else if (mistake.kind == MISTAKE_MIRRORED_FACE) {
        error_append(error, "face %c is mirrored. Take it again with mirroring off", one);
    } else if (mistake.kind == MISTAKE_TURNED_FACE) {
        error_append(error, "face %c is not upright. Turn it clockwise by %d degrees", one,
                     90 * mistake.quarters);
    } else {
        error_append(error, "these faces are not upright:");
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            if (mapping.turns.quarters[face])
                error_append(error, " %c", FACE_LETTERS[face]);
        error_append(error, ". Take them as in the net");
    }
}

void advice_append(StickerMapping mapping, const Cube *cube, bool is_likely, Error *error)
{
    error_append(error, "%s",
                 is_likely ? ". Most likely "
                           : ". Try again in better light. If that fails, perhaps ");
    if (mistake_is_of_faces(mapping.mistake))
        name_face_mistake(mapping, error);
    else
        name_cube_mistake(mapping, cube, error);
    error_append(error, ", and scan again");
}

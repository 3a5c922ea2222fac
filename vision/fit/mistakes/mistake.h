// The ordinary mistakes that keep readings from showing a legal cube as it is. Each is a way of
// moving a legal cube's stickers about, so the search for legal cubes serves for them too.
#pragma once

#include "common/puzzle/cube.h"

typedef enum {
    MISTAKE_NONE,
    // Of the cube itself.
    MISTAKE_TWISTED_CORNER, // the one in slot `one`, by `other` thirds clockwise
    MISTAKE_FLIPPED_EDGE, // the one in slot `one`
    MISTAKE_FLIPPED_WING, // the same
    MISTAKE_SWAPPED_PIECES, // the edges in slots `one` and `other`
    MISTAKE_SWAPPED_STICKERS, // `one` and `other`, such as two centre caps
    // Of its pictures.
    MISTAKE_SWAPPED_FACES, // `one` and `other`
    MISTAKE_REPEATED_FACE, // picture `other` shows face `one` too, turned by `quarters`
    MISTAKE_MIRRORED_FACE, // `one`, from left to right
    MISTAKE_TURNED_FACE, // `one` needs `quarters` clockwise, where all must be upright
    MISTAKE_TURNED_FACES, // the same for several; the layout has their turns
} MistakeKind;

typedef struct {
    MistakeKind kind;
    int one, other, quarters;
} Mistake;

// Whether it is the pictures that are wrong, and not the cube.
bool mistake_is_of_faces(Mistake mistake);
// How unlikely it is before anything is seen, as a negative log of its odds against no mistake.
double mistake_cost(Mistake mistake, int size);
// Fills `origins` with the sticker that each place shows once the mistake is made.
void mistake_origins(Mistake mistake, int size, uint8_t origins[STICKERS_MAX]);

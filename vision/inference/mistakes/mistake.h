// The ordinary mistakes that keep readings from showing a legal cube as it is. Each is a way of
// moving a legal cube's stickers about, so the search for legal cubes serves for them too.
#pragma once

#include "common/puzzle/cube.h"

typedef enum {
    MISTAKE_NONE,
    // Of the cube itself.
    MISTAKE_TWISTED_CORNER, // the one in slot `one`, by `other` thirds clockwise
    MISTAKE_FLIPPED_EDGE, // the one in slot `one`
    MISTAKE_FLIPPED_WING, // the one in slot `one`
    MISTAKE_SWAPPED_PIECES, // the edges in slots `one` and `other`
    MISTAKE_SWAPPED_STICKERS, // `one` and `other`, such as two centre caps
    // Of its pictures.
    MISTAKE_SWAPPED_FACES, // `one` and `other`
    MISTAKE_REPEATED_FACE, // picture `other` shows face `one` too, turned by `quarters`
    MISTAKE_MIRRORED_FACE, // `one`, from left to right
    MISTAKE_TURNED_FACE, // `one` needs `quarters` clockwise, where all must be upright
    MISTAKE_TURNED_FACES, // several faces are not upright; the mapping has their turns
} MistakeKind;

typedef struct {
    MistakeKind kind;
    int one, other, quarters;
} Mistake;

// Returns whether the mistake is in the pictures, and not in the cube.
bool mistake_is_of_faces(Mistake mistake);
// Returns the mistake's prior cost: the negative log of its odds against no mistake.
double mistake_cost(Mistake mistake, int size);
// Fills `origins` with the sticker that each place shows once the mistake is made.
void mistake_origins(Mistake mistake, int size, uint8_t origins[STICKERS_MAX]);

// A cube's stickers as text.
#pragma once

#include "common/puzzle/legality.h"

enum { STATE_BYTES_MAX = 8192 };

typedef struct {
    char text[STICKERS_MAX + 1];
} StateText;

// Reads a cube that is written in any six symbols or words, and checks that it is legal. `order`
// names the faces in the order of the text, or is "net" for the net's rows, or NULL for URFDLB. If
// `size` is 0, the text decides it.
bool state_parse(const char *text, int size, const char *order, Cube *cube, Error *error);
// Reads a cube as state_parse does, for a display on which a person can mend it. Messages name the
// colours as they are drawn. Also on failure, `draft` is the nearest cube in the letters URFDLB,
// with ? for a symbol that is no colour. It is empty if the text is like no cube.
bool state_parse_draft(const char *text, int size, const char *order, StateText *draft,
                       Error *error);
// Reads a cube as state_parse does, and also gives the symbol or word of each colour.
bool state_parse_named(const char *text, int size, const char *order, Cube *cube,
                       ColourNames *names, Error *error);
// Returns whether the text has only spaces and the marks that separate stickers.
bool state_is_blank(const char *text);
// Fails unless `order` is one that state_parse takes.
bool state_check_order(const char *order, Error *error);
// Returns the stickers as the letters URFDLB, with the faces in that order.
StateText state_format(const Cube *cube);

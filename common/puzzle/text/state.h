// A cube's stickers as text.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/cube.h"

enum { STATE_BYTES_MAX = 8192 };

typedef struct {
    char text[STICKERS_MAX + 1];
} StateText;

// Reads any six symbols or words, and checks that the cube is legal. `order` names the faces in
// the order of the text, or is "net" for the net's rows, or NULL for URFDLB. With a `size` of 0 the
// text gives it.
bool state_parse(const char *text, int size, const char *order, Cube *cube, Error *error);
// True if the text has only spaces and the marks that part stickers.
bool state_is_blank(const char *text);
bool state_check_order(const char *order, Error *error);
StateText state_format(const Cube *cube);

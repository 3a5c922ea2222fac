// The bearings of every cell of phase 4. They are half of the large tables.
#pragma once

#include "solver/coordinates/reduced/orientation.h"
#include "solver/signposts/bearings.h"

#include <string.h>

enum { ORIENTATION_CUTS = OUTER_MOVE_COUNT / 3, ORIENTATION_CODE_BYTES = 3 };

typedef struct {
    Compass compasses[ORIENTATION_SYMMETRIES];
    uint8_t codes[ORIENTATION_ROWS][ORIENTATION_COLUMNS][ORIENTATION_CODE_BYTES];
    uint64_t padding; // for dense_code
} OrientationPosts;

// `source` is the orientation table.
bool orientation_posts_build(void *posts, const void *source, const Progress *progress,
                             Error *error);

// The bits past the code's own are its neighbours'.
static inline uint64_t dense_code(const void *bytes)
{
    uint64_t code;
    memcpy(&code, bytes, sizeof code);
    return code;
}

// The move-pruning table of phase 4, `large-phase-4.table`: a plain array with a code for every
// cell of that phase's pruning table. It takes half of the large tables' memory.
#pragma once

#include "solver/move_pruning/move_masks.h"
#include "solver/pruning_tables/stage3/orientation.h"

#include <string.h>

enum { ORIENTATION_CUTS = OUTER_MOVE_COUNT / 3, ORIENTATION_CODE_BYTES = 3 };

typedef struct {
    MaskDecoder decoders[ORIENTATION_SYMMETRIES];
    uint8_t codes[ORIENTATION_ROWS][ORIENTATION_COLUMNS][ORIENTATION_CODE_BYTES];
    uint64_t padding; // lets orientation_masks_code read past the last code
} OrientationMaskTable;

// Fills a zeroed OrientationMaskTable from `source`, the OrientationTable. Returns false if the
// thread is cancelled.
bool orientation_masks_build(void *mask_table, const void *source, const Progress *progress,
                             Error *error);

// Returns the code that starts at `bytes`. The bits above the code belong to the next cells.
static inline uint64_t orientation_masks_code(const void *bytes)
{
    uint64_t code;
    memcpy(&code, bytes, sizeof code);
    return code;
}

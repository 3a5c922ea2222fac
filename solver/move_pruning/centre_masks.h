// The move-pruning tables of stage 1: `centre-posts.table` and `large-centres.table`.
//
// Codes for all cells of the centres would take 900 MB. But nearly all of the stage's nodes are
// near the goal, so these are hash tables, with linear probing, of the cells within a radius.
#pragma once

#include "solver/move_pruning/move_masks.h"
#include "solver/pruning_tables/stage1/centres.h"

// The inner table is one of the small tables, and the outer table is one of the large.
enum { INNER_RADIUS = 6, INNER_SLOTS = 200000, OUTER_RADIUS = 8, OUTER_SLOTS = 22000000 };

typedef struct {
    uint64_t slots;
    MaskDecoder decoders[SYMMETRY_COUNT];
    uint64_t entries[]; // a key above a code; 0 if free
} CentreMaskTable;

#define CENTRE_MASKS_BYTES(slots) (sizeof(CentreMaskTable) + (slots) * sizeof(uint64_t))

// Fills a zeroed CentreMaskTable of INNER_SLOTS from `source`, the CentreTable. Returns false with
// the error set if it cannot.
bool centre_masks_build_inner(void *mask_table, const void *source, const Progress *progress,
                              Error *error);
// Fills a zeroed CentreMaskTable of OUTER_SLOTS from `source`, the CentreTable. Returns false with
// the error set if it cannot.
bool centre_masks_build_outer(void *mask_table, const void *source, const Progress *progress,
                              Error *error);

// Returns a cell's key, which is never 0.
static inline uint64_t centre_masks_key(TableCell cell)
{
    return (uint64_t)cell.row * CENTRE_COLUMNS + cell.column + 1;
}

// Returns the slot at which the probing for a key starts.
static inline size_t centre_masks_slot(const CentreMaskTable *mask_table, uint64_t key)
{
    return hashed_slot(key, (size_t)mask_table->slots);
}

// Returns a cell's code, with its key in the bits above. The cell must be within the radius.
static inline uint64_t centre_masks_code(const CentreMaskTable *mask_table, TableCell cell)
{
    const uint64_t key = centre_masks_key(cell);
    size_t slot = centre_masks_slot(mask_table, key);
    while (mask_table->entries[slot] >> CUT_BITS * CUT_COUNT != key)
        slot = slot + 1 < mask_table->slots ? slot + 1 : 0;
    return mask_table->entries[slot];
}

// The bearings of the centres near their goal, where nearly all of that stage's nodes are. All
// cells would take 900 MB, so these are hash tables.
#pragma once

#include "solver/coordinates/reduction/centres.h"
#include "solver/signposts/bearings.h"

// The inner ones are part of the small tables.
enum { INNER_RADIUS = 6, INNER_SLOTS = 200000, OUTER_RADIUS = 8, OUTER_SLOTS = 22000000 };

typedef struct {
    uint64_t slots;
    Compass compasses[SYMMETRY_COUNT];
    uint64_t entries[]; // a key above a code; 0 if free
} CentrePosts;

#define CENTRE_POSTS_BYTES(slots) (sizeof(CentrePosts) + (slots) * sizeof(uint64_t))

// `source` is the centres' table.
bool inner_posts_build(void *posts, const void *source, const Progress *progress, Error *error);
bool outer_posts_build(void *posts, const void *source, const Progress *progress, Error *error);

static inline uint64_t centre_post_key(Cell cell)
{
    return (uint64_t)cell.row * CENTRE_COLUMNS + cell.column + 1;
}

static inline size_t centre_post_slot(const CentrePosts *posts, uint64_t key)
{
    return hashed_slot(key, posts->slots);
}

// The cell must be within the table's radius.
static inline uint64_t centre_post_code(const CentrePosts *posts, Cell cell)
{
    const uint64_t key = centre_post_key(cell);
    size_t slot = centre_post_slot(posts, key);
    while (posts->entries[slot] >> CUT_BITS * CUT_COUNT != key)
        slot = slot + 1 < posts->slots ? slot + 1 : 0;
    return posts->entries[slot];
}

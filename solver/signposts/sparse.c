// Finds the cells within a radius, and files their codes.
#include "solver/signposts/sparse.h"

typedef struct {
    CentrePosts *posts;
    const CentreTable *table;
    const DistanceSpace *space;
    const Progress *progress;
    int radius;
} Filing;

static void file_cells(void *context, int distance, int row, const uint16_t *columns, int count)
{
    const Filing *filing = context;
    CentrePosts *posts = filing->posts;
    uint64_t codes[DISTANCES_BATCH];
    bearings_code(filing->space, MOVES_ALL, filing->table->distances, row, columns, count, codes);
    for (int i = 0; i < count; i++) {
        const uint64_t key = centre_post_key((Cell){(uint16_t)row, columns[i]});
        size_t slot = centre_post_slot(posts, key);
        while (posts->entries[slot])
            slot = slot + 1 < posts->slots ? slot + 1 : 0;
        posts->entries[slot] = key << CUT_BITS * CUT_COUNT | codes[i];
    }
    if (distance == filing->radius)
        filing->progress->report(filing->progress->context, (double)row / CENTRE_ROWS);
}

static bool build(CentrePosts *posts, const CentreTable *table, int radius, uint64_t slots,
                  const Progress *progress, Error *error)
{
    posts->slots = slots;
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        compass_init(&posts->compasses[symmetry], MOVES_ALL, (Symmetry)symmetry);
    const DistanceSpace space = centre_space(table);
    return distances_visit_near(&space, radius, file_cells,
                                &(Filing){posts, table, &space, progress, radius}, error);
}

bool inner_posts_build(void *posts, const void *source, const Progress *progress, Error *error)
{
    return build(posts, source, INNER_RADIUS, INNER_SLOTS, progress, error);
}

bool outer_posts_build(void *posts, const void *source, const Progress *progress, Error *error)
{
    return build(posts, source, OUTER_RADIUS, OUTER_SLOTS, progress, error);
}

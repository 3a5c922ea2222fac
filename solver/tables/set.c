// Lists and loads the tables.
#include "solver/tables/set.h"

#include "common/base/memory.h"

#include <unistd.h>

// The large tables would leave a smaller computer too little for itself.
static const double LEAST_MEMORY_BYTES = 1.4e9;

static const TableSpec CENTRES = {"centres", 2, sizeof(CentreTable), .build = centre_table_build};
static const TableSpec INNER_POSTS = {"centre-posts", 1, CENTRE_POSTS_BYTES(INNER_SLOTS),
                                      .derive = inner_posts_build};
static const TableSpec ORIENTATION = {"orientation", 2, sizeof(OrientationTable),
                                      .build = orientation_table_build};
static const TableSpec PAIRING = {"pairing", 2, sizeof(PairingTable), .build = pairing_table_build};
static const TableSpec FACES = {"faces", 1, sizeof(FaceTable), .build = face_table_build};
static const TableSpec DOMINO = {"domino", 1, sizeof(DominoTable), .build = domino_table_build};
static const TableSpec NEAR = {"near-solved", 2, sizeof(NearTable), .build = near_table_build};
static const TableSpec PARTINGS = {"centre-sieve", 1, sizeof(PartingSieve),
                                   .derive = parting_sieve_build};
static const TableSpec PERIMETERS[PERIMETER_COUNT] = {
    {"pairing-sieve", 1, PERIMETER_BYTES(PERIMETER_8_WORDS), .derive = perimeter_8_build},
    {"large-sieve-9", 1, PERIMETER_BYTES(PERIMETER_9_WORDS), .derive = perimeter_9_build},
    {"large-sieve-10", 1, PERIMETER_BYTES(PERIMETER_10_WORDS), .derive = perimeter_10_build}};
static const TableSpec SHUFFLES = {"phase-4-sieve", 1, sizeof(ShuffleSieve),
                                   .derive = shuffle_sieve_build};
static const TableSpec OUTER_POSTS = {"large-centres", 1, CENTRE_POSTS_BYTES(OUTER_SLOTS),
                                      .derive = outer_posts_build};
static const TableSpec ORIENTATION_POSTS = {"large-phase-4", 1, sizeof(OrientationPosts),
                                            .derive = orientation_posts_build};

typedef struct {
    Tables *tables;
    const TableStore *store;
    Error *error;
} Loader;

static void *load(const Loader *loader, TableSpec spec, const void *source)
{
    bool built = false;
    spec.source = source;
    void *table = table_store_load(loader->store, &spec, &built, loader->error);
    TablesSummary *summary = &loader->tables->summary;
    summary->bytes += spec.bytes;
    summary->count++;
    summary->built += built;
    return table;
}

// The largest come first, while there is most memory to build them in.
static bool load_small(const Loader *loader)
{
    Tables *tables = loader->tables;
    return (tables->centres = load(loader, CENTRES, NULL)) &&
           (tables->inner_posts = load(loader, INNER_POSTS, tables->centres)) &&
           (tables->partings = load(loader, PARTINGS, tables)) &&
           (tables->orientation = load(loader, ORIENTATION, NULL)) &&
           (tables->pairing = load(loader, PAIRING, NULL)) &&
           (tables->faces = load(loader, FACES, NULL)) &&
           (tables->domino = load(loader, DOMINO, NULL)) &&
           (tables->near = load(loader, NEAR, NULL)) &&
           (tables->perimeters[0] = load(loader, PERIMETERS[0], tables)) &&
           (tables->shuffles = load(loader, SHUFFLES, tables));
}

static bool load_large(const Loader *loader)
{
    Tables *tables = loader->tables;
    return (tables->outer_posts = load(loader, OUTER_POSTS, tables->centres)) &&
           (tables->perimeters[1] = load(loader, PERIMETERS[1], tables)) &&
           (tables->perimeters[2] = load(loader, PERIMETERS[2], tables)) &&
           (tables->orientation_posts = load(loader, ORIENTATION_POSTS, tables->orientation));
}

Tables *tables_open(const TableStore *store, Error *error)
{
    const double memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const bool large_fit = memory_bytes >= LEAST_MEMORY_BYTES;
    if (store->size == TABLES_LARGE && !large_fit) {
        error_record(error, ERROR_FAILED,
                     "the large tables need %.1f GB of memory, and this computer has %.1f",
                     LEAST_MEMORY_BYTES / 1e9, memory_bytes / 1e9);
        return NULL;
    }
    Tables *tables = memory_new(1, sizeof *tables, error);
    if (!tables)
        return NULL;
    // The one that is built last stands for them all, so a build that was cut short does not count.
    tables->summary.are_large =
        store->size == TABLES_LARGE ||
        (store->size == TABLES_AS_BUILT && large_fit && table_store_has(store, &ORIENTATION_POSTS));
    const Loader loader = {tables, store, error};
    if (load_small(&loader) && (!tables->summary.are_large || load_large(&loader)))
        return tables;
    tables_free(tables);
    return NULL;
}

void tables_free(Tables *tables)
{
    if (!tables)
        return;
    memory_free_huge(tables->centres, CENTRES.bytes);
    memory_free_huge(tables->inner_posts, INNER_POSTS.bytes);
    memory_free_huge(tables->orientation, ORIENTATION.bytes);
    memory_free_huge(tables->pairing, PAIRING.bytes);
    memory_free_huge(tables->faces, FACES.bytes);
    memory_free_huge(tables->domino, DOMINO.bytes);
    memory_free_huge(tables->near, NEAR.bytes);
    memory_free_huge(tables->partings, PARTINGS.bytes);
    for (int i = 0; i < PERIMETER_COUNT; i++)
        memory_free_huge(tables->perimeters[i], PERIMETERS[i].bytes);
    memory_free_huge(tables->shuffles, SHUFFLES.bytes);
    memory_free_huge(tables->outer_posts, OUTER_POSTS.bytes);
    memory_free_huge(tables->orientation_posts, ORIENTATION_POSTS.bytes);
    free(tables);
}

TablesSummary tables_summary(const Tables *tables)
{
    return tables->summary;
}

// The catalogue of tables: each table's file name, version, size and builder. This file also has
// the functions of solver/tables.h, which load the tables in the catalogue's order.
#include "solver/tables/table_set.h"

#include "common/base/memory.h"
#include "solver/filters/builders/builders.h"
#include "solver/pruning_tables/stage2/pairing_build.h"
#include "solver/tables/cost_cache.h"

#include <string.h>
#include <unistd.h>

// The large tables would leave a smaller computer too little for itself.
static const double LEAST_MEMORY_BYTES = 1.4e9;

enum { FROM_ALL = -1, TABLES_REDUCED = TABLES_3X3X3 | TABLES_4X4X4 };

typedef struct {
    size_t field; // the offset of the table's pointer in Tables
    unsigned uses;
    TableSpec spec; // the name of a large table starts with "large-"
    // For a derived table whose spec has no source: the field that holds the source, or FROM_ALL to
    // pass the whole Tables.
    ptrdiff_t from;
} CatalogueEntry;

#define FIELD(name) offsetof(Tables, name)
// A table that is built from nothing.
#define BUILT(member, puzzles, file, file_version, type, builder)                                  \
    {                                                                                              \
        .field = FIELD(member), .uses = (puzzles), .spec = {                                       \
            .name = (file),                                                                        \
            .version = (file_version),                                                             \
            .bytes = sizeof(type),                                                                 \
            .build = (builder)                                                                     \
        }                                                                                          \
    }
// A table that is derived from tables earlier in the catalogue.
#define DERIVED(member, puzzles, file, file_version, size, builder, source_field)                  \
    {                                                                                              \
        .field = FIELD(member), .uses = (puzzles),                                                 \
        .spec = {.name = (file), .version = (file_version), .bytes = (size), .derive = (builder)}, \
        .from = (source_field)                                                                     \
    }
#define DOMINO(file, pictures, metric, rows)                                                       \
    {                                                                                              \
        .field = FIELD(dominoes[pictures][metric]),                                                \
        .uses = TABLES_FIRST_DOMINO << ((pictures)*METRIC_COUNT + (metric)), .spec = {             \
            .name = (file),                                                                        \
            .version = 1,                                                                          \
            .bytes = DOMINO_TABLE_BYTES(rows),                                                     \
            .is_mapped = true,                                                                     \
            .derive = domino_table_build,                                                          \
            .source = &(const DominoKind){metric, pictures}                                        \
        }                                                                                          \
    }

// The number after a file's name is the table's version. Among the small tables the largest come
// first, while there is most memory to build them in.
static const CatalogueEntry CATALOGUE[] = {
    BUILT(centres, TABLES_4X4X4, "centres", 3, CentreTable, centre_table_build),
    DERIVED(inner_centre_masks, TABLES_4X4X4, "centre-posts", 1, CENTRE_MASKS_BYTES(INNER_SLOTS),
            centre_masks_build_inner, FIELD(centres)),
    DERIVED(wing_split_filter, TABLES_4X4X4, "centre-sieve", 1, sizeof(WingSplitFilter),
            wing_split_filter_build, FROM_ALL),
    BUILT(orientation, TABLES_REDUCED, "orientation", 3, OrientationTable, orientation_table_build),
    BUILT(pairing, TABLES_4X4X4, "pairing", 3, PairingTable, pairing_table_build),
    BUILT(faces, TABLES_4X4X4, "faces", 2, FaceTable, face_table_build),
    BUILT(phase5, TABLES_REDUCED, "orders", 1, Phase5Table, phase5_table_build),
    BUILT(near, TABLES_REDUCED, "near-solved", 2, NearTable, near_table_build),
    DERIVED(perimeters[0], TABLES_4X4X4, "pairing-sieve", 1, PERIMETER_BYTES(PERIMETER_8_WORDS),
            perimeter_8_build, FROM_ALL),
    DERIVED(phase5_filter, TABLES_REDUCED, "phase-4-sieve", 1, sizeof(Phase5Filter),
            phase5_filter_build, FROM_ALL),
    BUILT(pocket, TABLES_2X2X2, "2x2x2", 1, PocketTable, pocket_table_build),
    DOMINO("domino-htm", false, METRIC_HALF_TURN, DOMINO_PLAIN_ROWS),
    DOMINO("domino-qtm", false, METRIC_QUARTER_TURN, DOMINO_PLAIN_ROWS),
    DOMINO("pictures-htm", true, METRIC_HALF_TURN, DOMINO_PICTURE_ROWS),
    DOMINO("pictures-qtm", true, METRIC_QUARTER_TURN, DOMINO_PICTURE_ROWS),
    DERIVED(outer_centre_masks, TABLES_4X4X4, "large-centres", 1, CENTRE_MASKS_BYTES(OUTER_SLOTS),
            centre_masks_build_outer, FIELD(centres)),
    DERIVED(perimeters[1], TABLES_4X4X4, "large-sieve-9", 1, PERIMETER_BYTES(PERIMETER_9_WORDS),
            perimeter_9_build, FROM_ALL),
    DERIVED(perimeters[2], TABLES_4X4X4, "large-sieve-10", 1, PERIMETER_BYTES(PERIMETER_10_WORDS),
            perimeter_10_build, FROM_ALL),
    DERIVED(orientation_masks, TABLES_REDUCED, "large-phase-4", 1, sizeof(OrientationMaskTable),
            orientation_masks_build, FIELD(orientation)),
};

TablesUse tables_of_cube(int size)
{
    return (TablesUse)(TABLES_2X2X2 << (size - SIZE_SMALLEST));
}

TablesUse tables_of_domino(bool has_pictures, Metric metric)
{
    return (TablesUse)(TABLES_FIRST_DOMINO << (has_pictures * METRIC_COUNT + metric));
}

static void *table_at(const Tables *tables, size_t field)
{
    void *table = NULL;
    memcpy((void *)&table, (const char *)tables + field, sizeof table);
    return table;
}

static bool is_large(const CatalogueEntry *entry)
{
    return strncmp(entry->spec.name, "large-", strlen("large-")) == 0;
}

static bool load(Tables *tables, const TableStore *store, const CatalogueEntry *entry, Error *error)
{
    TableSpec spec = entry->spec;
    if (spec.derive && !spec.source)
        spec.source = entry->from == FROM_ALL ? tables : table_at(tables, (size_t)entry->from);
    bool built = false;
    void *table = table_store_load(store, &spec, &built, error);
    if (!table)
        return false;
    memcpy((char *)tables + entry->field, (const void *)&table, sizeof table);
    tables->summary.bytes += spec.bytes;
    tables->summary.count++;
    tables->summary.built += built;
    tables->summary.are_large |= is_large(entry);
    return true;
}

// Returns whether all the large tables for `uses` have files. A build that was cut short leaves
// only some, and those are not used.
static bool has_every_large_file(const TableStore *store, unsigned uses)
{
    for (const CatalogueEntry *entry = CATALOGUE; entry < CATALOGUE + COUNT_OF(CATALOGUE); entry++)
        if (entry->uses & uses && is_large(entry) && !table_store_has(store, &entry->spec))
            return false;
    return true;
}

bool tables_add(Tables *tables, const TableStore *store, unsigned uses, Error *error)
{
    const double memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const bool large_fit = memory_bytes >= LEAST_MEMORY_BYTES;
    if (store->size == TABLES_LARGE && !large_fit)
        return FAIL(error, ERROR_FAILED,
                    "the large tables need %.1f GB of memory, and this computer has %.1f",
                    LEAST_MEMORY_BYTES / 1e9, memory_bytes / 1e9);
    const bool with_large =
        store->size == TABLES_LARGE ||
        (store->size == TABLES_AS_BUILT && large_fit && has_every_large_file(store, uses));
    for (size_t i = 0; i < COUNT_OF(CATALOGUE); i++) // a build needs all the room there is
        table_store_trim(&CATALOGUE[i].spec, table_at(tables, CATALOGUE[i].field));
    for (size_t i = 0; i < COUNT_OF(CATALOGUE); i++) {
        if (!(CATALOGUE[i].uses & uses) || tables->settled >> i & 1)
            continue;
        if ((with_large || !is_large(&CATALOGUE[i])) && !load(tables, store, &CATALOGUE[i], error))
            return false;
        tables->settled |= 1U << i;
    }
    return true;
}

Tables *tables_new(Error *error)
{
    Tables *tables = memory_new(1, sizeof *tables, error);
    if (tables && (tables->cost_cache = cost_cache_new(error)))
        return tables;
    free(tables);
    return NULL;
}

Tables *tables_open(const TableStore *store, Error *error)
{
    Tables *tables = tables_new(error);
    if (tables && tables_add(tables, store, TABLES_4X4X4, error))
        return tables;
    tables_free(tables);
    return NULL;
}

void tables_free(Tables *tables)
{
    if (!tables)
        return;
    cost_cache_free(tables->cost_cache);
    for (size_t i = 0; i < COUNT_OF(CATALOGUE); i++)
        table_store_free(&CATALOGUE[i].spec, table_at(tables, CATALOGUE[i].field));
    free(tables);
}

TablesSummary tables_summary(const Tables *tables)
{
    TablesSummary summary = tables->summary;
    summary.bytes += tables->cost_cache->summary.bytes;
    summary.count += tables->cost_cache->summary.count;
    summary.built += tables->cost_cache->summary.built;
    return summary;
}

bool tables_are_large(const Tables *tables)
{
    return tables->orientation_masks != NULL;
}

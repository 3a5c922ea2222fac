// Keeps tables in files with a version and a checksum, and builds those that are missing or bad.
#pragma once

#include "solver/tables/distances.h"

#include <limits.h>

typedef struct {
    const char *name;
    uint32_t version; // raise it whenever the contents change
    size_t bytes;
    // Fills zeroed memory with plain data: no pointers.
    bool (*build)(void *table, const Progress *progress, Error *error);
    // Takes the place of `build` for a table that is made from another.
    bool (*derive)(void *table, const void *source, const Progress *progress, Error *error);
    const void *source;
} TableSpec;

typedef enum { TABLES_AS_BUILT, TABLES_SMALL, TABLES_LARGE } TablesSize;

typedef struct {
    const char *folder;
    bool must_save; // else a table that cannot be saved is used from memory, with a notice
    void (*on_progress)(void *context, const char *table, double fraction); // these may be NULL
    void (*on_notice)(void *context, const char *message);
    void *context;
    bool only_read; // a table that is missing or bad is a failure
    TablesSize size;
} TableStore;

// $FOURFOLD_TABLES, else the service's or the user's cache directory.
bool table_store_default_folder(char folder[PATH_MAX], Error *error);
// Whether it has a file, good or not.
bool table_store_has(const TableStore *store, const TableSpec *spec);
// For memory_free_huge. Sets `built` if the table had to be made.
void *table_store_load(const TableStore *store, const TableSpec *spec, bool *built, Error *error);

// The table store: a folder of table files, each with a version and a checksum. The store builds a
// table whose file is missing or bad.
#pragma once

#include "solver/pruning_tables/pruning_table.h"

#include <limits.h>

// One table, and how to make it.
typedef struct {
    const char *name; // of the file, without ".table"
    size_t bytes;
    // Fills zeroed memory with plain data: no pointers.
    bool (*build)(void *table, const Progress *progress, Error *error);
    // Takes the place of `build` for a table that is made from another.
    bool (*derive)(void *table, const void *source, const Progress *progress, Error *error);
    const void *source;
    uint32_t version; // raise it whenever the contents change
    // It is large and little of it is read, so it stays in its file, and takes next to no memory.
    bool is_mapped;
} TableSpec;

// Whether to use the large tables too. TABLES_AS_BUILT uses them if their files are there and the
// computer has the memory.
typedef enum { TABLES_AS_BUILT, TABLES_SMALL, TABLES_LARGE } TablesSize;

typedef struct {
    const char *folder;
    bool must_save; // else a table that cannot be saved is used from memory, with a notice
    void (*on_progress)(void *context, const char *table, double fraction); // may be NULL
    void (*on_notice)(void *context, const char *message); // may be NULL
    void *context;
    bool only_read; // a table that is missing or bad is a failure
    TablesSize size;
} TableStore;

// Writes the tables' folder: $FOURFOLD_TABLES, else the service's or the user's cache directory.
// Returns false with the error set if there is none.
bool table_store_default_folder(char folder[PATH_MAX], Error *error);
// Returns whether the table has a file, good or not.
bool table_store_has(const TableStore *store, const TableSpec *spec);
// Returns whether any table whose name begins like this has a file.
bool table_store_has_any(const TableStore *store, const char *prefix);
// Returns the table, read from its file or else built and saved, or NULL with the error set. Sets
// `built` if the table had to be built. The caller frees it with table_store_free.
void *table_store_load(const TableStore *store, const TableSpec *spec, bool *built, Error *error);
// Gives back the memory that reading a mapped table has taken. Other threads may go on reading it.
void table_store_trim(const TableSpec *spec, void *table);
// Frees a table from table_store_load, which may be NULL.
void table_store_free(const TableSpec *spec, void *table);

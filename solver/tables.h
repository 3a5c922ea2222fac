// The solver's tables, as the rest of the program sees them. Each table is read from its file, or
// built, when a puzzle first needs it. tables/catalogue.c lists them.
#pragma once

#include "common/puzzle/domino/domino.h"
#include "solver/cost_tables/axial.h"
#include "solver/tables/store.h"

typedef struct Tables Tables;
typedef struct CostTables CostTables;

// The puzzles that a table is used for, as bits. Four bits stand for the kinds of Domino.
typedef enum {
    TABLES_2X2X2 = 1 << 0,
    TABLES_3X3X3 = 1 << 1,
    TABLES_4X4X4 = 1 << 2,
    TABLES_FIRST_DOMINO = 1 << 3,
    TABLES_EVERY_DOMINO = 15 * TABLES_FIRST_DOMINO,
} TablesUse;

typedef struct {
    size_t bytes;
    int count;
    int built; // how many had to be made
    bool are_large;
} TablesSummary;

// Returns the bit that stands for the tables of a cube of this size.
TablesUse tables_of_cube(int size);
// Returns the bit that stands for the table of this kind of Domino.
TablesUse tables_of_domino(bool has_pictures, Metric metric);

// Returns an empty set of tables for tables_free, or NULL with the error set.
Tables *tables_new(Error *error);
// Loads the tables for `uses` that the set lacks, and builds any whose file is missing or bad.
// Returns false with the error set if it cannot. A loaded table never changes, so searches may run
// meanwhile, but only one thread at a time may call this function.
bool tables_add(Tables *tables, const TableStore *store, unsigned uses, Error *error);
// Returns a new set with the tables of the 4x4x4, which include those of the 3x3x3. The caller
// frees it with tables_free. Returns NULL with the error set if it cannot.
Tables *tables_open(const TableStore *store, Error *error);
// Frees a set and its tables, which no search may be using. `tables` may be NULL.
void tables_free(Tables *tables);
// Returns the number and the size of the tables that have been loaded.
TablesSummary tables_summary(const Tables *tables);

// Returns whether stage 3 has its large table. The set must have the tables of the 3x3x3.
bool tables_are_large(const Tables *tables);
// Returns false if tables_hold_costs would give nothing for any cost model.
bool tables_may_have_costs(const TableStore *store);
// Writes the cost tables of a model to `held`, for tables_release_costs. Writes NULL if they have
// no file, or if another model's are being held. A store that must save builds a missing file, and
// any store mends a bad one. Returns false with the error set if that fails. `tables` must have
// those of the 3x3x3. Any thread may call this function.
bool tables_hold_costs(const Tables *tables, const TableStore *store, const AxialCosts *costs,
                       const CostTables **held, Error *error);
// Ends one hold of the cost tables. They stay in memory until another model's are asked for.
void tables_release_costs(const Tables *tables);

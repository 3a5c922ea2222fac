// The cost tables that are in memory. Only one cost model's are at a time, which bounds the memory
// of a service that solves for many rigs.
#pragma once

#include "solver/cost_tables/cost_tables.h"
#include "solver/tables/table_set.h"

#include <pthread.h>
#include <stdatomic.h>

struct CostCache {
    pthread_mutex_t lock; // guards `tables`, and is held while they are read or built
    CostTables *tables; // may be NULL
    size_t bytes;
    atomic_int holders;
    TablesSummary summary; // of all that have been loaded
};

// Returns an empty cache for cost_cache_free, or NULL with the error set.
CostCache *cost_cache_new(Error *error);
// Frees the cache, which may be NULL, and its tables, which nobody may hold.
void cost_cache_free(CostCache *cache);
// Does the work of tables_hold_costs, for tables of any size.
bool cost_cache_hold(CostCache *cache, const TableStore *store, const CostRecipe *recipe,
                     const CostTables **held, Error *error);

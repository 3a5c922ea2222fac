// The files of cost tables, which are named after their costs, and the holding of them in memory.
#include "solver/tables/cost_cache.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#define NAME_PREFIX "costs-"

enum { VERSION = 1 };
// 141 MB and 32 MB, which is what the large tables leave of 1.4 GB.
enum { PHASE4_BUCKETS = 2200000, PHASE5_BUCKETS = 500000 };

CostCache *cost_cache_new(Error *error)
{
    CostCache *cache = memory_new(1, sizeof *cache, error);
    if (cache)
        pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void free_tables(CostCache *cache)
{
    table_store_free(&(TableSpec){.bytes = cache->bytes}, cache->tables);
    cache->tables = NULL;
}

void cost_cache_free(CostCache *cache)
{
    if (!cache)
        return;
    free_tables(cache);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static bool has_costs(const CostCache *cache, const AxialCosts *costs)
{
    return cache->tables && memcmp(&cache->tables->views.costs[0], costs, sizeof *costs) == 0;
}

// Replaces the cache's tables, unless they are held or the recipe's are neither there nor wanted.
static bool replace(CostCache *cache, const TableStore *store, const CostRecipe *recipe,
                    Error *error)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, NAME_PREFIX "%016" PRIx64,
             (uint64_t)XXH3_64bits(&recipe->costs, sizeof recipe->costs));
    const TableSpec spec = {.name = name,
                            .version = VERSION,
                            .bytes = cost_tables_bytes(recipe),
                            .derive = cost_tables_build,
                            .source = recipe};
    if (atomic_load(&cache->holders) || !(store->must_save || table_store_has(store, &spec)))
        return true;
    free_tables(cache);
    bool built = false;
    cache->bytes = spec.bytes;
    cache->tables = table_store_load(store, &spec, &built, error);
    cache->summary.count += cache->tables != NULL;
    cache->summary.built += cache->tables && built;
    cache->summary.bytes += cache->tables ? spec.bytes : 0;
    return cache->tables != NULL;
}

bool cost_cache_hold(CostCache *cache, const TableStore *store, const CostRecipe *recipe,
                     const CostTables **held, Error *error)
{
    *held = NULL;
    if (!cancel_lock_mutex(&cache->lock, error))
        return false;
    const bool ok = has_costs(cache, &recipe->costs) || replace(cache, store, recipe, error);
    if (has_costs(cache, &recipe->costs)) {
        atomic_fetch_add(&cache->holders, 1);
        *held = cache->tables;
    }
    pthread_mutex_unlock(&cache->lock);
    return ok;
}

bool tables_may_have_costs(const TableStore *store)
{
    return store->must_save || table_store_has_any(store, NAME_PREFIX);
}

bool tables_hold_costs(const Tables *tables, const TableStore *store, const AxialCosts *costs,
                       const CostTables **held, Error *error)
{
    const CostRecipe recipe = {tables, *costs, PHASE4_BUCKETS, PHASE5_BUCKETS};
    return cost_cache_hold(tables->cost_cache, store, &recipe, held, error);
}

void tables_release_costs(const Tables *tables)
{
    atomic_fetch_sub(&tables->cost_cache->holders, 1);
}

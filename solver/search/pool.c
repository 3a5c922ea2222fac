// Blocks of slots, and a list of those that are free again.
#include "solver/search/pool.h"

#include "common/base/memory.h"

enum { BLOCK_SLOTS = 256 };

union PoolSlot {
    Lead lead;
    PoolSlot *next;
};

struct PoolBlock {
    PoolBlock *next;
    PoolSlot slots[BLOCK_SLOTS];
};

Lead *pool_take(Pool *pool, Error *error)
{
    PoolSlot *slot = pool->given_back;
    if (slot) {
        pool->given_back = slot->next;
        return &slot->lead;
    }
    if (!pool->blocks || pool->used == BLOCK_SLOTS) {
        PoolBlock *block = memory_new(1, sizeof *block, error);
        if (!block)
            return NULL;
        block->next = pool->blocks;
        *pool = (Pool){.blocks = block};
    }
    return &pool->blocks->slots[pool->used++].lead;
}

void pool_give_back(Pool *pool, Lead *lead)
{
    PoolSlot *slot = (PoolSlot *)lead;
    slot->next = pool->given_back;
    pool->given_back = slot;
}

void pool_release(Pool *pool)
{
    for (PoolBlock *block = pool->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *pool = (Pool){0};
}

// The memory pool for candidates: blocks of slots, and a free list.
#include "solver/search/scheduler/pool.h"

#include "common/base/memory.h"

enum { BLOCK_SLOTS = 256 };

union PoolSlot {
    SearchCandidate candidate;
    PoolSlot *next;
};

struct PoolBlock {
    PoolBlock *next;
    PoolSlot slots[BLOCK_SLOTS];
};

SearchCandidate *pool_take(CandidatePool *pool, Error *error)
{
    PoolSlot *slot = pool->given_back;
    if (slot) {
        pool->given_back = slot->next;
        return &slot->candidate;
    }
    if (!pool->blocks || pool->used == BLOCK_SLOTS) {
        PoolBlock *block = memory_new(1, sizeof *block, error);
        if (!block)
            return NULL;
        block->next = pool->blocks;
        *pool = (CandidatePool){.blocks = block};
    }
    return &pool->blocks->slots[pool->used++].candidate;
}

void pool_give_back(CandidatePool *pool, SearchCandidate *candidate)
{
    PoolSlot *slot = (PoolSlot *)candidate;
    slot->next = pool->given_back;
    pool->given_back = slot;
}

void pool_release(CandidatePool *pool)
{
    for (PoolBlock *block = pool->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *pool = (CandidatePool){0};
}

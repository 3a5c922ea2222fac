// Memory for leads. Freeing them one by one would make a long search answer milliseconds late.
#pragma once

#include "solver/search/stages/stage.h"

typedef struct PoolBlock PoolBlock;
typedef union PoolSlot PoolSlot;

// Starts zeroed.
typedef struct {
    PoolBlock *blocks;
    int used; // slots of the first block
    PoolSlot *given_back;
} Pool;

Lead *pool_take(Pool *pool, Error *error);
void pool_give_back(Pool *pool, Lead *lead);
// Frees every lead.
void pool_release(Pool *pool);

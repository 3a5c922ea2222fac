// A memory pool for candidates. Freeing them one by one would make a long search answer
// milliseconds late.
#pragma once

#include "solver/search/candidate.h"

typedef struct PoolBlock PoolBlock;
typedef union PoolSlot PoolSlot;

// A pool starts zeroed.
typedef struct {
    PoolBlock *blocks;
    int used; // slots of the first block
    PoolSlot *given_back;
} CandidatePool;

// Returns room for a candidate, which the pool still owns, or NULL with the error set.
SearchCandidate *pool_take(CandidatePool *pool, Error *error);
// Lets the pool use a candidate's room again.
void pool_give_back(CandidatePool *pool, SearchCandidate *candidate);
// Frees all the pool's memory, and so every candidate.
void pool_release(CandidatePool *pool);

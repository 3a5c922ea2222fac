// A transposition table: the keys of the candidates so far, so that no cube is searched twice.
#pragma once

#include "common/base/error.h"

#include <stdint.h>

enum { SEEN_SLOTS = 1 << 15 };

// A key pushes out an older one in its slot, which only lets a rare repeat through.
typedef struct {
    uint32_t keys[SEEN_SLOTS];
    int costs[SEEN_SLOTS];
} SeenCandidates;

// Records a key with its cost. Returns false if the key is already known at no greater cost.
static inline bool seen_add(SeenCandidates *seen, uint64_t key, int cost)
{
    const uint64_t slot = key % SEEN_SLOTS;
    if (seen->keys[slot] == key >> 32 && seen->costs[slot] <= cost)
        return false;
    seen->keys[slot] = (uint32_t)(key >> 32);
    seen->costs[slot] = cost;
    return true;
}

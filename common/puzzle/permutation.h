// Permutations of 0 to count - 1.
#pragma once

#include <stdint.h>

// In lexicographic order, for up to 12 items. Only the order of the items' values matters.
uint32_t permutation_rank(const uint8_t *items, int count);
void permutation_unrank(uint32_t rank, uint8_t *items, int count);
// 1 if odd.
int permutation_parity(const uint8_t *items, int count);

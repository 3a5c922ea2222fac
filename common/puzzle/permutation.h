// Permutations of 0 to count - 1.
#pragma once

#include <stdint.h>

// Returns the permutation's index in lexicographic order, for up to 12 items. Only the order of the
// items' values matters.
uint32_t permutation_rank(const uint8_t *items, int count);
// Fills `items` with the permutation that has this index.
void permutation_unrank(uint32_t rank, uint8_t *items, int count);
// Returns 1 if the permutation is odd, and 0 if it is even.
int permutation_parity(const uint8_t *items, int count);

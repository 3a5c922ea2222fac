// Seeded random numbers (SplitMix64), so that a seed repeats on every machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state; // any value is a good seed
    bool is_unseeded; // draws on the kernel instead: a cube has more states than there are seeds
} Random;

// Returns 64 random bits.
uint64_t random_next(Random *random);
// Returns a whole number from 0 to bound - 1.
int random_below(Random *random, int bound);
// Returns a number from `low` to just below `high`, uniformly.
double random_between(Random *random, double low, double high);
// Returns a number from the normal distribution of mean 0 and deviation 1.
double random_normal(Random *random);
// Puts the items in a random order. Every order is equally likely.
void random_shuffle(Random *random, uint8_t *items, int count);
// Returns a seed that differs from call to call.
uint32_t random_fresh_seed(void);

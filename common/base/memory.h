// Checked allocation.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed memory for free(), or NULL with the error set.
void *memory_new(size_t count, size_t size, Error *error);
// `items` with room for at least `wanted`, or NULL with the error set and `items` untouched.
void *memory_grow(void *items, size_t *capacity, size_t wanted, size_t size, Error *error);

// Zeroed memory on huge pages where the kernel has them, for tables that are read at random.
void *memory_new_huge(size_t bytes, Error *error);
void memory_free_huge(void *memory, size_t bytes);

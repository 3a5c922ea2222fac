// Checked allocation.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Returns `count` zeroed items of `size` bytes, which the caller frees, or NULL.
void *memory_new(size_t count, size_t size, Error *error);
// Returns `items`, perhaps moved, with room for at least `wanted`, and updates `capacity`. Returns
// NULL and leaves `items` as they were if memory ran out.
void *memory_grow(void *items, size_t *capacity, size_t wanted, size_t size, Error *error);

// Returns zeroed memory, on huge pages where the kernel has them, or NULL. It is for tables that
// are read at random. The caller ends it with memory_free_huge.
void *memory_new_huge(size_t bytes, Error *error);
// Frees memory from memory_new_huge, of the same size. It may be NULL.
void memory_free_huge(void *memory, size_t bytes);

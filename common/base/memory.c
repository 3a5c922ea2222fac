// Checked allocation.
#include "common/base/memory.h"

#include <sys/mman.h>

static void *out_of_memory(size_t bytes, Error *error)
{
    error_record(error, ERROR_FAILED, "out of memory: %zu bytes were needed", bytes);
    return NULL;
}

void *memory_new(size_t count, size_t size, Error *error)
{
    void *memory = calloc(count ? count : 1, size);
    return memory ? memory : out_of_memory(count * size, error);
}

void *memory_grow(void *items, size_t *capacity, size_t wanted, size_t size, Error *error)
{
    if (items && wanted <= *capacity)
        return items;
    const size_t room = wanted + wanted / 2 + 16;
    void *grown = reallocarray(items, room, size);
    if (!grown)
        return out_of_memory(room * size, error);
    *capacity = room;
    return grown;
}

void *memory_new_huge(size_t bytes, Error *error)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return out_of_memory(bytes, error);
    madvise(memory, bytes, MADV_HUGEPAGE); // only a hint: ordinary pages work too
    return memory;
}

void memory_free_huge(void *memory, size_t bytes)
{
    if (memory)
        munmap(memory, bytes);
}

// Character tests that the readers of pasted moves share.
#pragma once

#include <stdbool.h>
#include <string.h>

#define SPACES " \t\n\v\f"

// Returns whether the character is in the set. The NUL that ends a string never is.
static inline bool is_among(char character, const char *set)
{
    return character && strchr(set, character);
}

// Returns how many digits the text begins with.
static inline size_t digits_at(const char *text)
{
    return strspn(text, "0123456789");
}

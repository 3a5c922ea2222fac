// Compares a name that a person typed with the names that are known.
#pragma once

#include <stdbool.h>

// Returns whether two names differ in no more than case, spaces, hyphens and underscores.
bool spelling_is_same(const char *one, const char *other);
// Returns whether the name is the same as one of these words, which have | between them.
bool spelling_is_one_of(const char *name, const char *words);
// Returns how many letters must be added, dropped, changed or swapped to make one name the other,
// with case, spaces, hyphens and underscores left aside.
int spelling_distance(const char *one, const char *other);

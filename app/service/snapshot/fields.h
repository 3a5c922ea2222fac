// Keeping parts of JSON objects.
#pragma once

#include <jansson.h>

// Returns a new object with only the named fields of `object`, which may be NULL. The list of names
// ends with NULL.
json_t *fields_pick(const json_t *object, const char *const *names);
// Returns a new object with all but the named fields.
json_t *fields_omit(const json_t *object, const char *const *names);
// Puts a value in the place of the one that is kept there. It takes over the value, which may be
// NULL.
void fields_keep(json_t **place, json_t *value);

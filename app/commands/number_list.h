// A parameter that is a list of different whole numbers, such as "60, 80, 100".
#pragma once

#include "common/base/error.h"

#include <stdint.h>

typedef struct {
    const char *what; // the numbers are, in the plural
    int64_t least, most;
    int longest;
} NumberList;

// Reads one number or more into `numbers`, which has room for the longest list. Commas, semicolons,
// spaces and percent signs part them.
bool number_list_read(const NumberList *list, const char *text, int64_t *numbers, int *count,
                      Error *error);

// Sorts the values of a coordinate into classes under a group of symmetries.
#pragma once

#include "common/base/error.h"

#include <stdint.h>

typedef struct {
    uint16_t row; // the class
    uint8_t symmetry; // takes the value to the class's representative
    uint8_t known;
} ClassEntry;

typedef struct {
    uint32_t values;
    int symmetries; // number 0 is the identity
    int classes;
    const void *context;
    bool (*is_valid)(uint32_t value); // NULL if all are
    uint32_t (*image)(const void *context, uint32_t value, int symmetry);
    int (*inverse)(const void *context, int symmetry);
} ClassSpace;

// `entries` starts zeroed. Fails unless there are exactly `classes` of them.
bool classes_build(const ClassSpace *space, ClassEntry *entries, uint32_t *representatives,
                   Error *error);

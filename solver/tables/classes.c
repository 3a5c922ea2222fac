// The smallest value of each class represents it.
#include "solver/tables/classes.h"

bool classes_build(const ClassSpace *space, ClassEntry *entries, uint32_t *representatives,
                   Error *error)
{
    int count = 0;
    for (uint32_t value = 0; value < space->values; value++) {
        if (entries[value].known || (space->is_valid && !space->is_valid(value)))
            continue;
        if (count < space->classes)
            representatives[count] = value;
        for (int symmetry = 0; symmetry < space->symmetries; symmetry++) {
            ClassEntry *entry = &entries[space->image(space->context, value, symmetry)];
            if (!entry->known)
                *entry = (ClassEntry){(uint16_t)count,
                                      (uint8_t)space->inverse(space->context, symmetry), true};
        }
        count++;
    }
    return count == space->classes ||
           FAIL(error, ERROR_FAILED, "internal fault: %d symmetry classes, not %d", count,
                space->classes);
}

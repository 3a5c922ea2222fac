// The listing of symmetry classes. Values come in rising order, so the first value of a class is
// its smallest, and represents it.
#include "solver/coordinates/symmetry_classes.h"

bool symmetry_classes_build(const SymmetrySpace *space, SymCoordinate *entries,
                            uint32_t *representatives, Error *error)
{
    int count = 0;
    for (uint32_t value = 0; value < space->values; value++) {
        if (entries[value].known || (space->is_valid && !space->is_valid(value)))
            continue;
        if (count < space->classes)
            representatives[count] = value;
        for (int symmetry = 0; symmetry < space->symmetries; symmetry++) {
            SymCoordinate *entry = &entries[space->image(space->context, value, symmetry)];
            if (!entry->known)
                *entry = (SymCoordinate){(uint16_t)count,
                                         (uint8_t)space->inverse(space->context, symmetry), true};
        }
        count++;
    }
    return count == space->classes ||
           FAIL(error, ERROR_FAILED, "internal fault: %d symmetry classes, not %d", count,
                space->classes);
}

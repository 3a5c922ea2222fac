// Finds the plain reasons why a rig cannot solve its puzzle.
#include "common/rig/parse/reach.h"

#include "common/rig/kinds/lookup.h"

bool reach_check(const Kinematics *kinematics, Error *error)
{
    const int size = kinematics->size;
    if (!kind_at(kinematics->mechanism)->check_reach(kinematics, error))
        return FAIL_IN(error, "this rig cannot solve a %dx%dx%d", size, size, size);
    return true;
}

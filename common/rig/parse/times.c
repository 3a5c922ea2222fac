// Fills the tables of slide times and turn times from the keys that are given.
#include "common/rig/parse/times.h"

#include "common/rig/keys/key.h"

#include <string.h>

// `layer_ms` is the general time for each layer, or UNSET.
static bool complete_slides(Kinematics *kinematics, int layer_ms, Error *error)
{
    int deepest = 0;
    EACH_ARM (arm, kinematics)
        if (!kinematics->arms[arm].layer_ms && kinematics->arms[arm].layers > deepest)
            deepest = kinematics->arms[arm].layers;
    for (int from = 0; from < deepest; from++)
        for (int to = from + 1; to <= deepest; to++) {
            int *inward = &kinematics->slide_ms[from][to];
            int *outward = &kinematics->slide_ms[to][from];
            const bool is_missing = *inward == UNSET && *outward == UNSET && layer_ms == UNSET;
            if (is_missing && kinematics->has_motors)
                continue;
            if (is_missing)
                return FAIL(error, ERROR_INPUT, "[slide] needs layer_ms or from_%d_to_%d_ms", from,
                            to);
            if (*inward == UNSET)
                *inward = *outward != UNSET ? *outward : (to - from) * layer_ms;
            if (*outward == UNSET)
                *outward = *inward;
        }
    return true;
}

// `general_ms` has the times for any number of layers, by quarters. Each may be UNSET.
static bool complete_turn(Kinematics *kinematics, int layers, const int general_ms[3], Error *error)
{
    int *quarter = &kinematics->turn_ms[layers][1];
    int *half = &kinematics->turn_ms[layers][2];
    // A general half_ms does not apply to layers that were given a quarter of their own.
    if (*quarter == UNSET) {
        *quarter = general_ms[1];
        *half = *half == UNSET ? general_ms[2] : *half;
    }
    if (*quarter == UNSET && kinematics->has_motors)
        return true;
    if (*quarter == UNSET)
        return FAIL(error, ERROR_INPUT, "[turn] needs quarter_ms or layers_%d_quarter_ms", layers);
    if (*half == UNSET)
        *half = 2 * *quarter;
    if (*half < *quarter || *half > 2 * *quarter)
        return FAIL(error, ERROR_INPUT,
                    "[turn] gives %d layers %d ms for a quarter, so a half must take %d to %d ms, "
                    "not %d",
                    layers, *quarter, *quarter, 2 * *quarter, *half);
    return true;
}

bool times_complete(RigDraft *draft, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    if (!complete_slides(kinematics, draft->layer_ms, error))
        return false;
    // The time for all the layers of the file's own cube holds for rotating any cube.
    memmove(kinematics->turn_ms[kinematics->size], kinematics->turn_ms[draft->file_size],
            sizeof kinematics->turn_ms[0]);
    for (int layers = 1; layers <= kinematics->size; layers++)
        if (!complete_turn(kinematics, layers, draft->turn_ms, error))
            return false;
    return true;
}

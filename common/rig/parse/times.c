// Fills the tables of slide times and turn times from the keys that are given.
#include "common/rig/parse/times.h"

#include "common/rig/keys/key.h"

#include <string.h>

static bool complete_slides(RigDraft *draft, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    const int layer_ms = draft->layer_ms;
    const bool motors_give_times = kinematics->has_motors || draft->ideal_motors.slide_acceleration;
    int deepest = 0;
    EACH_ARM (arm, kinematics)
        if (!kinematics->arms[arm].layer_ms && kinematics->arms[arm].layers > deepest)
            deepest = kinematics->arms[arm].layers;
    for (int from = 0; from < deepest; from++)
        for (int to = from + 1; to <= deepest; to++) {
            int *inward = &kinematics->slide_ms[from][to];
            int *outward = &kinematics->slide_ms[to][from];
            const bool is_missing = *inward == UNSET && *outward == UNSET && layer_ms == UNSET;
            if (is_missing && motors_give_times)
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

static bool complete_turn(RigDraft *draft, int layers, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    const int *general_ms = draft->turn_ms;
    const bool motors_give_times = kinematics->has_motors || draft->ideal_motors.turn_acceleration;
    int *quarter = &kinematics->turn_ms[layers][1];
    int *half = &kinematics->turn_ms[layers][2];
    // A general half_ms does not apply to layers that were given a quarter of their own.
    if (*quarter == UNSET) {
        *quarter = general_ms[1];
        *half = *half == UNSET ? general_ms[2] : *half;
    }
    if (*quarter == UNSET && motors_give_times)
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

// Only faces that stay on their motors cut corners. An arm that slides lets go between two turns.
static bool check_reverse_tolerance(const RigDraft *draft, Error *error)
{
    EACH_JOINT (joint, &draft->rig.kinematics)
        if (joint_is_slide(joint) && draft->reverse_tolerance_line)
            return FAIL(error, ERROR_INPUT,
                        "line %d: reverse_tolerance_degrees is only for motors that are fixed to "
                        "the centres; on this rig, tolerance_degrees holds for both directions",
                        draft->reverse_tolerance_line);
    return true;
}

bool times_complete(RigDraft *draft, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    if (!check_reverse_tolerance(draft, error))
        return false;
    if (!complete_slides(draft, error))
        return false;
    // The time for all the layers of the file's own cube holds for rotating any cube.
    memmove(kinematics->turn_ms[kinematics->size], kinematics->turn_ms[draft->file_size],
            sizeof kinematics->turn_ms[0]);
    for (int layers = 1; layers <= kinematics->size; layers++)
        if (!complete_turn(draft, layers, error))
            return false;
    return true;
}

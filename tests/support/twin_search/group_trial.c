// The trial of one group of joint motions. It steps the mechanics through each moment at which
// something could go wrong.
#include "tests/support/twin_search/group_trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TURN_MOMENTS = 7, MOMENTS_MAX = 96 };

typedef struct {
    const Rig *rig;
    const TwinPose *from;
    const int *to;
    int delay_ms[JOINT_COUNT], ms[JOINT_COUNT];
    bool slides, turns;
    Mechanics mechanics;
} GroupTrial;

static int compare_doubles(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

static int end_ms(const GroupTrial *trial)
{
    int end = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (trial->ms[joint] && trial->delay_ms[joint] + trial->ms[joint] > end)
            end = trial->delay_ms[joint] + trial->ms[joint];
    return end;
}

// Lists the times to check, in order, and returns how many. They lie around each whole depth that a
// slide passes, and at each seventh of a turn.
static int list_moments(const GroupTrial *trial, double *moments)
{
    int count = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int parts =
            joint_is_slide(joint) ? abs(trial->to[joint] - trial->from->at[joint]) : TURN_MOMENTS;
        for (int part = 0; trial->ms[joint] && part <= parts; part++) {
            const double at = trial->delay_ms[joint] + (double)trial->ms[joint] * part / parts;
            moments[count++] = at;
            if (joint_is_slide(joint))
                moments[count++] = at + 0.25;
        }
    }
    qsort(moments, (size_t)count, sizeof *moments, compare_doubles);
    return count;
}

// Plays the group with its present delays, and returns whether the cube is neither dropped nor
// jammed.
static bool survives(GroupTrial *trial)
{
    static Mechanics fresh;
    if (fresh.cubelets.size != trial->rig->kinematics.size) {
        const Cube cube = cube_solved(trial->rig->kinematics.size);
        fresh = mechanics_from_cube(trial->rig, &cube);
    }
    Mechanics *mechanics = &trial->mechanics;
    *mechanics = fresh;
    mechanics->kinematics = &trial->rig->kinematics;
    mechanics->settings = &trial->rig->twin;
    mechanics->slip_hundredths = trial->from->slip_hundredths;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        mechanics->joint[joint] = mechanics->effective[joint] = trial->from->at[joint];
        mechanics->has_flipped |=
            trial->rig->kinematics.arms[joint_arm(joint)].part.tips_cube && trial->from->at[joint];
    }
    double moments[MOMENTS_MAX];
    const int count = list_moments(trial, moments);
    for (int i = 0; i < count; i++) {
        double at[JOINT_COUNT];
        for (int joint = 0; joint < JOINT_COUNT; joint++) {
            const double share =
                (moments[i] - trial->delay_ms[joint]) / (trial->ms[joint] ? trial->ms[joint] : 1);
            at[joint] = trial->from->at[joint] +
                        (trial->to[joint] - trial->from->at[joint]) * fmin(1, fmax(0, share));
        }
        Error error;
        if ((i == 0 || moments[i] > moments[i - 1]) && !mechanics_move(mechanics, at, &error))
            return false;
    }
    mechanics_rest(mechanics, 0);
    return true;
}

static bool lets_go(const GroupTrial *trial, int joint)
{
    const int hold = kinematics_hold_depth(&trial->rig->kinematics, joint_arm(joint));
    return joint_is_slide(joint) && trial->from->at[joint] >= hold && trial->to[joint] < hold;
}

// Finds the least delays of the slides that let go of the cube, and returns false if none help.
// They all start by waiting for the other joints to end. A binary search then shortens each wait in
// turn.
static bool find_delays(GroupTrial *trial)
{
    const int longest = end_ms(trial);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        trial->delay_ms[joint] = lets_go(trial, joint) ? longest : 0;
    if (!survives(trial))
        return false;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int enough = trial->delay_ms[joint];
        for (int too_little = -1; enough - too_little > 1;) {
            trial->delay_ms[joint] = too_little < 0 ? 0 : (too_little + enough) / 2;
            if (survives(trial))
                enough = trial->delay_ms[joint];
            else
                too_little = trial->delay_ms[joint];
        }
        trial->delay_ms[joint] = enough;
    }
    return survives(trial);
}

// Returns the number of layers by which a wrist's turn is timed.
static int layers_carried(const GroupTrial *trial, Arm arm, bool turns_whole_cube)
{
    const Kinematics *kinematics = &trial->rig->kinematics;
    const int depth = trial->from->at[joint_of_slide(arm)];
    if (kinematics->arms[arm].part.carries_cube)
        return kinematics->size - trial->from->at[joint_of_slide(ARM_U)];
    if (depth == 0)
        return 1;
    return turns_whole_cube ? kinematics->size : depth;
}

// A wrist's time goes by the layers that it carries, which only the trial shows.
static void time_wrists(GroupTrial *trial, const GroupTrialResult *result)
{
    const Rig *rig = trial->rig;
    Cube cube = cube_solved(rig->kinematics.size);
    for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++)
        cube.colour[sticker] = (uint8_t)sticker_face(rig->kinematics.size, result->source[sticker]);
    EACH_ARM (arm, &rig->kinematics) {
        const int joint = joint_of_wrist(arm);
        const int quarters = abs(trial->to[joint] - trial->from->at[joint]);
        const int layers = layers_carried(trial, arm, cube_is_solved(&cube));
        trial->ms[joint] = quarters / 2 * rig->kinematics.turn_ms[layers][2] +
                           quarters % 2 * rig->kinematics.turn_ms[layers][1];
    }
}

static int settle_ms(const GroupTrial *trial)
{
    const Rig *rig = trial->rig;
    int ms = (int)fmax(trial->slides ? rig->kinematics.slide_settle_ms : 0,
                       trial->turns ? rig->kinematics.turn_settle_ms : 0);
    bool enters = false;
    EACH_ARM (arm, &rig->kinematics)
        enters |= rig->kinematics.arms[arm].turns && !trial->from->at[joint_of_slide(arm)] &&
                  trial->to[joint_of_slide(arm)];
    ms += enters ? rig->kinematics.wiggle_ms : 0;
    return ms + (trial->from->slip_hundredths && !trial->mechanics.slip_hundredths
                     ? rig->kinematics.square_ms
                     : 0);
}

static void read_stickers(const Cubelets *cubelets, uint8_t *source)
{
    for (const Cubelet *cubelet = cubelets->items; cubelet < cubelets->items + cubelets->count;
         cubelet++)
        for (Face side = FACE_U; side < FACE_COUNT; side++) {
            Point point = cubelet->home;
            point.at[face_axis(side)] += face_side(side);
            if (cubelet->paint[side] != UNPAINTED)
                source[sticker_at(cubelets->size, cubelet_move_point(cubelet, point))] =
                    (uint8_t)sticker_at(cubelets->size, point);
        }
}

bool group_trial_run(const Rig *rig, const TwinPose *from, const int to[JOINT_COUNT],
                     GroupTrialResult *result)
{
    GroupTrial trial = {.rig = rig, .from = from, .to = to};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (to[joint] == from->at[joint])
            continue;
        trial.slides |= joint_is_slide(joint);
        trial.turns |= !joint_is_slide(joint);
        trial.ms[joint] = joint_is_slide(joint)
                              ? kinematics_slide_ms(&rig->kinematics, joint_arm(joint),
                                                    from->at[joint], to[joint])
                              : rig->kinematics.turn_ms[1][1];
    }
    if (!trial.slides && !trial.turns)
        return false;
    const bool is_possible = survives(&trial) || (trial.slides && find_delays(&trial));
    if (!is_possible)
        return false;
    *result = (GroupTrialResult){.pose.slip_hundredths = trial.mechanics.slip_hundredths};
    memcpy(result->pose.at, to, sizeof result->pose.at);
    read_stickers(&trial.mechanics.cubelets, result->source);
    time_wrists(&trial, result);
    result->ms = end_ms(&trial) + settle_ms(&trial);
    return true;
}

// End stops, forks that meet, layers that creep out of line, and the turning itself.
#include "twin/physics/physics_step.h"

#include <string.h>

static const double RANGE_SPARE = 0.3; // of a quarter turn, between a wrist's range and its stop

static const Physics *physics_of(const Kinematics *kinematics)
{
    static const Physics *const physics[MECHANISM_COUNT] = {
        &PHYSICS_OF_GRIPPERS, &PHYSICS_OF_CLAWS, &PHYSICS_OF_TURNTABLE, &PHYSICS_OF_DIRECT};
    return physics[kinematics->mechanism];
}

double mechanics_snap_to_whole(double at, double tolerance)
{
    const double off = at - round(at);
    return round(at) + copysign(fmax(0, fabs(off) - tolerance) / (1 - 2 * tolerance), off);
}

Mechanics mechanics_from_cube(const Rig *rig, const Cube *cube)
{
    Mechanics mechanics = {.kinematics = &rig->kinematics,
                           .settings = &rig->twin,
                           .cubelets = cubelets_from_cube(cube)};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        mechanics.joint[joint_of_slide(arm)] = rig->kinematics.arms[arm].start_depth;
    return mechanics;
}

bool mechanics_is_square(const Mechanics *mechanics)
{
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        if (fabs(mechanics->off_square[layer]) > PLAY)
            return false;
    return true;
}

static bool sticks_out(const Shift *shift, Arm arm)
{
    const unsigned clashes = shift->mechanics->kinematics->arms[arm].clashes;
    const double at = shift->joint[joint_of_wrist(arm)];
    return clashes && shift_reach(shift, arm) > PLAY &&
           (!is_whole(at) || clashes >> (lround(at) & 3) & 1);
}

static bool is_under_way(const Shift *shift, Arm arm)
{
    return fabs(shift_of_slide(shift, arm)) > 0 && !is_whole(shift->joint[joint_of_slide(arm)]);
}

static bool check_neighbours(const Shift *shift, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other))
            continue;
        if (sticks_out(shift, arm) && sticks_out(shift, other))
            return shift_jam(shift, arm, "hit the fork of", other, "");
        if (!shift->mechanics->kinematics->slides_overlap && is_under_way(shift, arm) &&
            is_under_way(shift, other))
            return shift_jam(shift, arm, "slid together with", other, "");
    }
    return true;
}

static bool move_arm(Shift *shift, Arm arm)
{
    const Physics *physics = physics_of(shift->mechanics->kinematics);
    const RigArm *own = &shift->mechanics->kinematics->arms[arm];
    const double angle = shift->joint[joint_of_wrist(arm)];
    const double depth = shift->joint[joint_of_slide(arm)];
    const bool turns = fabs(shift_of_wrist(shift, arm)) > 0;
    const bool slides = fabs(shift_of_slide(shift, arm)) > 0;
    if (turns && (!own->turns || (own->is_limited && (angle < own->least_quarters - RANGE_SPARE ||
                                                      angle > own->most_quarters + RANGE_SPARE))))
        return shift_jam(shift, arm, "ran into the end of its range", ARM_COUNT, "");
    if (depth < -PLAY || depth > own->layers + PLAY)
        return shift_jam(shift, arm, "ran into the end of its slide", ARM_COUNT, "");
    shift->mechanics->has_slid |= slides;
    return (!turns || physics->turn(shift, arm)) && (!slides || physics->slide(shift, arm)) &&
           (!(turns || slides) || check_neighbours(shift, arm));
}

static bool turn_layers(const Shift *shift)
{
    Mechanics *mechanics = shift->mechanics;
    double twist = 0;
    for (int layer = 1; layer < mechanics->cubelets.size; layer++)
        twist = fmax(twist, fabs(shift->turned[layer] - shift->turned[layer - 1]));
    if (twist > PLAY && mechanics->slip_hundredths > mechanics->settings->jam_hundredths)
        return FAIL(shift->error, ERROR_FAILED, "jammed: the layers were %.1f degrees out of line",
                    mechanics->slip_hundredths / 100.0);
    mechanics->twisted += twist;
    mechanics->axis = shift->axis;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++) {
        double *angle = &mechanics->off_square[layer];
        *angle += shift->turned[layer];
        const int quarters = (int)lround(*angle);
        if (quarters)
            cubelets_turn_layer(&mechanics->cubelets, mechanics->axis, layer, quarters);
        *angle = is_whole(*angle) && shift->turned[layer] == 0 ? 0 : *angle - quarters;
    }
    return true;
}

void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT])
{
    mechanics->in_hand = true;
    mechanics->has_flipped = false;
    mechanics->slip_hundredths = 0;
    memset(mechanics->off_square, 0, sizeof mechanics->off_square);
    memcpy(mechanics->joint, joint, sizeof mechanics->joint);
}

// A wiggle stays within the play of the fingers, and so only shakes the layers.
static void feel(Mechanics *mechanics, const double *joint, double felt[JOINT_COUNT])
{
    const double wiggle = mechanics->kinematics->wiggle_degrees / 90.0;
    for (int i = 0; i < JOINT_COUNT; i++) {
        const bool has_play = wiggle > 0 && !joint_is_slide(i);
        felt[i] = has_play ? mechanics_snap_to_whole(joint[i], 1.2 * wiggle) : joint[i];
        mechanics->has_wiggled |=
            has_play && joint[i + 1] > PLAY && fabs(joint[i] - round(joint[i])) > 0.8 * wiggle;
    }
}

void mechanics_set_positions(Mechanics *mechanics, const double joint[JOINT_COUNT])
{
    feel(mechanics, joint, mechanics->joint);
}

bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error)
{
    const bool is_held = physics_of(mechanics->kinematics)->is_held(mechanics->kinematics, joint);
    if (mechanics->in_hand && !is_held) {
        mechanics_move_in_hand(mechanics, joint);
        return true;
    }
    mechanics->in_hand = mechanics->is_away = false;
    double felt[JOINT_COUNT];
    feel(mechanics, joint, felt);
    Shift shift = {mechanics, felt, mechanics->axis, {0}, error};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!move_arm(&shift, arm))
            return false;
    if (!(is_held || FAIL(error, ERROR_FAILED, "the cube was dropped")) || !turn_layers(&shift))
        return false;
    memcpy(mechanics->joint, felt, sizeof mechanics->joint);
    return true;
}

void mechanics_rest(Mechanics *mechanics)
{
    const Kinematics *kinematics = mechanics->kinematics;
    bool is_squared = mechanics->has_slid;
    EACH_ARM (arm, kinematics)
        is_squared &= !kinematics_arm_squares(kinematics, arm) ||
                      mechanics->joint[joint_of_slide(arm)] > 1 - PLAY;
    int slip = mechanics->slip_hundredths;
    if (mechanics->twisted > 0.5)
        slip += mechanics->settings->slip_hundredths;
    else if (mechanics->has_wiggled && mechanics->twisted <= PLAY)
        slip -= 100 * kinematics->wiggle_degrees / 2; // on the way out, and again on the way back
    mechanics->slip_hundredths = is_squared || slip < 0 ? 0 : slip;
    mechanics->twisted = 0;
    mechanics->has_slid = mechanics->has_wiggled = false;
}

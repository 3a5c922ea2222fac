// The twin's mechanics: the rules that hold for every kind of mechanism. They cover end stops,
// forks that collide, layers that creep out of line, and the turning itself. The rest are in
// kinds/.
#include "twin/physics/mechanics.h"

#include "twin/physics/kinds/kinds.h"

#include <string.h>

static const double END_STOP_MARGIN_QUARTERS = 0.3; // between a wrist's range and its end stop

static const MechanismPhysics *physics_of(const Kinematics *kinematics)
{
#define ROW(word, NAME) &PHYSICS_OF_##NAME,
    static const MechanismPhysics *const physics[] = {MECHANISM_TABLE(ROW)};
    return physics[kinematics->mechanism];
}

double mechanics_snap_to_whole(double position, double tolerance)
{
    const double off = position - round(position);
    return round(position) + copysign(fmax(0, fabs(off) - tolerance) / (1 - 2 * tolerance), off);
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

// Returns whether an arm's fork is where a neighbour's fork could hit it.
static bool is_fork_in_the_way(const PhysicsStep *step, Arm arm)
{
    const unsigned clashing_quarters = step->mechanics->kinematics->arms[arm].clashes;
    const double angle = step->joint[joint_of_wrist(arm)];
    if (!clashing_quarters)
        return false;
    if (!physics_is_engaged(step, arm))
        return false;
    if (!mechanics_is_whole(angle))
        return true;
    return clashing_quarters >> (lround(angle) & 3) & 1;
}

static bool do_forks_collide(const PhysicsStep *step, Arm arm, Arm other)
{
    return is_fork_in_the_way(step, arm) && is_fork_in_the_way(step, other);
}

static bool is_sliding_between_depths(const PhysicsStep *step, Arm arm)
{
    return physics_slide_moves(step, arm) && !mechanics_is_whole(step->joint[joint_of_slide(arm)]);
}

static bool do_slides_collide(const PhysicsStep *step, Arm arm, Arm other)
{
    if (step->mechanics->kinematics->slides_overlap)
        return false;
    return is_sliding_between_depths(step, arm) && is_sliding_between_depths(step, other);
}

static bool check_neighbours(const PhysicsStep *step, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other))
            continue;
        if (do_forks_collide(step, arm, other))
            return physics_jam_with(step, arm, "hit the fork of", other);
        if (do_slides_collide(step, arm, other))
            return physics_jam_with(step, arm, "slid together with", other);
    }
    return true;
}

static bool can_wrist_reach(const RigArm *arm, double angle)
{
    if (!arm->turns)
        return false;
    if (!arm->is_limited)
        return true;
    if (angle < arm->least_quarters - END_STOP_MARGIN_QUARTERS)
        return false;
    return angle <= arm->most_quarters + END_STOP_MARGIN_QUARTERS;
}

static bool check_end_stops(const PhysicsStep *step, Arm arm)
{
    const RigArm *rig_arm = &step->mechanics->kinematics->arms[arm];
    const double depth = step->joint[joint_of_slide(arm)];
    if (physics_wrist_moves(step, arm))
        if (!can_wrist_reach(rig_arm, step->joint[joint_of_wrist(arm)]))
            return physics_jam(step, arm, "ran into the end of its range");
    if (depth < -MECHANICS_EPSILON)
        return physics_jam(step, arm, "ran into the end of its slide");
    if (depth > rig_arm->layers + MECHANICS_EPSILON)
        return physics_jam(step, arm, "ran into the end of its slide");
    return true;
}

// Adds what one arm does to the step's layers. Returns false if the arm jams.
static bool move_arm(PhysicsStep *step, Arm arm)
{
    const MechanismPhysics *physics = physics_of(step->mechanics->kinematics);
    const bool turns = physics_wrist_moves(step, arm);
    const bool slides = physics_slide_moves(step, arm);
    if (!check_end_stops(step, arm))
        return false;
    step->mechanics->has_slid |= slides;
    if (turns && !physics->turn(step, arm))
        return false;
    if (slides && !physics->slide(step, arm))
        return false;
    if (turns || slides)
        return check_neighbours(step, arm);
    return true;
}

// Returns the most that two neighbouring layers turn against each other in a step.
static double twist_quarters_of(const PhysicsStep *step)
{
    double twist = 0;
    for (int layer = 1; layer < step->mechanics->cubelets.size; layer++)
        twist = fmax(twist, fabs(step->layer_quarters[layer] - step->layer_quarters[layer - 1]));
    return twist;
}

// Layers that have slipped too far out of line cannot turn against each other.
static bool check_slip(const Mechanics *mechanics, double twist_quarters, Error *error)
{
    if (twist_quarters <= MECHANICS_EPSILON)
        return true;
    if (mechanics->slip_hundredths <= mechanics->settings->jam_hundredths)
        return true;
    return FAIL(error, ERROR_FAILED, "jammed: the layers were %.1f degrees out of line",
                mechanics->slip_hundredths / 100.0);
}

// A layer's cubelets take a whole quarter turn as it passes the half-way point.
static void turn_layer(Mechanics *mechanics, int layer, double by_quarters)
{
    const double angle = mechanics->off_square[layer] + by_quarters;
    const int whole_quarters = (int)lround(angle);
    if (whole_quarters)
        cubelets_turn_layer(&mechanics->cubelets, mechanics->axis, layer, whole_quarters);
    // A layer that rests square is set to exactly 0, so that rounding errors do not add up.
    const bool rests_square = mechanics_is_whole(angle) && by_quarters == 0;
    mechanics->off_square[layer] = rests_square ? 0 : angle - whole_quarters;
}

static bool turn_layers(const PhysicsStep *step)
{
    Mechanics *mechanics = step->mechanics;
    const double twist_quarters = twist_quarters_of(step);
    if (!check_slip(mechanics, twist_quarters, step->error))
        return false;
    mechanics->twist_quarters += twist_quarters;
    mechanics->axis = step->axis;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        turn_layer(mechanics, layer, step->layer_quarters[layer]);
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

// Fills `effective` with the positions that act on the cube. A wiggle stays within the play of the
// fingers, so it turns no layer: it is taken out of the positions, and noted in `has_wiggled`.
static void absorb_wiggles(Mechanics *mechanics, const double joint[JOINT_COUNT],
                           double effective[JOINT_COUNT])
{
    memmove(effective, joint, JOINT_COUNT * sizeof *effective);
    if (mechanics->kinematics->wiggle_degrees <= 0)
        return;
    const double wiggle_quarters = mechanics->kinematics->wiggle_degrees / 90.0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const double angle = joint[joint_of_wrist(arm)];
        effective[joint_of_wrist(arm)] = mechanics_snap_to_whole(angle, 1.2 * wiggle_quarters);
        if (joint[joint_of_slide(arm)] > MECHANICS_EPSILON)
            mechanics->has_wiggled |= fabs(angle - round(angle)) > 0.8 * wiggle_quarters;
    }
}

void mechanics_set_positions(Mechanics *mechanics, const double joint[JOINT_COUNT])
{
    absorb_wiggles(mechanics, joint, mechanics->joint);
}

bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error)
{
    const bool is_held = physics_of(mechanics->kinematics)->is_held(mechanics->kinematics, joint);
    const bool stays_in_hand = mechanics->in_hand && !is_held;
    if (stays_in_hand) {
        mechanics_move_in_hand(mechanics, joint);
        return true;
    }
    mechanics->in_hand = false;
    mechanics->is_out_of_view = false;
    double effective[JOINT_COUNT];
    absorb_wiggles(mechanics, joint, effective);
    PhysicsStep step = {
        .mechanics = mechanics, .joint = effective, .axis = mechanics->axis, .error = error};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!move_arm(&step, arm))
            return false;
    if (!is_held)
        return FAIL(error, ERROR_FAILED, "the cube was dropped");
    if (!turn_layers(&step))
        return false;
    memcpy(mechanics->joint, effective, sizeof mechanics->joint);
    return true;
}

// Returns whether the motion since the last rest has brought in every arm that squares the cube.
static bool has_been_squared(const Mechanics *mechanics)
{
    if (!mechanics->has_slid)
        return false;
    EACH_ARM (arm, mechanics->kinematics) {
        if (!kinematics_arm_squares(mechanics->kinematics, arm))
            continue;
        if (mechanics->joint[joint_of_slide(arm)] <= 1 - MECHANICS_EPSILON)
            return false;
    }
    return true;
}

// Returns the slip that the motion since the last rest leaves, in hundredths of a degree.
static int slip_after_motion(const Mechanics *mechanics)
{
    const int slip = mechanics->slip_hundredths;
    if (has_been_squared(mechanics))
        return 0;
    if (mechanics->twist_quarters > 0.5)
        return slip + mechanics->settings->slip_hundredths;
    if (mechanics->twist_quarters > MECHANICS_EPSILON)
        return slip;
    if (!mechanics->has_wiggled)
        return slip;
    // A wiggle takes half of its angle away on the way out, and half on the way back.
    const int removed = 100 * mechanics->kinematics->wiggle_degrees / 2;
    return slip > removed ? slip - removed : 0;
}

void mechanics_rest(Mechanics *mechanics)
{
    mechanics->slip_hundredths = slip_after_motion(mechanics);
    mechanics->twist_quarters = 0;
    mechanics->has_slid = mechanics->has_wiggled = false;
}

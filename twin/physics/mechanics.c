// The twin's mechanics: the rules that hold for every kind of mechanism. They cover end stops,
// forks that collide, and the turning itself. The rest are in kinds/.
//
// The rules judge the joints' positions without their dead bands. So a joint that is near enough to
// a stop rests there as far as they know, and the next motion may begin.
#include "twin/physics/mechanics.h"

#include "twin/physics/kinds/kinds.h"
#include "twin/physics/slip.h"

#include <string.h>

static const double END_STOP_MARGIN_QUARTERS = 0.3; // between a wrist's range and its end stop
static const double LEAST_PART = 1.0 / 1024; // of a step that is split

static const MechanismPhysics *physics_of(const Kinematics *kinematics)
{
#define ROW(word, NAME) &PHYSICS_OF_##NAME,
    static const MechanismPhysics *const physics[] = {MECHANISM_TABLE(ROW)};
    return physics[kinematics->mechanism];
}

Mechanics mechanics_from_cube(const Rig *rig, const Cube *cube)
{
    Mechanics mechanics = {
        .kinematics = &rig->kinematics,
        .bands = dead_bands_from_limits(rig, dead_bands_claimed_limits(&rig->kinematics)),
        .cubelets = cubelets_from_cube(cube)};
    double joint[JOINT_COUNT] = {0};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        joint[joint_of_slide(arm)] = rig->kinematics.arms[arm].start_depth;
    mechanics_set_positions(&mechanics, joint);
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
    if (!turns && !slides)
        return true;
    if (!check_end_stops(step, arm))
        return false;
    if (turns && !physics->turn(step, arm))
        return false;
    if (slides && !physics->slide(step, arm))
        return false;
    return check_neighbours(step, arm);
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

void mechanics_set_positions(Mechanics *mechanics, const double joint[JOINT_COUNT])
{
    for (int i = 0; i < JOINT_COUNT; i++) {
        mechanics->effective[i] = dead_bands_remove(&mechanics->bands, i, joint[i]);
        mechanics->joint[i] = joint[i];
    }
}

void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT])
{
    mechanics->in_hand = true;
    mechanics->has_flipped = false;
    mechanics->slip_hundredths = 0;
    mechanics->turn = (LayerTurn){0};
    memset(mechanics->off_square, 0, sizeof mechanics->off_square);
    mechanics_set_positions(mechanics, joint);
}

// Makes one step, in which the rules take all motion to happen at once.
static bool make_step(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error)
{
    double effective[JOINT_COUNT];
    for (int i = 0; i < JOINT_COUNT; i++)
        effective[i] = joint[i] == mechanics->joint[i]
                           ? mechanics->effective[i]
                           : dead_bands_remove(&mechanics->bands, i, joint[i]);
    const MechanismPhysics *physics = physics_of(mechanics->kinematics);
    const bool is_held = physics->is_held(mechanics->kinematics, effective);
    if (mechanics->in_hand && !is_held) {
        mechanics_move_in_hand(mechanics, joint);
        return true;
    }
    mechanics->in_hand = false;
    mechanics->is_out_of_view = false;
    PhysicsStep step = {.mechanics = mechanics,
                        .actual = joint,
                        .joint = effective,
                        .axis = mechanics->axis,
                        .has_flipped = mechanics->has_flipped,
                        .clockwise_arms = mechanics->clockwise_arms,
                        .error = error};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!move_arm(&step, arm))
            return false;
    if (physics->check && !physics->check(&step))
        return false;
    if (!is_held)
        return FAIL(error, ERROR_FAILED, "the cube was dropped");
    if (!slip_follow_step(&step))
        return false;
    mechanics->axis = step.axis;
    mechanics->has_flipped = step.has_flipped;
    mechanics->clockwise_arms = step.clockwise_arms;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        turn_layer(mechanics, layer, step.layer_quarters[layer]);
    memmove(mechanics->joint, joint, sizeof mechanics->joint);
    memcpy(mechanics->effective, effective, sizeof mechanics->effective);
    return true;
}

// Within one step, a joint may enter its dead band before another leaves its own. So a step that
// fails is split by bisection, and only the failure of a tiny part counts.
static bool make_step_in_parts(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error)
{
    double from[JOINT_COUNT];
    memcpy(from, mechanics->joint, sizeof from);
    Error ignored;
    double done = 0;
    double part = 1;
    while (done < 1) {
        const double share = fmin(1, done + part);
        double between[JOINT_COUNT];
        for (int i = 0; i < JOINT_COUNT; i++)
            between[i] = joint[i] - (1 - share) * (joint[i] - from[i]);
        if (make_step(mechanics, between, part > LEAST_PART ? &ignored : error)) {
            done = share;
            part *= 2;
        } else if (part > LEAST_PART) {
            part /= 2;
        } else {
            return false;
        }
    }
    return true;
}

bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error)
{
    if (mechanics->bands.allow_overlap)
        return make_step_in_parts(mechanics, joint, error);
    return make_step(mechanics, joint, error);
}

void mechanics_rest(Mechanics *mechanics, unsigned moving_joints)
{
    bool turns = false;
    bool slides = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        turns |= moving_joints >> joint_of_wrist(arm) & 1;
        slides |= moving_joints >> joint_of_slide(arm) & 1;
    }
    if (!turns)
        slip_note_wrists_rest(mechanics);
    if (!slides)
        slip_note_slides_rest(mechanics);
}

LayerAngles mechanics_layer_angles(const Mechanics *mechanics)
{
    const int size = mechanics->cubelets.size;
    LayerAngles angles = {0};
    EACH_ARM (arm, mechanics->kinematics) {
        const int wrist = joint_of_wrist(arm);
        const double in_band = mechanics->joint[wrist] - mechanics->effective[wrist];
        if (in_band == 0 || mechanics->in_hand)
            continue;
        const int side = face_side(arm_face(arm));
        const int layers = physics_of(mechanics->kinematics)->layers_carried(mechanics, arm);
        for (int from_arm = 0; from_arm < layers; from_arm++)
            angles.quarters[face_axis(arm_face(arm))][side > 0 ? size - 1 - from_arm : from_arm] =
                -side * in_band;
    }
    for (int layer = 0; layer < size; layer++)
        angles.quarters[mechanics->axis][layer] += mechanics->off_square[layer];
    return angles;
}

// Rounds motor steps to whole positions, always towards the more dangerous one, for the rules.
#include "motion/interlock/clearance.h"

#include "common/base/clock.h"
#include "motion/interlock/coupling.h"
#include "motion/mechanisms/mechanism.h"
#include "motion/stops.h"

#include <stdlib.h>

// The moves in the terms of the rules.
typedef struct {
    Pose from, to;
    Effect effect;
} PoseChange;

static char letter_of(int joint)
{
    return arm_letter(joint_arm(joint));
}

static bool is_at_stop(const Rig *rig, int joint, int32_t steps)
{
    return stops_distance(rig, joint, steps) <= rig_tolerance_steps(rig, joint);
}

// Returns the depth that a slide is at, or else the next one inwards.
static int inner_depth(const Rig *rig, int joint, int32_t steps)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    if (is_at_stop(rig, joint, steps))
        return stops_nearest(rig, joint, steps);
    const int sign = motor->depth[1] > motor->depth[0] ? 1 : -1;
    int depth = 0;
    while (depth < motor->layers && (steps - motor->depth[depth]) * sign > 0)
        depth++;
    return depth;
}

// A wrist that is not square counts as sideways, where its fork is most in the way.
static int worst_position(const Rig *rig, int joint, int32_t steps)
{
    if (joint_is_slide(joint))
        return inner_depth(rig, joint, steps);
    return is_at_stop(rig, joint, steps) ? stops_nearest(rig, joint, steps) : 1;
}

static int32_t travel_of(const JointMove *move)
{
    return move->to_steps - move->segment.from_steps;
}

// Returns whether opposite wrists turn the same way round the cube by one angle, to within a step.
static bool turn_as_one(const Rig *rig, const JointMove *move, const JointMove *opposite)
{
    const int64_t turn = rig->wiring.motors[move->segment.joint].steps_per_turn;
    const int64_t opposite_turn = rig->wiring.motors[opposite->segment.joint].steps_per_turn;
    return llabs(travel_of(move) * opposite_turn + travel_of(opposite) * turn) <=
           (turn > opposite_turn ? turn : opposite_turn);
}

// A turn that is not from stop to stop follows the rules of a quarter turn. If the opposite wrist
// turns by another angle, one of the two counts double.
static int quarters_of(const Concurrent *concurrent, Arm arm)
{
    const Rig *rig = concurrent->rig;
    const int joint = joint_of_wrist(arm);
    const JointMove *move = concurrent->moves[joint];
    const JointMove *opposite = concurrent->moves[joint_of_wrist(arm_opposite(arm))];
    const int sign = travel_of(move) < 0 ? -1 : 1;
    if (joint_move_is_whole(rig, move) && (!opposite || joint_move_is_whole(rig, opposite)))
        return travel_of(move) / stops_steps(rig, joint, 1);
    if (opposite && arm % 2 == 0 && !turn_as_one(rig, move, opposite))
        return 2 * sign;
    return sign;
}

static PoseChange change_of(const Concurrent *concurrent)
{
    const Rig *rig = concurrent->rig;
    PoseChange change = {0};
    EACH_JOINT (joint, &rig->kinematics) {
        const JointMove *move = concurrent->moves[joint];
        change.from.at[joint] = worst_position(rig, joint, concurrent->steps[joint]);
        change.to.at[joint] = change.from.at[joint];
        if (move && joint_is_slide(joint))
            change.to.at[joint] = inner_depth(rig, joint, move->to_steps);
        else if (move)
            change.to.at[joint] += quarters_of(concurrent, joint_arm(joint));
    }
    return change;
}

// Forks that are already in each other's way may part.
static bool is_parting(const Concurrent *concurrent, const PoseChange *change)
{
    const Rig *rig = concurrent->rig;
    EACH_JOINT (joint, &rig->kinematics) {
        const JointMove *move = concurrent->moves[joint];
        const int *depth = rig->wiring.motors[joint].depth;
        if (!move)
            continue;
        if (!joint_is_slide(joint))
            return false;
        if ((travel_of(move) > 0) == (depth[1] > depth[0]))
            return false;
    }
    return !mechanism_may_move(&rig->kinematics, &change->from, &change->from, &(Effect){0}, NULL);
}

// A coupled wrist may turn alone if that only brings it into line with its opposite.
static bool is_lining_up(const Concurrent *concurrent)
{
    int count = 0;
    const JointMove *move = NULL;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (concurrent->moves[joint]) {
            move = concurrent->moves[joint];
            count++;
        }
    if (count != 1 || joint_is_slide(move->segment.joint))
        return false;
    const int32_t needed = coupling_steps_into_line(concurrent->rig, concurrent->steps,
                                                    joint_arm(move->segment.joint));
    return needed && travel_of(move) == needed;
}

static bool ask_rules(const Concurrent *concurrent, PoseChange *change, Error *error)
{
    Kinematics unlimited = concurrent->rig->kinematics; // limits.c checks the ranges, in steps
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        unlimited.arms[arm].is_limited = false;
    return mechanism_may_move(&unlimited, &change->from, &change->to, &change->effect, error);
}

// Asks the rules, but allows the two kinds of move that lead out of a pose that they forbid.
static bool check_rules(const Concurrent *concurrent, PoseChange *change, Error *error)
{
    if (ask_rules(concurrent, change, error))
        return true;
    if (is_parting(concurrent, change))
        return true;
    return is_lining_up(concurrent);
}

// Returns whether the joint rests away from its stops, or makes a move that is not from one to
// another. The rules cannot see all that such a joint is in the way of.
static bool is_between_stops(const Concurrent *concurrent, int joint)
{
    const JointMove *move = concurrent->moves[joint];
    if (move)
        return !joint_move_is_whole(concurrent->rig, move);
    return !is_at_stop(concurrent->rig, joint, concurrent->steps[joint]);
}

// Refuses the move of `joint` if the joint `other`, which is between stops, is in its way.
static bool check_between(const Concurrent *concurrent, const Pose *from, int joint, int other,
                          Error *error)
{
    const Kinematics *kinematics = &concurrent->rig->kinematics;
    if (joint_is_slide(joint) && joint_is_slide(other))
        return true;
    if (joint_is_slide(joint))
        return FAIL(error, ERROR_FAILED, "arm %c would slide while arm %c is out of square",
                    letter_of(joint), letter_of(other));
    if (joint_is_slide(other)) {
        if (concurrent->moves[other])
            return FAIL(error, ERROR_FAILED, "an arm would turn while one slides");
        if (!mechanism_wrist_is_loaded(kinematics, from, joint_arm(joint)))
            return true;
        return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is between layers",
                    letter_of(joint), letter_of(other));
    }
    if (kinematics->arms[joint_arm(other)].layers) // an arm with no slide always has its layer
        return true;
    if (!arms_are_neighbours(joint_arm(joint), joint_arm(other)))
        return true;
    return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is out of square",
                letter_of(joint), letter_of(other));
}

static bool check_joints_between_stops(const Concurrent *concurrent, const Pose *from, Error *error)
{
    const Kinematics *kinematics = &concurrent->rig->kinematics;
    EACH_JOINT (other, kinematics) {
        if (!is_between_stops(concurrent, other))
            continue;
        EACH_JOINT (joint, kinematics)
            if (concurrent->moves[joint] && !check_between(concurrent, from, joint, other, error))
                return false;
    }
    return true;
}

// Two arms that rotate the whole cube between them must start and end together. Coupled ones must
// keep together on the way too.
static bool is_in_step(const Concurrent *concurrent, const PoseChange *change, Arm arm)
{
    const JointMove *move = concurrent->moves[joint_of_wrist(arm)];
    const JointMove *other = concurrent->moves[joint_of_wrist(arm_opposite(arm))];
    if (!move || !other)
        return true;
    if (!turn_as_one(concurrent->rig, move, other)) // each turns its own layers
        return true;
    if (effect_twists(&change->effect, concurrent->rig->kinematics.size))
        return true;
    const bool both_grip =
        pose_depth(&change->from, arm) && pose_depth(&change->from, arm_opposite(arm));
    if (!both_grip)
        return true;
    if (move->segment.start_ns != other->segment.start_ns)
        return false;
    if (move->segment.duration_ns != other->segment.duration_ns)
        return false;
    if (!coupling_ramps_differ(concurrent->rig, &move->segment, &other->segment))
        return true;
    return !coupling_holds(concurrent->rig, concurrent->steps, arm);
}

// Returns whether the core of one joint's move starts before that of another's has ended. A move
// that was sent earlier always does, since the later one may be put off.
static bool starts_before_end_of(const Concurrent *concurrent, int starting, int ending)
{
    const Rig *rig = concurrent->rig;
    if (concurrent->earlier >> starting & 1)
        return true;
    const int64_t start_ns = joint_move_core_start_ns(rig, concurrent->moves[starting],
                                                      rig_tolerance_steps(rig, starting));
    const int64_t end_ns =
        joint_move_core_end_ns(rig, concurrent->moves[ending], rig_tolerance_steps(rig, ending));
    return start_ns + ROUNDING_NS < end_ns;
}

static bool slide_at_once(const Concurrent *concurrent, Arm arm, Arm other_arm)
{
    const int joint = joint_of_slide(arm);
    const int other = joint_of_slide(other_arm);
    if (!concurrent->moves[joint] || !concurrent->moves[other])
        return false;
    if (concurrent->earlier >> joint & concurrent->earlier >> other & 1)
        return false;
    return starts_before_end_of(concurrent, joint, other) &&
           starts_before_end_of(concurrent, other, joint);
}

static bool check_slides_take_turns(const Concurrent *concurrent, Error *error)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        for (Arm other = ARM_R; other < arm; other++)
            if (arms_are_neighbours(arm, other) && slide_at_once(concurrent, arm, other))
                return FAIL(error, ERROR_FAILED, "arms %c and %c would slide at once",
                            arm_letter(other), arm_letter(arm));
    return true;
}

bool clearance_check(const Concurrent *concurrent, Error *error)
{
    PoseChange change = change_of(concurrent);
    if (!check_rules(concurrent, &change, error))
        return false;
    if (!check_joints_between_stops(concurrent, &change.from, error))
        return false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2)
        if (!is_in_step(concurrent, &change, arm))
            return FAIL(error, ERROR_FAILED, "arm %c would turn out of step with its opposite",
                        arm_letter(arm));
    if (concurrent->rig->kinematics.slides_overlap)
        return true;
    return check_slides_take_turns(concurrent, error);
}

bool clearance_check_times(const Concurrent *concurrent, Error *error)
{
    const Rig *rig = concurrent->rig;
    PoseChange change = change_of(concurrent);
    ask_rules(concurrent, &change, NULL); // for the effect, which says what each wrist carries
    EACH_JOINT (joint, &rig->kinematics) {
        const JointMove *move = concurrent->moves[joint];
        if (!move || move->segment.is_homing)
            continue;
        if (!joint_move_is_whole(rig, move))
            continue;
        const Action action = {
            .joint = joint, .from = change.from.at[joint], .to = change.to.at[joint]};
        const int least_ms =
            mechanism_least_ms(&rig->kinematics, &change.from, &change.effect, &action);
        if (move->segment.duration_ns < least_ms * NS_PER_MS)
            return FAIL(error, ERROR_FAILED, "arm %c would %s faster than the rig allows",
                        letter_of(joint), joint_is_slide(joint) ? "slide" : "turn");
    }
    return true;
}

// Runs the interlock's checks on a list of batches.
//
// The list's own moves go to the mechanism's rules all together, just as the planner asked. Then a
// sweep visits the start of each new core, and asks again with the earlier moves that have not
// settled by then.
#include "motion/interlock/interlock.h"

#include "common/rig/devices/shared_servo.h"
#include "motion/interlock/clearance.h"
#include "motion/interlock/direction_check.h"
#include "motion/interlock/holding.h"
#include "motion/interlock/limits.h"
#include "motion/timeline/messages.h"

#include <stdlib.h>

// A list while it is checked.
typedef struct {
    const Interlock *before;
    const Rig *rig;
    const BatchList *list;
    JointMove moves[JOINT_COUNT]; // the list's, or else the joint's last
    unsigned used; // as bits: the joints that have segments
    unsigned moving; // those of them that do not stay within their play
} Admission;

static bool has(unsigned joints, int joint)
{
    return joints >> joint & 1;
}

static int64_t later_of(int64_t one_ns, int64_t other_ns)
{
    return one_ns > other_ns ? one_ns : other_ns;
}

static bool refuse_unsettled(Error *error)
{
    return FAIL(error, ERROR_FAILED, "the arms would have no time to settle");
}

void interlock_init(Interlock *interlock, const Rig *rig, const int32_t steps[JOINT_COUNT],
                    int64_t time_ns)
{
    *interlock = (Interlock){.rig = rig, .begun_ns = time_ns, .settled_ns = time_ns};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        interlock->moves[joint] = (JointMove){
            .segment = {.joint = joint, .from_steps = steps[joint], .target_steps = steps[joint]},
            .to_steps = steps[joint],
            .end_ns = INT64_MIN};
}

bool interlock_allow_shared_servo(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                  const Batch *batch, Error *error)
{
    const RigMotor *motors = wiring->motors;
    int shared_moves = 0;
    EACH_SEGMENT (segment, batch) {
        const int partner = shared_servo_partner(wiring, segment->joint);
        if (partner == NO_JOINT)
            continue;
        const bool partner_moves = ++shared_moves > 1;
        const bool partner_rests = !partner_moves && steps[partner] == motors[partner].depth[0];
        if (!partner_rests)
            return FAIL(error, ERROR_FAILED,
                        "%s shares its servo with %s, which must be at depth 0",
                        joint_name(segment->joint).text, joint_name(partner).text);
        if (shared_servo_is_past_rest(&motors[segment->joint], segment->target_steps))
            return FAIL(error, ERROR_FAILED, "past depth 0, the servo of %s would move %s",
                        joint_name(segment->joint).text, joint_name(partner).text);
    }
    return true;
}

// `in_batch` has a bit for each joint that has a segment in this batch already.
static bool check_segment(const Admission *admission, const Segment *segment, unsigned in_batch,
                          Error *error)
{
    const int joint = segment->joint;
    if (joint < 0 || joint >= JOINT_COUNT)
        return FAIL(error, ERROR_FAILED, "there is no joint %d", joint);
    if (!kinematics_has_joint(&admission->rig->kinematics, joint))
        return FAIL(error, ERROR_FAILED, "this rig has no %s", joint_name(joint).text);
    if (segment->ramp_ns < 0 || 2 * segment->ramp_ns > segment->duration_ns)
        return FAIL(error, ERROR_FAILED, "joint %d has ramps that do not fit its move", joint);
    const JointMove *last = &admission->moves[joint];
    if (has(in_batch, joint) || segment->start_ns < last->end_ns)
        return FAIL(error, ERROR_FAILED, "joint %d has two actions at once", joint);
    if (segment->from_steps != last->to_steps)
        return FAIL(error, ERROR_FAILED, "joint %d is at step %d, but a motion starts it from %d",
                    joint, last->to_steps, segment->from_steps);
    return true;
}

// Adds the batch's segments to their joints' moves.
static bool read_batch(Admission *admission, const Batch *batch, Error *error)
{
    if (batch->count < 1 || batch->count > JOINT_COUNT)
        return FAIL(error, ERROR_FAILED, "a batch has %d segments", batch->count);
    unsigned in_batch = 0;
    EACH_SEGMENT (segment, batch) {
        if (!check_segment(admission, segment, in_batch, error))
            return false;
        JointMove *move = &admission->moves[segment->joint];
        if (!has(admission->used, segment->joint))
            *move = (JointMove){.segment = *segment};
        move->to_steps = segment->target_steps;
        move->end_ns = segment_end_ns(segment);
        in_batch |= 1U << segment->joint;
        admission->used |= in_batch;
    }
    return true;
}

static bool read_list(Admission *admission, Error *error)
{
    const BatchList *list = admission->list;
    if (list->count < 1 || list->count > BATCH_LIST_MAX)
        return FAIL(error, ERROR_FAILED, "a motion has %d batches", list->count);
    EACH_BATCH (batch, list)
        if (!read_batch(admission, batch, error))
            return false;
    EACH_BATCH (batch, list)
        EACH_SEGMENT (segment, batch) {
            JointMove *move = &admission->moves[segment->joint];
            const int32_t reach_steps = abs(segment->target_steps - move->to_steps);
            if (reach_steps > move->reach_steps)
                move->reach_steps = reach_steps;
        }
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (has(admission->used, joint) &&
            !joint_move_is_in_play(admission->rig, &admission->moves[joint]))
            admission->moving |= 1U << joint;
    return true;
}

// Returns the list's moves of the joints `own`, with the earlier moves of the joints `earlier`.
static Concurrent concurrent_of(const Admission *admission, unsigned own, unsigned earlier)
{
    Concurrent concurrent = {.rig = admission->rig, .earlier = earlier};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const JointMove *last = &admission->before->moves[joint];
        concurrent.steps[joint] = has(earlier, joint) ? last->segment.from_steps : last->to_steps;
        if (has(earlier, joint))
            concurrent.moves[joint] = last;
        else if (has(own, joint))
            concurrent.moves[joint] = &admission->moves[joint];
    }
    return concurrent;
}

// Checks the list as if all earlier motion had settled.
static bool check_alone(const Admission *admission, Error *error)
{
    const Rig *rig = admission->rig;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (has(admission->used, joint) &&
            !limits_check_range(rig, &admission->moves[joint], error))
            return false;
    const Concurrent concurrent = concurrent_of(admission, admission->moving, 0);
    if (admission->moving && !clearance_check(&concurrent, error))
        return false;
    if (!clearance_check_times(&concurrent, error))
        return false;
    EACH_BATCH (batch, admission->list)
        EACH_SEGMENT (segment, batch)
            if (!limits_check_motor(rig, segment, error))
                return false;
    return true;
}

// Whoever waits for the list takes the joints to be at rest afterwards.
static bool check_settling(const Admission *admission, Error *error)
{
    const int64_t settled_ns = batch_list_settled_ns(admission->list);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (has(admission->moving, joint) &&
            joint_move_settled_ns(admission->rig, &admission->moves[joint], 0) > settled_ns)
            return refuse_unsettled(error);
    return true;
}

// Motion within a joint's play is left out of the rules, so it must have the rig to itself.
static bool check_play(const Admission *admission, int joint, Error *error)
{
    const Rig *rig = admission->rig;
    const int64_t start_ns = admission->moves[joint].segment.start_ns + ROUNDING_NS;
    for (int other = 0; other < JOINT_COUNT; other++) {
        const JointMove *move = has(admission->moving, other) ? &admission->moves[other]
                                                              : &admission->before->moves[other];
        if (!has(admission->moving | admission->before->moving, other))
            continue;
        if (joint_move_settled_ns(rig, move, rig_tolerance_steps(rig, other)) > start_ns)
            return refuse_unsettled(error);
    }
    return true;
}

// Returns whether the two are neighbouring faces that turn in the same sense, as in R U.
static bool is_reverse_cut(const Kinematics *kinematics, const JointMove *first,
                           const JointMove *second)
{
    const Arm arm = joint_arm(first->segment.joint);
    const Arm other = joint_arm(second->segment.joint);
    if (kinematics->arms[arm].layers || kinematics->arms[other].layers)
        return false;
    if (!arms_are_neighbours(arm, other))
        return false;
    return (first->to_steps > first->segment.from_steps) ==
           (second->to_steps > second->segment.from_steps);
}

// Returns whether an earlier move has not settled when a new one's core starts.
static bool is_unsettled_for(const Rig *rig, const JointMove *earlier, const JointMove *move)
{
    int earlier_steps = rig_tolerance_steps(rig, earlier->segment.joint);
    int own_steps = rig_tolerance_steps(rig, move->segment.joint);
    if (is_reverse_cut(&rig->kinematics, earlier, move)) {
        earlier_steps =
            kinematics_reverse_tolerance_steps(&rig->kinematics, earlier->segment.joint);
        own_steps = kinematics_reverse_tolerance_steps(&rig->kinematics, move->segment.joint);
    }
    return joint_move_settled_ns(rig, earlier, earlier_steps) >
           joint_move_core_start_ns(rig, move, own_steps) + ROUNDING_NS;
}

// Returns, as bits, the list's moves whose cores have started when this joint's does. A wrist that
// starts with its opposite goes with it.
static unsigned started_by(const Admission *admission, int joint, int64_t core_start_ns)
{
    const Rig *rig = admission->rig;
    unsigned started = 0;
    for (int other = 0; other < JOINT_COUNT; other++) {
        const JointMove *move = &admission->moves[other];
        if (!has(admission->moving, other))
            continue;
        const bool goes_with_it =
            other == joint_of_wrist(arm_opposite(joint_arm(joint))) &&
            move->segment.start_ns == admission->moves[joint].segment.start_ns;
        if (goes_with_it ||
            joint_move_core_start_ns(rig, move, rig_tolerance_steps(rig, other)) <= core_start_ns)
            started |= 1U << other;
    }
    return started;
}

// Checks the instant at which this joint's core starts.
static bool check_core_start(const Admission *admission, int joint, Error *error)
{
    const Rig *rig = admission->rig;
    const Interlock *before = admission->before;
    const JointMove *move = &admission->moves[joint];
    const int64_t core_start_ns =
        joint_move_core_start_ns(rig, move, rig_tolerance_steps(rig, joint));
    unsigned unsettled = 0;
    for (int other = 0; other < JOINT_COUNT; other++)
        if (has(before->moving, other) && is_unsettled_for(rig, &before->moves[other], move))
            unsettled |= 1U << other;
    if (has(unsettled, joint))
        return refuse_unsettled(error);
    if (unsettled) {
        const Concurrent concurrent =
            concurrent_of(admission, started_by(admission, joint, core_start_ns), unsettled);
        if (!clearance_check(&concurrent, error))
            return false;
    }
    if (move->segment.start_ns < before->begun_ns)
        return FAIL(error, ERROR_FAILED, "%s would start before the motion ahead of it",
                    joint_name(joint).text);
    return true;
}

static bool sweep(const Admission *admission, Error *error)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (!has(admission->used, joint))
            continue;
        const bool ok = has(admission->moving, joint) ? check_core_start(admission, joint, error)
                                                      : check_play(admission, joint, error);
        if (!ok)
            return false;
    }
    return true;
}

// Two joints on one servo are one motor, so no tolerance lets them overlap.
static bool check_shared_servo(const Admission *admission, Error *error)
{
    const Wiring *wiring = &admission->rig->wiring;
    int32_t steps[JOINT_COUNT];
    int64_t end_ns[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        steps[joint] = admission->before->moves[joint].to_steps;
        end_ns[joint] = admission->before->moves[joint].end_ns;
    }
    EACH_BATCH (batch, admission->list) {
        if (!interlock_allow_shared_servo(wiring, steps, batch, error))
            return false;
        EACH_SEGMENT (segment, batch) {
            const int partner = shared_servo_partner(wiring, segment->joint);
            if (partner != NO_JOINT && segment->start_ns < end_ns[partner])
                return FAIL(error, ERROR_FAILED, "%s shares its servo with %s, which still moves",
                            joint_name(segment->joint).text, joint_name(partner).text);
            steps[segment->joint] = segment->target_steps;
            end_ns[segment->joint] = segment_end_ns(segment);
        }
    }
    return true;
}

static bool check_list(const Admission *admission, Error *error)
{
    if (!check_alone(admission, error))
        return false;
    if (!check_settling(admission, error))
        return false;
    if (!sweep(admission, error))
        return false;
    return holding_check(admission->rig, admission->before->moves, admission->list, error);
}

// A stop drops the segments that have not begun. So later moves must start after a move does, and
// after any take-up that brings it back within its tolerance.
static int64_t begun_ns(const Rig *rig, const JointMove *move)
{
    const bool strays = move->reach_steps > rig_tolerance_steps(rig, move->segment.joint);
    return strays ? move->end_ns : move->segment.start_ns;
}

static void note_admitted(Interlock *interlock, const Admission *admission)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const JointMove *move = &admission->moves[joint];
        interlock->moves[joint] = *move;
        if (has(admission->moving, joint))
            interlock->begun_ns = later_of(interlock->begun_ns, begun_ns(admission->rig, move));
        else if (has(admission->used, joint))
            interlock->begun_ns = later_of(interlock->begun_ns, move->end_ns);
    }
    interlock->moving = (interlock->moving & ~admission->used) | admission->moving;
    interlock->settled_ns = later_of(interlock->settled_ns, batch_list_settled_ns(admission->list));
}

bool interlock_refuse(Error *error)
{
    return FAIL_IN(error, "the interlock refused a motion");
}

// A sketch keeps the cube safe itself, as long as it gets only its own commands, one at a time.
static bool admit_command(Interlock *interlock, const BatchList *list, Error *error)
{
    if (!messages_check(interlock->rig, list, interlock->settled_ns, error))
        return interlock_refuse(error);
    interlock->settled_ns = batch_list_settled_ns(list);
    return true;
}

bool interlock_admit(Interlock *interlock, const BatchList *list, Error *error)
{
    if (kinematics_has_sketch(&interlock->rig->kinematics))
        return admit_command(interlock, list, error);
    Admission admission = {.before = interlock, .rig = interlock->rig, .list = list};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        admission.moves[joint] = interlock->moves[joint];
    if (!read_list(&admission, error))
        return interlock_refuse(error);
    if (!list->is_forced && !check_list(&admission, error))
        return interlock_refuse(error);
    if (!check_shared_servo(&admission, error))
        return interlock_refuse(error);
    if (!direction_check(interlock->rig, interlock->moves, list, error))
        return interlock_refuse(error);
    note_admitted(interlock, &admission);
    return true;
}

// The timing of hand-overs, by intersection of time intervals.
//
// Each arm surely holds the cube during one interval of a group: from the time that its slide has
// come in to the holding depth, or until the time that it leaves that depth. A holding set, such as
// a pair of opposite arms, holds during the intersection of its arms' intervals. The cube is never
// dropped if some set that holds at the start still holds at the safe time: a margin after the
// first of the sets that hold at the end has taken hold. So scheduling only has to delay one of the
// first sets until then, and it picks the one that ends the group soonest. The slides still overlap
// for all of their travel that holds nothing, which is what makes a hand-over quick.
#include "motion/mechanisms/timing/handover.h"

#include "motion/mechanisms/kinds.h"
#include "motion/mechanisms/timing/overlap.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { HOLD_SETS_MAX = ARM_COUNT };

static const double FOREVER = INFINITY;
// Times that are this close count as equal.
static const double ROUNDING_MS = 1e-7;
// Where times are exact, an arm counts as holding only this much later, so that it is surely first.
static const double HEAD_START_MS = 1e-3;

// When, from the start of a group, some arms surely hold the cube. An interval may begin at
// -FOREVER, before the group, and end at FOREVER, after it.
typedef struct {
    double from_ms, until_ms;
} HoldInterval;

static int larger(int one, int other)
{
    return one > other ? one : other;
}

static int smaller(int one, int other)
{
    return one < other ? one : other;
}

// Returns the whole milliseconds that are needed to wait so long; 0 for a time that is negative.
static int whole_wait_ms(double ms)
{
    return ms > 0 ? (int)ceil(ms - ROUNDING_MS) : 0;
}

// Estimates how long a slide takes between its outer end and the depth that holds. This is the
// longer of the time that this part would take as a move of its own, and its share of the whole
// move at a steady speed. Both are rounded up.
static int outer_part_ms(const Kinematics *kinematics, const Action *slide, int hold)
{
    const Arm arm = joint_arm(slide->joint);
    const int out = smaller(slide->from, slide->to);
    const int whole = larger(1, larger(slide->from, slide->to) - out);
    const int64_t ms = slide->duration_ms;
    const int planned = kinematics_slide_ms(kinematics, arm, slide->from, slide->to);
    const int alone = slide->to > slide->from ? kinematics_slide_ms(kinematics, arm, out, hold)
                                              : kinematics_slide_ms(kinematics, arm, hold, out);
    const int as_own_move_ms = (int)((smaller(alone, planned) * ms + planned - 1) / planned);
    const int at_steady_speed_ms = (int)((ms * (hold - out) + whole - 1) / whole);
    return larger(as_own_move_ms, at_steady_speed_ms);
}

// Returns when a slide takes hold of the cube or lets go of it. A rig file that gives neither a
// tolerance nor the stops makes no claim about the way between two depths, and gets the estimate.
static double crossing_ms(const Kinematics *kinematics, const Action *slide, int hold)
{
    const bool takes_hold = slide->to > slide->from;
    if (!kinematics->slide_tolerance_hundredths && !kinematics->describes_moves) {
        const int part_ms = outer_part_ms(kinematics, slide, hold);
        return slide->delay_ms + (takes_hold ? part_ms : slide->duration_ms - part_ms);
    }
    const int *stops = kinematics->profiles[slide->joint].stops;
    const int holds_from = stops[hold] - kinematics_tolerance_steps(kinematics, slide->joint);
    return overlap_time_at_ms(kinematics, slide, abs(holds_from - stops[slide->from])) +
           (takes_hold ? HEAD_START_MS : 0);
}

static HoldInterval hold_of_arm(const Kinematics *kinematics, const Pose *pose, const Group *group,
                                Arm arm)
{
    const int hold = kinematics_hold_depth(kinematics, arm);
    const Action *slide = group_action_of(group, joint_of_slide(arm));
    const bool holds_before = pose_depth(pose, arm) >= hold;
    const bool holds_after = slide ? slide->to >= hold : holds_before;
    if (holds_before == holds_after)
        return holds_before ? (HoldInterval){-FOREVER, FOREVER} : (HoldInterval){FOREVER, -FOREVER};
    const double ms = crossing_ms(kinematics, slide, hold);
    return holds_before ? (HoldInterval){-FOREVER, ms} : (HoldInterval){ms, FOREVER};
}

// Lists, as bits, the smallest sets of arms that hold the cube: pairs, single arms, or the empty
// set where the cube needs no arm. Returns how many there are.
static int list_holding_sets(const Kinematics *kinematics, unsigned sets[HOLD_SETS_MAX])
{
    const Rules *rules = kinds_rules(kinematics);
    if (rules->holds(kinematics, 0)) {
        sets[0] = 0;
        return 1;
    }
    int count = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (rules->holds(kinematics, 1U << arm))
            sets[count++] = 1U << arm;
        else if (arm % 2 == 0)
            sets[count++] = 3U << arm;
    return count;
}

// When each arm, and each holding set, holds the cube during one group.
typedef struct {
    int count; // of holding sets
    unsigned sets[HOLD_SETS_MAX];
    HoldInterval of_arm[ARM_COUNT], of_set[HOLD_SETS_MAX];
    double safe_ms; // from when the arms that hold at the end may hold alone; FOREVER if none does
} GroupHolds;

static GroupHolds holds_during(const Kinematics *kinematics, const Pose *pose, const Group *group)
{
    GroupHolds holds;
    holds.count = list_holding_sets(kinematics, holds.sets);
    holds.safe_ms = FOREVER;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        holds.of_arm[arm] = hold_of_arm(kinematics, pose, group, arm);
    for (int i = 0; i < holds.count; i++) {
        HoldInterval all = {-FOREVER, FOREVER};
        for (unsigned arms = holds.sets[i]; arms; arms &= arms - 1) {
            const HoldInterval own = holds.of_arm[__builtin_ctz(arms)];
            all = (HoldInterval){own.from_ms > all.from_ms ? own.from_ms : all.from_ms,
                                 own.until_ms < all.until_ms ? own.until_ms : all.until_ms};
        }
        holds.of_set[i] = all;
        if (all.until_ms == FOREVER)
            holds.safe_ms = fmin(holds.safe_ms, all.from_ms + kinematics->handover_margin_ms);
    }
    return holds;
}

// How far a sequence of pairs has come.
typedef struct {
    int started_ms; // the last slide
    double free_ms; // from when the next pair's cores may start
} PairSequence;

// Starts the slides of `arm` and its opposite as soon as the sequence lets them, and adds them to
// it.
static void start_pair(const Kinematics *kinematics, Arm arm, PairSequence *sequence, Group *group)
{
    const PairSequence before = *sequence;
    for (Action *slide = group->actions; slide < group->actions + group->count; slide++) {
        if (!joint_is_slide(slide->joint))
            continue;
        if (arms_are_neighbours(joint_arm(slide->joint), arm))
            continue;
        slide->delay_ms = 0;
        const Span core = overlap_core(kinematics, slide);
        slide->delay_ms = larger(before.started_ms, whole_wait_ms(before.free_ms - core.start_ms));
        sequence->started_ms = larger(sequence->started_ms, slide->delay_ms);
        sequence->free_ms =
            fmax(sequence->free_ms, slide->delay_ms + core.end_ms + kinematics->handover_margin_ms);
    }
}

// For rigs whose slides must not overlap: one pair slides after another. Those that let go of the
// cube come late, and the pair of the arm `last` comes last, unless that is ARM_COUNT.
static void slide_pairs_in_sequence(const Kinematics *kinematics, const Pose *from, Arm last,
                                    Group *group)
{
    const GroupHolds holds = holds_during(kinematics, from, group);
    PairSequence sequence = {0};
    for (int is_late = 0; is_late < 2; is_late++)
        for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
            const bool lets_go =
                holds.of_arm[arm].until_ms < FOREVER && holds.of_arm[arm + 1].until_ms < FOREVER;
            if (lets_go == is_late && arm != last)
                start_pair(kinematics, arm, &sequence, group);
        }
    if (last != ARM_COUNT)
        start_pair(kinematics, last, &sequence, group);
}

unsigned handover_slides_awaiting_grip(const Kinematics *kinematics, const Pose *pose,
                                       const Group *group)
{
    if (!kinematics->has_motors)
        return 0;
    unsigned releasing = 0;
    unsigned devices = 0;
    Pose throughout = *pose;
    for (const Action *slide = group->actions; slide < group->actions + group->count; slide++) {
        if (!joint_is_slide(slide->joint))
            continue;
        const int hold = kinematics_hold_depth(kinematics, joint_arm(slide->joint));
        if ((slide->from >= hold) == (slide->to >= hold))
            continue;
        devices |= 1U << kinematics->device_of[slide->joint];
        if (slide->to < hold)
            releasing |= 1U << slide->joint;
        throughout.at[slide->joint] = 0;
    }
    // One device halts all of its slides at the same instant, so its own timing is enough.
    if (__builtin_popcount(devices) < 2)
        return 0;
    if (kinds_pose_holds(kinematics, &throughout))
        return 0;
    return releasing;
}

// Puts off the `releasing` slides until everything else in the group has ended.
static void wait_for_grip(const Kinematics *kinematics, unsigned releasing, Group *group)
{
    int gripped_ms = 0;
    int first_ms = INT_MAX;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        if (releasing >> action->joint & 1)
            first_ms = smaller(first_ms, action->delay_ms);
        else
            gripped_ms = larger(gripped_ms, action->delay_ms + action->duration_ms);
    for (Action *action = group->actions; action < group->actions + group->count; action++)
        if (releasing >> action->joint & 1)
            action->delay_ms += gripped_ms + kinematics->handover_margin_ms - first_ms;
}

// Returns the group with the slides of `set` delayed, so that they hold until the safe time.
static Group with_set_delayed(const Group *group, const GroupHolds *holds, unsigned set)
{
    Group delayed = *group;
    for (Action *slide = delayed.actions; slide < delayed.actions + delayed.count; slide++) {
        const Arm arm = joint_arm(slide->joint);
        if (joint_is_slide(slide->joint) && set >> arm & 1)
            slide->delay_ms += whole_wait_ms(holds->safe_ms - holds->of_arm[arm].until_ms);
    }
    return delayed;
}

// Delays the slides that must keep the cube held. Returns false if no delay can.
static bool delay_release(const Kinematics *kinematics, const Pose *from, Group *group)
{
    const unsigned releasing = handover_slides_awaiting_grip(kinematics, from, group);
    if (releasing)
        wait_for_grip(kinematics, releasing, group);
    const GroupHolds holds = holds_during(kinematics, from, group);
    if (holds.safe_ms == FOREVER) // nothing holds at the end
        return false;
    if (holds.safe_ms == -FOREVER) // one set holds throughout
        return true;
    Group best = {0};
    for (int i = 0; i < holds.count; i++) {
        if (holds.of_set[i].from_ms != -FOREVER)
            continue;
        const Group delayed = with_set_delayed(group, &holds, holds.sets[i]);
        if (!best.count || group_ms(&delayed) < group_ms(&best))
            best = delayed;
    }
    *group = best;
    return best.count > 0;
}

static bool are_neighbouring_slides(const Action *one, const Action *other)
{
    if (!joint_is_slide(one->joint))
        return false;
    if (!joint_is_slide(other->joint))
        return false;
    return arms_are_neighbours(joint_arm(one->joint), joint_arm(other->joint));
}

static bool overlap_in_time(Span one, Span other)
{
    return one.start_ms < other.end_ms - 2 * ROUNDING_MS &&
           other.start_ms < one.end_ms - 2 * ROUNDING_MS;
}

static bool slides_take_turns(const Kinematics *kinematics, const Group *group)
{
    for (const Action *one = group->actions; one < group->actions + group->count; one++)
        for (const Action *other = group->actions; other < one; other++) {
            if (!are_neighbouring_slides(one, other))
                continue;
            if (overlap_in_time(overlap_core(kinematics, one), overlap_core(kinematics, other)))
                return false;
        }
    return true;
}

// Moves all actions earlier, so that the first starts with the group.
static void drop_common_delay(Group *group)
{
    int first_ms = INT_MAX;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        first_ms = smaller(first_ms, action->delay_ms);
    for (Action *action = group->actions; action < group->actions + group->count; action++)
        action->delay_ms -= first_ms;
}

// Times the group with its pairs in sequence. Returns false if that order does not work: a release
// that has to wait may run into the next pair.
static bool schedule_in_sequence(const Kinematics *kinematics, const Pose *from, Arm last,
                                 Group *group)
{
    slide_pairs_in_sequence(kinematics, from, last, group);
    if (!delay_release(kinematics, from, group))
        return false;
    drop_common_delay(group); // a release that waits may have been the first
    return slides_take_turns(kinematics, group);
}

bool handover_schedule(const Kinematics *kinematics, const Pose *from, Group *group)
{
    if (kinematics->slides_overlap)
        return delay_release(kinematics, from, group);
    const Group untimed = *group;
    if (schedule_in_sequence(kinematics, from, ARM_COUNT, group))
        return true;
    group->count = 0;
    for (Arm last = ARM_R; last < ARM_COUNT; last += 2) {
        Group timed = untimed;
        if (!schedule_in_sequence(kinematics, from, last, &timed))
            continue;
        if (!group->count || group_ms(&timed) < group_ms(group))
            *group = timed;
    }
    return group->count > 0;
}

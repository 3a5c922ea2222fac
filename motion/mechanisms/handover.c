// What holds the cube while slides move, and when each may start.
#include "motion/mechanisms/rules.h"

#include <limits.h>

enum { ALWAYS = INT_MAX / 4, HOLD_SETS_MAX = ARM_COUNT };

// When, within a group, arms surely hold the cube.
typedef struct {
    int from_ms, until_ms;
} Hold;

static int larger(int one, int other)
{
    return one > other ? one : other;
}

static int smaller(int one, int other)
{
    return one < other ? one : other;
}

// How long a slide takes between its outer end and the depth that holds. The file does not say, so
// it is the longer of what a steady speed gives and of the time that this part takes on its own.
static int outer_part_ms(const Kinematics *kinematics, const Action *slide, int hold)
{
    const Arm arm = joint_arm(slide->joint);
    const int out = smaller(slide->from, slide->to);
    const int whole = larger(1, larger(slide->from, slide->to) - out);
    const int64_t ms = slide->duration_ms;
    const int planned = kinematics_slide_ms(kinematics, arm, slide->from, slide->to);
    const int alone = slide->to > slide->from ? kinematics_slide_ms(kinematics, arm, out, hold)
                                              : kinematics_slide_ms(kinematics, arm, hold, out);
    return larger((int)((smaller(alone, planned) * ms + planned - 1) / planned),
                  (int)((ms * (hold - out) + whole - 1) / whole));
}

static Hold hold_of_arm(const Kinematics *kinematics, const Pose *pose, const Group *group, Arm arm)
{
    const int hold = kinematics_hold_depth(kinematics, arm);
    const Action *slide = group_action_of(group, joint_of_slide(arm));
    const bool before = pose_depth(pose, arm) >= hold;
    if (!slide || (slide->to >= hold) == before)
        return before ? (Hold){-ALWAYS, ALWAYS} : (Hold){ALWAYS, -ALWAYS};
    const int part_ms = outer_part_ms(kinematics, slide, hold);
    return before ? (Hold){-ALWAYS, slide->delay_ms + slide->duration_ms - part_ms}
                  : (Hold){slide->delay_ms + part_ms, ALWAYS};
}

// The least sets of arms that hold the cube: pairs, single arms, or none at all.
static int list_sets(const Kinematics *kinematics, unsigned sets[HOLD_SETS_MAX])
{
    const Rules *rules = rules_of(kinematics);
    int count = 0;
    if (rules->holds(kinematics, 0))
        sets[count++] = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT && !rules->holds(kinematics, 0); arm++)
        if (rules->holds(kinematics, 1U << arm))
            sets[count++] = 1U << arm;
        else if (arm % 2 == 0)
            sets[count++] = 3U << arm;
    return count;
}

typedef struct {
    int count;
    unsigned sets[HOLD_SETS_MAX];
    Hold of_arm[ARM_COUNT], of_set[HOLD_SETS_MAX];
    int safe_ms; // from when the arms that hold at the end may be left to it
} Holds;

static Holds holds_during(const Kinematics *kinematics, const Pose *pose, const Group *group)
{
    Holds holds;
    holds.count = list_sets(kinematics, holds.sets);
    holds.safe_ms = ALWAYS;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        holds.of_arm[arm] = hold_of_arm(kinematics, pose, group, arm);
    for (int i = 0; i < holds.count; i++) {
        Hold all = {-ALWAYS, ALWAYS};
        for (unsigned arms = holds.sets[i]; arms; arms &= arms - 1) {
            const Hold own = holds.of_arm[__builtin_ctz(arms)];
            all = (Hold){larger(all.from_ms, own.from_ms), smaller(all.until_ms, own.until_ms)};
        }
        holds.of_set[i] = all;
        if (all.until_ms == ALWAYS)
            holds.safe_ms = smaller(holds.safe_ms, all.from_ms + kinematics->handover_margin_ms);
    }
    return holds;
}

// Each pair slides after the other, and first the one that will hold the cube.
static void take_turns(const Kinematics *kinematics, const Pose *from, Group *group)
{
    const Holds holds = holds_during(kinematics, from, group);
    int start_ms = 0;
    for (int late = 0; late < 2; late++)
        for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
            const bool lets_go =
                holds.of_arm[arm].until_ms < ALWAYS && holds.of_arm[arm + 1].until_ms < ALWAYS;
            int end_ms = start_ms;
            for (Action *slide = group->actions; slide < group->actions + group->count; slide++)
                if (lets_go == late && joint_is_slide(slide->joint) &&
                    slide->joint / 4 == (int)arm / 2) {
                    slide->delay_ms = start_ms;
                    end_ms = larger(end_ms,
                                    start_ms + slide->duration_ms + kinematics->handover_margin_ms);
                }
            start_ms = end_ms;
        }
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
        releasing |= slide->to < hold ? 1U << slide->joint : 0;
        throughout.at[slide->joint] = 0;
    }
    // One device halts all of its slides at the same instant, so its own timing is enough.
    if (__builtin_popcount(devices) < 2)
        return 0;
    return mechanism_holds(kinematics, &throughout) ? 0 : releasing;
}

// Puts off the `releasing` slides until everything else in the group has ended.
static void wait_for_grip(const Kinematics *kinematics, unsigned releasing, Group *group)
{
    int gripped_ms = 0;
    int first_ms = ALWAYS;
    for (const Action *action = group->actions; action < group->actions + group->count; action++)
        if (releasing >> action->joint & 1)
            first_ms = smaller(first_ms, action->delay_ms);
        else
            gripped_ms = larger(gripped_ms, action->delay_ms + action->duration_ms);
    for (Action *action = group->actions; action < group->actions + group->count; action++)
        if (releasing >> action->joint & 1)
            action->delay_ms += gripped_ms + kinematics->handover_margin_ms - first_ms;
}

bool handover_schedule(const Kinematics *kinematics, const Pose *from, Group *group)
{
    if (!kinematics->slides_overlap)
        take_turns(kinematics, from, group);
    const unsigned releasing = handover_slides_awaiting_grip(kinematics, from, group);
    if (releasing)
        wait_for_grip(kinematics, releasing, group);
    const Holds holds = holds_during(kinematics, from, group);
    if (holds.safe_ms <= -ALWAYS + kinematics->handover_margin_ms || holds.safe_ms == ALWAYS)
        return holds.safe_ms != ALWAYS;
    // It is enough that one of the sets that hold at first waits.
    Group best = {0};
    for (int i = 0; i < holds.count; i++) {
        Group waiting = *group;
        for (Action *slide = waiting.actions; slide < waiting.actions + waiting.count; slide++)
            if (joint_is_slide(slide->joint) && holds.sets[i] >> joint_arm(slide->joint) & 1)
                slide->delay_ms +=
                    larger(0, holds.safe_ms - holds.of_arm[joint_arm(slide->joint)].until_ms);
        if (holds.of_set[i].from_ms == -ALWAYS &&
            (!best.count || group_ms(&waiting) < group_ms(&best)))
            best = waiting;
    }
    *group = best;
    return best.count > 0;
}

static bool check_overlap(const Group *group, Error *error)
{
    for (const Action *one = group->actions; one < group->actions + group->count; one++)
        for (const Action *other = group->actions; other < one; other++)
            if (joint_is_slide(one->joint) && joint_is_slide(other->joint) &&
                arms_are_neighbours(joint_arm(one->joint), joint_arm(other->joint)) &&
                one->delay_ms < other->delay_ms + other->duration_ms &&
                other->delay_ms < one->delay_ms + one->duration_ms)
                return FAIL(error, ERROR_FAILED, "arms %c and %c would slide at once",
                            arm_letter(joint_arm(other->joint)), arm_letter(joint_arm(one->joint)));
    return true;
}

bool handover_allow(const Kinematics *kinematics, const Pose *from, const Group *group,
                    Error *error)
{
    const Holds holds = holds_during(kinematics, from, group);
    bool held = false;
    for (int i = 0; i < holds.count; i++)
        held |= holds.of_set[i].from_ms == -ALWAYS && holds.safe_ms <= holds.of_set[i].until_ms;
    return (held || FAIL(error, ERROR_FAILED, "no %s would hold the cube throughout",
                         kinematics->holds_alone ? "arm" : "pair of arms")) &&
           (kinematics->slides_overlap || check_overlap(group, error));
}

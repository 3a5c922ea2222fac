// The timing and the rules of sliding grippers.
#include "motion/mechanisms/grippers.h"

#include <limits.h>
#include <stdlib.h>

enum { ALWAYS = INT_MAX / 2 };

// When, within a group, an arm or a pair surely holds the cube.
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

static char letter_of(Arm arm)
{
    return FACE_LETTERS[arm_face(arm)];
}

int grippers_depth(const Pose *pose, Arm arm)
{
    return pose->at[joint_of_slide(arm)];
}

Pose grippers_start_pose(const Rig *rig)
{
    Pose pose = {0};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        pose.at[joint_of_slide(arm)] = rig->start_depth;
    return pose;
}

bool grippers_hold_cube(const Pose *pose)
{
    return (grippers_depth(pose, ARM_R) && grippers_depth(pose, ARM_L)) ||
           (grippers_depth(pose, ARM_F) && grippers_depth(pose, ARM_B));
}

int grippers_list_grips(const Rig *rig, Grip grips[GRIPS_MAX])
{
    // Real wrists are never exactly in step, so they must not hold the same layer while they turn.
    const int most = rig->wiring.device_count ? rig->size : 2 * rig->size;
    int count = 0;
    for (int arm = ARM_R; arm < ARM_COUNT; arm += 2)
        for (int depth = 1; depth < rig->size; depth++)
            for (int opposite = rig->size - depth; opposite < rig->size && depth + opposite <= most;
                 opposite++)
                grips[count++] = (Grip){(Arm)arm, depth, opposite};
    return count;
}

Pose grippers_pose_of(Grip grip)
{
    Pose pose = {0};
    pose.at[joint_of_slide(grip.arm)] = grip.depth;
    pose.at[joint_of_slide(arm_opposite(grip.arm))] = grip.opposite_depth;
    return pose;
}

// The file does not say when a long slide passes the first layer. It is taken as the less
// favourable of a steady speed and of the time that the first layer takes on its own.
static Hold hold_during(const Rig *rig, const Action *slide)
{
    const int ms = slide->duration_ms;
    if (slide->from && slide->to)
        return (Hold){-ALWAYS, ALWAYS};
    if (slide->to) {
        const int planned = rig->slide_ms[0][slide->to];
        const int alone = (int)((int64_t)smaller(rig->slide_ms[0][1], planned) * ms / planned);
        return (Hold){slide->delay_ms + larger(alone, (ms + slide->to - 1) / slide->to), ALWAYS};
    }
    if (!slide->from)
        return (Hold){ALWAYS, -ALWAYS};
    const int planned = rig->slide_ms[slide->from][0];
    const int alone = (int)((int64_t)larger(0, planned - rig->slide_ms[1][0]) * ms / planned);
    return (Hold){-ALWAYS,
                  slide->delay_ms + smaller(alone, ms - (ms + slide->from - 1) / slide->from)};
}

static const Action *action_of(const Group *group, int joint)
{
    for (int i = 0; i < group->count; i++)
        if (group->actions[i].joint == joint)
            return &group->actions[i];
    return NULL;
}

static Hold hold_of_pair(const Rig *rig, const Pose *pose, const Group *group, Arm arm)
{
    Hold both = {-ALWAYS, ALWAYS};
    for (int side = 0; side < 2; side++, arm = arm_opposite(arm)) {
        const Action still = {.from = grippers_depth(pose, arm), .to = grippers_depth(pose, arm)};
        const Action *slide = action_of(group, joint_of_slide(arm));
        const Hold hold = hold_during(rig, slide ? slide : &still);
        both = (Hold){larger(both.from_ms, hold.from_ms), smaller(both.until_ms, hold.until_ms)};
    }
    return both;
}

static Action *add_slide(const Rig *rig, const Pose *pose, Arm arm, int depth, Group *group)
{
    const int from = grippers_depth(pose, arm);
    if (from == depth)
        return NULL;
    group->actions[group->count] =
        (Action){joint_of_slide(arm), from, depth, 0, rig->slide_ms[from][depth]};
    return &group->actions[group->count++];
}

Group grippers_regrip(const Rig *rig, const Pose *pose, Grip grip)
{
    Group group = {.settle_ms = rig->slide_settle_ms};
    add_slide(rig, pose, grip.arm, grip.depth, &group);
    add_slide(rig, pose, arm_opposite(grip.arm), grip.opposite_depth, &group);
    const int safe_ms = hold_of_pair(rig, pose, &group, grip.arm).from_ms + rig->handover_margin_ms;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        Action *leaving = arm / 2 != grip.arm / 2 ? add_slide(rig, pose, arm, 0, &group) : NULL;
        if (leaving)
            leaving->delay_ms = larger(0, safe_ms - hold_during(rig, leaving).until_ms);
    }
    return group;
}

Group grippers_close(const Rig *rig, const Pose *pose)
{
    Group group = {.settle_ms = rig->slide_settle_ms};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        add_slide(rig, pose, arm, rig->start_depth, &group);
    return group;
}

static int turn_ms(const Rig *rig, int layers, int quarters)
{
    const int *ms = rig->turn_ms[larger(layers, 1)];
    return abs(quarters) / 2 * ms[2] + abs(quarters) % 2 * ms[1];
}

Group grippers_turn(const Rig *rig, const Pose *pose, Arm arm, int quarters, int opposite_quarters)
{
    Group group = {.settle_ms = rig->turn_settle_ms};
    const int amounts[] = {quarters, opposite_quarters};
    for (int side = 0; side < 2; side++, arm = arm_opposite(arm)) {
        const int layers = quarters == -opposite_quarters ? rig->size : grippers_depth(pose, arm);
        const int from = pose->at[joint_of_wrist(arm)];
        if (amounts[side])
            group.actions[group.count++] = (Action){joint_of_wrist(arm), from, from + amounts[side],
                                                    0, turn_ms(rig, layers, amounts[side])};
    }
    return group;
}

static bool allow_slide(const Rig *rig, const Action *slide, Error *error)
{
    const char arm = letter_of(joint_arm(slide->joint));
    if (slide->to < 0 || slide->to >= rig->size)
        return FAIL(error, ERROR_FAILED, "arm %c has no depth %d", arm, slide->to);
    return slide->duration_ms >= rig->slide_ms[slide->from][slide->to] ||
           FAIL(error, ERROR_FAILED, "arm %c would slide faster than the rig allows", arm);
}

static bool allow_turn(const Rig *rig, const Pose *pose, const Group *group, const Action *turn,
                       Error *error)
{
    const Arm arm = joint_arm(turn->joint);
    const char letter = letter_of(arm);
    const int depth = grippers_depth(pose, arm);
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if ((depth || other == arm) && action_of(group, joint_of_slide(other)))
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c slides", letter,
                        letter_of(other));
        if (depth && other / 2 != arm / 2 && grippers_depth(pose, other))
            return FAIL(error, ERROR_FAILED, "arm %c would turn while arm %c is not clear", letter,
                        letter_of(other));
    }
    const int gripped = depth + grippers_depth(pose, arm_opposite(arm));
    const Action *other = action_of(group, joint_of_wrist(arm_opposite(arm)));
    const bool together = depth && other && other->to - other->from == turn->from - turn->to &&
                          other->delay_ms == turn->delay_ms &&
                          other->duration_ms == turn->duration_ms;
    if (depth && gripped < rig->size)
        return FAIL(error, ERROR_FAILED, "arm %c would turn while a layer is loose", letter);
    if (gripped > rig->size && !together)
        return FAIL(error, ERROR_FAILED, "arm %c would turn a layer that arm %c holds too", letter,
                    letter_of(arm_opposite(arm)));
    return turn->duration_ms >= turn_ms(rig, together ? rig->size : depth, turn->to - turn->from) ||
           FAIL(error, ERROR_FAILED, "arm %c would turn faster than the rig allows", letter);
}

bool grippers_allow(const Rig *rig, const Pose *pose, const Group *group, Error *error)
{
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const bool slides = joint_is_slide(action->joint);
        if (!(slides ? allow_slide(rig, action, error)
                     : allow_turn(rig, pose, group, action, error)))
            return false;
        if (group->settle_ms < (slides ? rig->slide_settle_ms : rig->turn_settle_ms))
            return FAIL(error, ERROR_FAILED, "the arms would have no time to settle");
    }
    const Hold holds[] = {hold_of_pair(rig, pose, group, ARM_R),
                          hold_of_pair(rig, pose, group, ARM_F)};
    for (int first = 0; first < 2; first++) {
        const Hold early = holds[first];
        const Hold late = holds[1 - first];
        if (early.from_ms == -ALWAYS &&
            (early.until_ms == ALWAYS ||
             (late.until_ms == ALWAYS && late.from_ms + rig->handover_margin_ms <= early.until_ms)))
            return true;
    }
    return FAIL(error, ERROR_FAILED, "no pair of arms would hold the cube throughout");
}

bool grippers_hide(const Rig *rig, const RigCamera *camera, const Pose *pose, int sticker)
{
    if (camera->is_located ? !camera->sees[sticker]
                           : sticker_face(rig->size, sticker) != camera->face)
        return true;
    const int place = sticker % (rig->size * rig->size);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const int line = face_axis(arm_face(arm)) == AXIS_X ? place / rig->size : place % rig->size;
        const int from = camera->is_located ? camera->hidden_from[sticker][arm]
                         : line == camera->finger_line[arm]
                             ? sticker_layer(rig->size, sticker, arm_face(arm))
                             : 0;
        if (from && from <= grippers_depth(pose, arm))
            return true;
    }
    return false;
}

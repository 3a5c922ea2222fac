// Converts groups to motor steps, and adds delayed releases, backlash take-up and wiggles. The last
// two use up some of the group's time to settle.
#include "motion/timeline/compile.h"

#include "common/base/clock.h"
#include "motion/interlock/coupling.h"
#include "motion/mechanisms/commands.h"
#include "motion/mechanisms/mechanism.h"
#include "motion/mechanisms/timing/handover.h"
#include "motion/stops.h"
#include "motion/timeline/messages.h"
#include "motion/timeline/stagger.h"

enum { WIGGLE_BATCHES = 3 };

// One group while it is compiled.
typedef struct {
    const Rig *rig;
    const Pose *pose;
    const Group *group;
    int speed_percent;
    BatchList *list;
} Compilation;

// Every millisecond grows by the same whole number of nanoseconds, so times that were equal in a
// plan stay equal.
int64_t compile_stretch_ns(int ms, int speed_percent)
{
    return ms * ((NS_PER_MS * 100 + speed_percent - 1) / speed_percent);
}

static int64_t stretch_ns(const Compilation *compilation, int ms)
{
    return compile_stretch_ns(ms, compilation->speed_percent);
}

static bool check_action(const Kinematics *kinematics, const Pose *pose, const Action *action,
                         Error *error)
{
    const int joint = action->joint;
    if (joint < 0 || joint >= JOINT_COUNT)
        return FAIL(error, ERROR_FAILED, "there is no joint %d", joint);
    if (!kinematics_has_joint(kinematics, joint))
        return FAIL(error, ERROR_FAILED, "this rig has no %s", joint_name(joint).text);
    if (action->from != pose->at[joint])
        return FAIL(error, ERROR_FAILED, "joint %d is at %d, but the plan expects it at %d", joint,
                    pose->at[joint], action->from);
    if (action->delay_ms < 0)
        return FAIL(error, ERROR_FAILED, "joint %d would start before its group", joint);
    const Arm arm = joint_arm(joint);
    if (action->from == action->to)
        return FAIL(error, ERROR_FAILED, "arm %c has an action that goes nowhere", arm_letter(arm));
    if (joint_is_slide(joint) && (action->to < 0 || action->to > kinematics->arms[arm].layers))
        return FAIL(error, ERROR_FAILED, "arm %c has no depth %d", arm_letter(arm), action->to);
    return true;
}

bool compile_check_group(const Kinematics *kinematics, const Pose *pose, const Group *group,
                         Error *error)
{
    if (kinematics_has_sketch(kinematics))
        return commands_check_group(kinematics, pose, group, error) || interlock_refuse(error);
    if (group->count < 1 || group->count > JOINT_COUNT) {
        error_record(error, ERROR_FAILED, "a group has %d actions", group->count);
        return interlock_refuse(error);
    }
    for (int i = 0; i < group->count; i++)
        if (!check_action(kinematics, pose, &group->actions[i], error))
            return interlock_refuse(error);
    return true;
}

// An arm with no slide always has a layer in its grip.
static bool grips_a_layer(const Rig *rig, const int32_t steps[JOINT_COUNT], Arm arm)
{
    const int slide = joint_of_slide(arm);
    return !kinematics_has_joint(&rig->kinematics, slide) ||
           steps[slide] != stops_steps(rig, slide, 0);
}

int compile_take_up(const Rig *rig, const int32_t steps[JOINT_COUNT], Batch *batch,
                    Batch returns[TAKE_UP_BATCHES])
{
    returns[0] = returns[1] = (Batch){.hand_holds = batch->hand_holds};
    EACH_SEGMENT (segment, batch) {
        if (joint_is_slide(segment->joint))
            continue;
        const RigMotor *motor = &rig->wiring.motors[segment->joint];
        const int32_t target = segment->target_steps;
        const int sign = target > segment->from_steps ? 1 : -1;
        const int32_t slack = motor->backlash / 2;
        const int32_t overshoot =
            grips_a_layer(rig, steps, joint_arm(segment->joint)) ? motor->overshoot : 0;
        // Fingers that overshot have to be brought back through the slack.
        const int32_t offsets[] = {slack + overshoot, overshoot ? -slack : 0, 0};
        segment->target_steps = target + sign * offsets[0];
        for (int i = 0; i < (overshoot > 0) + (slack > 0); i++)
            returns[i].segments[returns[i].count++] =
                (Segment){.joint = segment->joint,
                          .from_steps = target + sign * offsets[i],
                          .target_steps = target + sign * offsets[i + 1],
                          .is_homing = segment->is_homing};
    }
    return (returns[0].count > 0) + (returns[1].count > 0);
}

// Slower motion keeps its shape, so its acceleration falls with the square of the speed.
static void set_ramps(const Compilation *compilation, Batch *batch)
{
    const double share = (double)NS_PER_MS / (double)stretch_ns(compilation, 1);
    EACH_SEGMENT (segment, batch) {
        const double acceleration =
            wiring_acceleration(&compilation->rig->wiring, &compilation->rig->kinematics,
                                segment->joint, segment->from_steps, segment->target_steps);
        segment_set_ramp(segment, acceleration * share * share);
    }
}

// Appends a batch of take-up or of a wiggle, whose segments all take this long.
static void add_extra(const Compilation *compilation, Batch *batch, int64_t duration_ns)
{
    EACH_SEGMENT (segment, batch)
        segment->duration_ns = duration_ns;
    set_ramps(compilation, batch);
    stagger_batch(compilation->rig, batch);
    batch_list_append(compilation->list, batch);
}

static Batch batch_of_actions(const Compilation *compilation)
{
    const Group *group = compilation->group;
    Batch batch = {.count = group->count};
    for (int i = 0; i < group->count; i++) {
        const Action *action = &group->actions[i];
        batch.segments[i] =
            (Segment){.joint = action->joint,
                      .from_steps = stops_steps(compilation->rig, action->joint, action->from),
                      .target_steps = stops_steps(compilation->rig, action->joint, action->to),
                      .start_ns = stretch_ns(compilation, action->delay_ms),
                      .duration_ns = stretch_ns(compilation, action->duration_ms)};
    }
    return batch;
}

// The slides that must wait for another device's grip get a batch of their own. A driver holds that
// back until the grip is confirmed.
static void add_actions(const Compilation *compilation, const Batch *whole)
{
    const Kinematics *kinematics = &compilation->rig->kinematics;
    const unsigned releasing =
        handover_slides_awaiting_grip(kinematics, compilation->pose, compilation->group);
    Batch grip = {0};
    Batch release = {0};
    EACH_SEGMENT (segment, whole) {
        Batch *batch = releasing >> segment->joint & 1 ? &release : &grip;
        batch->segments[batch->count++] = *segment;
    }
    if (!grip.count || !release.count) {
        batch_list_append(compilation->list, whole);
        return;
    }
    const int64_t planned_ns = batch_start_ns(&release) - batch_end_ns(&grip);
    const int64_t margin_ns = kinematics->handover_margin_ms * NS_PER_MS;
    grip.settle_ns = planned_ns > margin_ns ? planned_ns : margin_ns;
    batch_shift(&release, -batch_start_ns(&release));
    batch_list_append(compilation->list, &grip);
    batch_list_append(compilation->list, &release);
}

// The wrists of `arms`, given as bits, turn a little and come back. With backlash, a third batch
// centres them in their slack.
static void add_wiggle(const Compilation *compilation, unsigned arms)
{
    const Rig *rig = compilation->rig;
    Batch batches[WIGGLE_BATCHES] = {0};
    EACH_ARM (arm, &rig->kinematics) {
        if (!(arms >> arm & 1))
            continue;
        const RigArm *own = &rig->kinematics.arms[arm];
        const int joint = joint_of_wrist(arm);
        const int position = compilation->pose->at[joint];
        const int32_t rest = stops_steps(rig, joint, position);
        const int32_t slack = rig->wiring.motors[joint].backlash / 2;
        const int32_t offsets[] = {0, stops_wiggle_steps(rig, joint), -slack, 0};
        const int sign = own->is_limited && position == own->most_quarters ? -1 : 1;
        for (int i = 0; i < (slack ? WIGGLE_BATCHES : WIGGLE_BATCHES - 1); i++)
            batches[i].segments[batches[i].count++] =
                (Segment){.joint = joint,
                          .from_steps = rest + sign * offsets[i],
                          .target_steps = rest + sign * offsets[i + 1],
                          .is_homing = true};
    }
    const int count = batches[WIGGLE_BATCHES - 1].count ? WIGGLE_BATCHES : WIGGLE_BATCHES - 1;
    int64_t left_ns = stretch_ns(compilation, rig->kinematics.wiggle_ms);
    for (int i = 0; i < count; i++) {
        const int64_t duration_ns = left_ns / (count - i);
        add_extra(compilation, &batches[i], duration_ns);
        left_ns -= duration_ns;
    }
}

static bool add_batches(const Compilation *compilation, Error *error)
{
    const Kinematics *kinematics = &compilation->rig->kinematics;
    BatchList *list = compilation->list;
    int32_t steps[JOINT_COUNT];
    stops_of_pose(compilation->rig, compilation->pose, steps);
    Batch whole = batch_of_actions(compilation);
    Batch returns[TAKE_UP_BATCHES];
    const int return_count = compile_take_up(compilation->rig, steps, &whole, returns);
    set_ramps(compilation, &whole);
    coupling_match_ramps(compilation->rig, steps, &whole);
    add_actions(compilation, &whole);

    // The settling is never stretched, so it loses only what these take at full speed.
    int settle_ms = compilation->group->settle_ms;
    for (int i = 0; i < return_count; i++) {
        add_extra(compilation, &returns[i], stretch_ns(compilation, kinematics->take_up_ms[i]));
        settle_ms -= kinematics->take_up_ms[i];
    }
    const unsigned wiggling = mechanism_wiggling_arms(kinematics, compilation->group);
    if (wiggling)
        settle_ms -= kinematics->wiggle_ms;
    if (settle_ms < 0)
        return FAIL(error, ERROR_FAILED, "the arms would have no time to settle");
    list->batches[list->count - 1].settle_ns = settle_ms * NS_PER_MS;
    if (wiggling)
        add_wiggle(compilation, wiggling);
    return true;
}

bool compile_group(const Rig *rig, const Pose *pose, const Group *group, int speed_percent,
                   BatchList *list, Error *error)
{
    list->count = 0;
    list->is_forced = false;
    if (!compile_check_group(&rig->kinematics, pose, group, error))
        return false;
    if (kinematics_has_sketch(&rig->kinematics)) {
        const Action *action = group->actions;
        *list =
            messages_compile(rig, action->command, stops_steps(rig, action->joint, action->from),
                             compile_stretch_ns(action->duration_ms, speed_percent));
        return true;
    }
    const Compilation compilation = {
        .rig = rig, .pose = pose, .group = group, .speed_percent = speed_percent, .list = list};
    if (!add_batches(&compilation, error))
        return interlock_refuse(error);
    return true;
}

Interlock compile_interlock_at(const Rig *rig, const Pose *pose)
{
    int32_t steps[JOINT_COUNT];
    Interlock interlock;
    stops_of_pose(rig, pose, steps);
    interlock_init(&interlock, rig, steps, 0);
    return interlock;
}

bool compile_and_admit(Interlock *interlock, const Pose *pose, const Group *group,
                       int speed_percent, Error *error)
{
    BatchList list;
    if (!compile_group(interlock->rig, pose, group, speed_percent, &list, error))
        return false;
    batch_list_shift(&list,
                     interlock->settled_ns - compile_stretch_ns(group->overlap_ms, speed_percent));
    return interlock_admit(interlock, &list, error);
}

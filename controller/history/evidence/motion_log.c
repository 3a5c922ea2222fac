// Reads recorded groups, finds the pose that they began in, and says what they did to the cube.
#include "controller/history/evidence/motion_log.h"

#include "common/base/memory.h"
#include "controller/history/record.h"
#include "motion/mechanisms/commands.h"
#include "motion/timeline/compile.h"

// Within its range, a wrist acts the same after a whole turn.
enum { WRIST_POSITIONS = 4 };

// The positions in which a wrist may have begun, the nearest to its home first.
typedef struct {
    int count;
    int at[WRIST_POSITIONS];
} WristStarts;

// Returns the positions in which one wrist may have begun. `poses` are those before each group and
// after the last, had all wrists begun at 0.
static WristStarts wrist_starts(const MotionLog *log, const Pose *poses, Arm arm)
{
    const RigArm *own = &log->kinematics->arms[arm];
    int least = own->is_limited ? own->least_quarters : 0;
    int most = own->is_limited ? own->most_quarters : WRIST_POSITIONS - 1;
    for (size_t i = 0; own->is_limited && i <= log->count; i++) {
        const int turned = poses[i].at[joint_of_wrist(arm)];
        const int new_least = own->least_quarters - turned;
        const int new_most = own->most_quarters - turned;
        if (new_least > most || new_most < least)
            break; // no start keeps this group within the range
        least = new_least > least ? new_least : least;
        most = new_most < most ? new_most : most;
    }
    const int nearest = least > 0 ? least : most < 0 ? most : 0;
    WristStarts starts = {1, {nearest}};
    for (int away = 1; own->turns && away < WRIST_POSITIONS; away++)
        for (int at = nearest - away; at <= nearest + away; at += 2 * away)
            if (at >= least && at <= most && starts.count < WRIST_POSITIONS)
                starts.at[starts.count++] = at;
    return starts;
}

static bool may_make_group(const Kinematics *kinematics, const Pose *poses, size_t index,
                           const Pose *start)
{
    Pose from = poses[index];
    Pose to = poses[index + 1];
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        from.at[joint_of_wrist(arm)] += start->at[joint_of_wrist(arm)];
        to.at[joint_of_wrist(arm)] += start->at[joint_of_wrist(arm)];
    }
    return mechanism_may_move(kinematics, &from, &to, &(Effect){0}, NULL);
}

// Tries every combination of the wrists' starts, and returns the one that gets furthest.
static Pose find_start(const MotionLog *log, const Pose *poses)
{
    WristStarts starts[ARM_COUNT];
    int combinations = 1;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        starts[arm] = wrist_starts(log, poses, arm);
        combinations *= starts[arm].count;
    }
    Pose best = poses[0];
    size_t furthest = 0;
    for (int combination = 0; combination < combinations && furthest < log->count; combination++) {
        Pose start = poses[0];
        int digits = combination;
        for (Arm arm = ARM_R; arm < ARM_COUNT; digits /= starts[arm++].count)
            start.at[joint_of_wrist(arm)] = starts[arm].at[digits % starts[arm].count];
        // A start can only do better if it gets past the group that stopped the best one.
        if (!may_make_group(log->kinematics, poses, furthest, &start))
            continue;
        size_t made = 0;
        while (made < log->count && may_make_group(log->kinematics, poses, made, &start))
            made++;
        if (made > furthest) {
            furthest = made;
            best = start;
        }
    }
    return best;
}

// Fills `poses` with the one before each group, and the one after the last.
static bool read_groups(MotionLog *log, json_t *items, Pose *poses, Error *error)
{
    poses[0] = log->start;
    for (size_t i = 0; i < log->count; i++) {
        RecordedGroup *recorded = &log->groups[i];
        json_t *item = json_array_get(items, i);
        if (!record_read_group(log->kinematics, item, &poses[i], &recorded->group, error))
            return FAIL_IN(error, "group %zu", i + 1);
        if (json_unpack(item, "{sF sF sF}", "at", &recorded->at_ms, "planned_ms",
                        &recorded->planned_ms, "actual_ms", &recorded->actual_ms) != 0)
            return FAIL(error, ERROR_INPUT, "group %zu lacks at, planned_ms or actual_ms", i + 1);
        poses[i + 1] = poses[i];
        group_apply(&recorded->group, &poses[i + 1]);
    }
    return true;
}

bool motion_log_read(MotionLog *log, const json_t *record, const Kinematics *kinematics,
                     Error *error)
{
    json_t *items = json_object_get(record, "groups");
    const size_t count = json_array_size(items);
    *log = (MotionLog){.kinematics = kinematics,
                       .start = mechanism_start_pose(kinematics),
                       .groups = memory_new(count + 1, sizeof *log->groups, error),
                       .count = count};
    Pose *poses = memory_new(count + 1, sizeof *poses, error);
    bool ok = log->groups && poses && read_groups(log, items, poses, error);
    if (ok) {
        log->start = find_start(log, poses);
        ok = read_groups(log, items, poses, error);
    }
    free(poses);
    return ok;
}

void motion_log_release(MotionLog *log)
{
    free(log->groups);
    *log = (MotionLog){0};
}

static bool may_run_from_rest(const Rig *rig, const Pose *pose, const Group *group, Error *error)
{
    Interlock interlock = compile_interlock_at(rig, pose);
    return compile_and_admit(&interlock, pose, group, 100, error);
}

// Moves the pose on, and notes the group's effect.
static bool check_group(const Rig *rig, RecordedGroup *recorded, Pose *pose, Error *error)
{
    const Kinematics *kinematics = &rig->kinematics;
    const Pose before = *pose;
    if (!may_run_from_rest(rig, &before, &recorded->group, error))
        return false;
    mechanism_apply(kinematics, &recorded->group, pose);
    if (kinematics_has_sketch(kinematics)) {
        recorded->effect = commands_effect(kinematics, recorded->group.actions[0].command);
        return true;
    }
    if (!mechanism_may_move(kinematics, &before, pose, &recorded->effect, error))
        return false;
    if (pose->unsquared > kinematics->square_every)
        return FAIL(error, ERROR_FAILED, "the rig must square the cube before this turn");
    recorded->squares = before.unsquared && !pose->unsquared;
    Group without_pause = recorded->group;
    without_pause.settle_ms -= kinematics->square_ms;
    if (recorded->squares && !may_run_from_rest(rig, &before, &without_pause, error))
        return FAIL(error, ERROR_FAILED, "it squares the cube without the rig's pause of %d ms",
                    kinematics->square_ms);
    return true;
}

bool motion_log_check(MotionLog *log, const Rig *rig, Error *error)
{
    Pose pose = log->start;
    for (size_t i = 0; i < log->count; i++)
        if (!check_group(rig, &log->groups[i], &pose, error))
            return FAIL_IN(error, "group %zu", i + 1);
    return true;
}

size_t motion_log_next_twist(const MotionLog *log, size_t first)
{
    while (first < log->count && !effect_twists(&log->groups[first].effect, log->kinematics->size))
        first++;
    return first;
}

Symmetry motion_log_rotation(const MotionLog *log, size_t first, size_t end)
{
    Symmetry rotation = 0;
    for (size_t i = first; i < end; i++) {
        const Effect *effect = &log->groups[i].effect;
        rotation = symmetry_compose(rotation,
                                    symmetry_about(face_on(effect->axis, 1), effect->quarters[0]));
    }
    return rotation;
}

static bool turns_wrists_by(const Group *group, const int quarters[ARM_COUNT])
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const Action *action = group_action_of(group, joint_of_wrist(arm));
        if ((action ? action->to - action->from : 0) != quarters[arm])
            return false;
    }
    return true;
}

// Returns how many groups from `first` on are a detour, and gives the turn that it stands for.
// Returns 0 if no detour begins there.
static size_t match_detour(const MotionLog *log, size_t first, size_t end, Turn *turn)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        for (int quarters = 1; quarters <= 3; quarters++) {
            int detour[DETOUR_GROUPS_MAX][ARM_COUNT];
            const size_t count = (size_t)mechanism_detour(log->kinematics, face, quarters, detour);
            size_t matched = 0;
            while (matched < count && first + matched < end &&
                   turns_wrists_by(&log->groups[first + matched].group, detour[matched]))
                matched++;
            if (count && matched == count) {
                *turn = turn_make(face, 1, 1, quarters);
                return count;
            }
        }
    return 0;
}

bool motion_log_moves(const MotionLog *log, size_t first, size_t end, Moves *moves, Error *error)
{
    moves->count = 0;
    for (size_t i = first; i < end;) {
        if (moves->count + SIZE_LARGEST > MOVES_MAX)
            return FAIL(error, ERROR_FAILED, "the actions turn more than %d layers", MOVES_MAX);
        const size_t detour = match_detour(log, i, end, &moves->turns[moves->count]);
        if (detour) {
            moves->count++;
            i += detour;
            continue;
        }
        const Effect *effect = &log->groups[i++].effect;
        for (int layer = 0; layer < log->kinematics->size; layer++)
            if (effect->quarters[layer])
                moves->turns[moves->count++] = turn_make(face_on(effect->axis, 1), layer + 1,
                                                         layer + 1, effect->quarters[layer]);
    }
    return true;
}

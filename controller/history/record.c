// Turns attempts into JSON records, and reads their groups back.
#include "controller/history/record.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/base/version.h"
#include "common/puzzle/text/notation.h"
#include "common/puzzle/text/state.h"

#include <stdlib.h>
#include <string.h>

json_t *record_moves(const Turn *turns, int count, int size)
{
    char *text = notation_format(turns, count, size, &(Error){0});
    json_t *value = json_string(text);
    free(text);
    return value;
}

json_t *record_sent_moves(const Kinematics *kinematics, const uint8_t *commands, int count)
{
    char *text = memory_new((size_t)count + 1, SKETCH_NAME_MAX, &(Error){0});
    char *end = text;
    int length = 0;
    for (int i = 0; text && i < count; i++) {
        const SketchCommand *command = &kinematics->sketch.at[commands[i]];
        char *rotation = sketch_is_move(&kinematics->sketch, commands[i])
                             ? NULL
                             : notation_format(&command->turn, 1, kinematics->size, &(Error){0});
        text_append(end, SKETCH_NAME_MAX, "%s%s", i ? " " : "",
                    rotation ? rotation : command->name);
        end += strlen(end);
        free(rotation);
        length += moves_length(&command->turn, 1, kinematics->size);
    }
    json_t *fields = json_pack("{ss si}", "solution", text, "length", length);
    free(text);
    return fields;
}

json_t *record_solution(const Kinematics *kinematics, const Attempt *attempt)
{
    const Solution *solution = &attempt->solution;
    if (kinematics_has_sketch(kinematics))
        return record_sent_moves(kinematics, attempt->sent.commands, attempt->sent.count);
    return json_pack("{so si}", "solution",
                     record_moves(solution->turns, solution->length, kinematics->size), "length",
                     solution->length);
}

json_t *record_text(const char *text)
{
    char *decoded = text_decode(text, strlen(text), &(Error){0});
    json_t *value = json_string(decoded);
    free(decoded);
    return value;
}

json_t *record_state(const Cube *cube)
{
    return json_string(state_format(cube).text);
}

json_t *record_splits(const Attempt *attempt)
{
    return json_pack("{si si si si}", "scan", attempt->scan_ms, "think", attempt->think_ms, "move",
                     attempt->move_ms, "total", attempt_total_ms(attempt));
}

json_t *record_confidence(const Attempt *attempt)
{
    if (attempt->is_unconfirmed && attempt->scan.confidence == 0)
        return NULL;
    return json_real(attempt->scan.confidence);
}

json_t *record_frame(const CapturedFrame *frame, int64_t start_ns)
{
    json_t *stickers = json_array();
    for (size_t i = 0; i < COUNT_OF(frame->stickers); i++)
        json_array_append_new(stickers, json_integer(frame->stickers[i]));
    return json_pack("{si si sf so}", "look", frame->look, "camera", frame->camera, "at",
                     clock_to_ms(frame->exposure_start_ns - start_ns), "stickers", stickers);
}

json_t *record_action(const Kinematics *kinematics, const Action *action)
{
    const bool slides = joint_is_slide(action->joint);
    const Arm arm = joint_arm(action->joint);
    const Part *part = &kinematics->arms[arm].part;
    return json_pack("{ss# si ss* ss*}", "arm", &FACE_LETTERS[arm_face(arm)], 1,
                     slides ? "slide" : "turn", slides ? action->to : action->to - action->from,
                     "part", part->is_implied ? NULL : part->name, "command",
                     action->command ? kinematics->sketch.at[action->command].name : NULL);
}

json_t *record_of_arming(const Kinematics *kinematics, const char *rig_text, json_t *calibration,
                         AttemptKind kind, int speed_percent, const ThinkOptions *thinking,
                         const Scramble *scramble)
{
    return json_pack(
        "{si sO* ss ss ss si si si so* ss}", "size", kinematics->size, "calibration", calibration,
        "kind", attempt_kind_name(kind), "rig", kinematics->name, "configuration", rig_text,
        "speed", speed_percent, "time", thinking->ms, "threads", thinking->threads, "scramble",
        scramble ? record_moves(scramble->turns, scramble->count, kinematics->size) : NULL,
        "version", FOURFOLD_VERSION);
}

static json_t *group_json(const Controller *controller, const LoggedGroup *logged, int64_t start_ns)
{
    const Group *group = &logged->group;
    json_t *actions = json_array();
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        json_t *item = record_action(&controller->parts.rig->kinematics, action);
        json_object_update_new(
            item, json_pack("{si si}", "delay_ms", action->delay_ms, "ms", action->duration_ms));
        json_array_append_new(actions, item);
    }
    return json_pack(
        "{sf sf sf si so}", "at", clock_to_ms(logged->start_ns - start_ns), "planned_ms",
        clock_to_ms(group_motion_ms(group) * NS_PER_MS * 100 / controller->parts.speed_percent),
        "actual_ms", clock_to_ms(logged->end_ns - logged->start_ns), "settle_ms", group->settle_ms,
        "actions", actions);
}

json_t *record_of_result(const Controller *controller, const Attempt *attempt, const char *reason,
                         const char *throttled)
{
    size_t logged = 0;
    const LoggedGroup *log = executor_log(controller->executor, &logged);
    json_t *groups = json_array();
    int64_t busy_ns[2] = {0}; // turning and sliding
    const bool overlaps = kinematics_has_tolerances(&controller->parts.rig->kinematics);
    const size_t end = attempt->first_group + attempt->groups;
    for (size_t i = attempt->first_group; i < end; i++) {
        // The time that two groups share counts for the later one.
        const bool is_overlapped = overlaps && i + 1 < end && log[i + 1].start_ns < log[i].end_ns;
        const int64_t until_ns = is_overlapped ? log[i + 1].start_ns : log[i].end_ns;
        json_array_append_new(groups, group_json(controller, &log[i], attempt->start_ns));
        busy_ns[joint_is_slide(log[i].group.actions[0].joint)] += until_ns - log[i].start_ns;
    }
    json_t *solution = record_solution(&controller->parts.rig->kinematics, attempt);
    json_t *record = json_pack(
        "{so* sb so* so sI sI so sO sO so* si ss* so}", "drift",
        controller->drift > 0 ? json_real(controller->drift) : NULL, "solved", !reason, "reason",
        reason ? record_text(reason) : NULL, "ms", record_splits(attempt), "turning_ms",
        (json_int_t)(busy_ns[0] / NS_PER_MS), "sliding_ms", (json_int_t)(busy_ns[1] / NS_PER_MS),
        "state", record_state(&attempt->scan.cube), "solution",
        json_object_get(solution, "solution"), "length", json_object_get(solution, "length"),
        "confidence", record_confidence(attempt), "recoveries", attempt->recoveries, "throttled",
        *throttled ? throttled : NULL, "groups", groups);
    json_decref(solution);
    if (attempt->rests_on_upright)
        json_object_set_new(record, "rests_on_upright", json_true());
    return record;
}

// Reads a whole number. Returns whether it is there and within the bounds.
static bool read_within(const json_t *object, const char *key, int least, int most, int *value)
{
    const json_t *number = json_object_get(object, key);
    *value = (int)json_integer_value(number);
    return json_is_integer(number) && json_integer_value(number) >= least &&
           json_integer_value(number) <= most;
}

enum { RECORDED_MS_MAX = 100000 };

static bool read_action(const Kinematics *kinematics, const json_t *item, const Pose *pose,
                        Action *action)
{
    const char *letter = json_string_value(json_object_get(item, "arm"));
    const Arm arm = letter ? arm_at(face_from_letter(*letter)) : ARM_COUNT;
    const bool slides = json_object_get(item, "slide");
    if (arm == ARM_COUNT)
        return false;
    if (!read_within(item, slides ? "slide" : "turn", -4, 4, &action->to))
        return false;
    if (!read_within(item, "delay_ms", 0, RECORDED_MS_MAX, &action->delay_ms))
        return false;
    if (!read_within(item, "ms", 0, RECORDED_MS_MAX, &action->duration_ms))
        return false;
    const char *command = json_string_value(json_object_get(item, "command"));
    action->command = command ? sketch_command_named(&kinematics->sketch, command) : 0;
    action->joint = slides ? joint_of_slide(arm) : joint_of_wrist(arm);
    action->from = pose->at[action->joint];
    if (!slides) // a turn is recorded as a distance, and a slide as a depth
        action->to += action->from;
    return true;
}

static bool read_group(const Kinematics *kinematics, const json_t *item, const Pose *pose,
                       Group *group)
{
    const json_t *actions = json_object_get(item, "actions");
    *group = (Group){0};
    if (json_array_size(actions) > JOINT_COUNT)
        return false;
    if (!read_within(item, "settle_ms", 0, RECORDED_MS_MAX, &group->settle_ms))
        return false;
    for (size_t i = 0; i < json_array_size(actions); i++)
        if (!read_action(kinematics, json_array_get(actions, i), pose,
                         &group->actions[group->count++]))
            return false;
    return true;
}

bool record_read_group(const Kinematics *kinematics, const json_t *item, const Pose *pose,
                       Group *group, Error *error)
{
    if (!read_group(kinematics, item, pose, group))
        return FAIL(error, ERROR_INPUT, "it is not a group of actions");
    return true;
}

// Turns plans, scans and errors into JSON.
#include "app/core/reply.h"

#include "common/base/memory.h"

#include <string.h>

bool reply_add_actions(const Kinematics *kinematics, json_t *actions, const Group *group,
                       int start_ms)
{
    for (const Action *action = group->actions; action < group->actions + group->count; action++) {
        const int at = start_ms + action->delay_ms;
        size_t place = json_array_size(actions);
        while (place > 0 &&
               json_integer_value(json_object_get(json_array_get(actions, place - 1), "at")) > at)
            place--;
        json_t *item = json_pack("{si}", "at", at);
        json_object_update_new(item, record_action(kinematics, action));
        json_object_set_new(item, "ms", json_integer(action->duration_ms));
        if (json_array_insert_new(actions, place, item) != 0)
            return false;
    }
    return true;
}

// Gives a sketch's plan its `moves`, as they are sent, and their `length`.
static void add_sent_moves(const Kinematics *kinematics, const Plan *plan, json_t *reply)
{
    uint8_t *commands = memory_new(plan->count + 1, sizeof *commands, &(Error){0});
    for (size_t i = 0; commands && i < plan->count; i++)
        commands[i] = (uint8_t)plan->groups[i].actions[0].command;
    json_t *fields = commands ? record_sent_moves(kinematics, commands, (int)plan->count) : NULL;
    json_object_set(reply, "moves", json_object_get(fields, "solution"));
    json_object_set(reply, "length", json_object_get(fields, "length"));
    json_decref(fields);
    free(commands);
}

json_t *reply_plan(const Planner *planner, const Turn *turns, int count, Error *error)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    RigState state = {mechanism_start_pose(kinematics), 0};
    Plan plan = {0};
    json_t *reply = NULL;
    if (planner_plan(planner, &state, turns, count, &plan, error)) {
        json_t *actions = json_array();
        bool whole = true;
        int start_ms = 0;
        for (size_t i = 0; whole && i < plan.count; i++) {
            start_ms += i ? group_start_after_ms(&plan.groups[i - 1], &plan.groups[i]) : 0;
            whole = reply_add_actions(kinematics, actions, &plan.groups[i], start_ms);
        }
        reply = whole ? json_pack("{ss si sO}", "rig", kinematics->name, "ms", plan_ms(&plan),
                                  "actions", actions)
                      : NULL;
        json_decref(actions);
        if (reply && kinematics_has_sketch(kinematics))
            add_sent_moves(kinematics, &plan, reply);
        reply_made(reply, error);
    }
    plan_release(&plan);
    return reply;
}

static json_t *marked_stickers(const bool *is_marked, int count)
{
    json_t *stickers = json_array();
    for (int sticker = 0; sticker < count; sticker++)
        if (is_marked[sticker])
            json_array_append_new(stickers, json_integer(sticker));
    return stickers;
}

json_t *reply_scan(const Scan *scan)
{
    const int count = sticker_count(scan->cube.size);
    uint8_t places[STICKERS_MAX] = {0};
    bool in_state[STICKERS_MAX] = {0};
    turns_places(scan->turns, scan->cube.size, places);
    for (int sticker = 0; sticker < count; sticker++)
        in_state[sticker] = scan->doubtful[places[sticker]];
    json_t *doubtful = marked_stickers(in_state, count);
    return json_pack("{so sf so}", "state", record_state(&scan->cube), "confidence",
                     scan->confidence, "doubtful", doubtful);
}

static const char *const KINDS[] = {
    [ERROR_NONE] = "failed",   [ERROR_INPUT] = "input", [ERROR_IMPOSSIBLE] = "impossible",
    [ERROR_FAILED] = "failed", [ERROR_BUSY] = "busy",   [ERROR_CANCELLED] = "cancelled"};

// Returns an option's value: true for a flag, and otherwise the list of its choices.
static json_t *choices_json(char *choices)
{
    if (!choices)
        return json_true();
    json_t *list = json_array();
    while (choices)
        json_array_append_new(list, record_text(strsep(&choices, "|")));
    return list;
}

// Cuts the text at its next option, and returns what follows that option's dashes, or NULL.
static char *cut_at_option(char *text)
{
    char *option = strstr(text, " --");
    if (option)
        *option = '\0';
    return option ? option + strlen(" --") : NULL;
}

static json_t *remedy_json(Remedy remedy)
{
    const bool has_command = *remedy.command && *remedy.command != '-';
    json_t *options = json_object();
    char *option =
        *remedy.command == '-' ? remedy.command + strlen("--") : cut_at_option(remedy.command);
    for (char *next = NULL; option; option = next) {
        next = cut_at_option(option);
        const char *name = strsep(&option, " ");
        json_object_set_new(options, name, choices_json(option));
    }
    return json_pack("{so* so* so}", "advice", *remedy.advice ? record_text(remedy.advice) : NULL,
                     "command", has_command ? record_text(remedy.command) : NULL, "options",
                     options);
}

json_t *reply_error(const Error *error)
{
    json_t *fields = json_pack("{ss so}", "kind", KINDS[error->kind], "message",
                               record_text(error_text(error).text));
    if (*error->remedy.advice || *error->remedy.command)
        json_object_update_new(fields, json_pack("{so so}", "cause", record_text(error->message),
                                                 "remedy", remedy_json(error->remedy)));
    if (memchr(error->stickers, true, sizeof error->stickers))
        json_object_set_new(fields, "stickers",
                            marked_stickers(error->stickers, ERROR_STICKERS_MAX));
    return fields;
}

Error reply_read_error(const json_t *object)
{
    const char *kind = "";
    const char *message = "the service gave no reason";
    json_unpack((json_t *)object, "{s?s s?s}", "kind", &kind, "message", &message);
    Error error;
    error_record(&error, ERROR_FAILED, "%s", message);
    for (ErrorKind each = ERROR_INPUT; each < COUNT_OF(KINDS); each++)
        error.kind = strcmp(kind, KINDS[each]) == 0 ? each : error.kind;
    return error;
}

bool reply_made(const json_t *value, Error *error)
{
    return value || FAIL(error, ERROR_FAILED, "out of memory");
}

// plan: the fastest motion for given moves, on one rig or on several side by side.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/io/text.h"
#include "motion/plan/breakdown.h"
#include "motion/plan/scan_plan.h"

#include <string.h>

enum { COMPARED_MAX = 16 };

// `size` is that of the cube, or 0 until a rig has given it.
static Planner *open_rig(const char *name, int *size, Rig *rig, Error *error)
{
    if (!rig_load(name, *size, rig, error))
        return NULL;
    *size = rig->kinematics.size;
    return planner_new(&rig->kinematics, error);
}

static json_t *comparison_of(const Planner *planner, const Moves *moves, Error *error)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    Breakdown breakdown;
    if (!breakdown_make(planner, moves->turns, moves->count, &breakdown, error))
        return NULL;
    json_t *spent = json_object();
    json_t *saved = json_object();
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        json_object_set_new(spent, breakdown_activity_name(activity),
                            json_integer(breakdown.ms[activity]));
    for (Upgrade upgrade = 0; upgrade < UPGRADE_COUNT; upgrade++)
        json_object_set_new(saved, breakdown_upgrade_name(upgrade),
                            json_integer(breakdown.saved_ms[upgrade]));
    json_t *row = json_pack("{ss si si so so}", "rig", kinematics->name, "ms", breakdown.total_ms,
                            "groups", breakdown.groups, "spent_ms", spent, "saved_ms", saved);
    reply_made(row, error);
    return row;
}

static bool add_row(const json_t *parameters, const char *rig_name, int *size, json_t *rows,
                    Error *error)
{
    if (json_array_size(rows) >= COMPARED_MAX)
        return FAIL(error, ERROR_INPUT, "too many rigs to compare: the limit is %d", COMPARED_MAX);
    Rig rig;
    Moves moves;
    Planner *planner = open_rig(rig_name, size, &rig, error);
    const bool ok = planner && request_moves(parameters, "moves", *size, &moves, error) &&
                    json_array_append_new(rows, comparison_of(planner, &moves, error)) == 0;
    planner_free(planner);
    return ok;
}

static bool compare(const json_t *parameters, int size, json_t **result, Error *error)
{
    char *list = strdup(request_text(parameters, "compare"));
    json_t *rows = json_array();
    bool ok = reply_made(list ? rows : NULL, error);
    for (char *rest = list; ok && rest;) {
        const char *name = text_trim(strsep(&rest, ","));
        if (!*name)
            continue;
        ok = add_row(parameters, name, &size, rows, error);
    }
    if (ok && !json_array_size(rows))
        ok = FAIL(error, ERROR_INPUT, "--compare needs rigs, parted by commas");
    if (ok) {
        *result = json_pack("{ss sO}", "puzzle", puzzle_name((Puzzle)size), "rigs", rows);
        ok = reply_made(*result, error);
    }
    json_decref(rows);
    free(list);
    return ok;
}

// A plan needs no camera, but a builder who tries a file should hear that `run` will refuse it.
static void note_blind_spots(App *app, const Planner *planner, const Rig *rig)
{
    Error why;
    if (!rig->cameras.count || rig->kinematics.has_motors) // calibration may know better
        return;
    if (!scan_plan_check(&planner->routes, &rig->cameras, &why))
        app_warn(app, &why);
}

static bool plan(App *app, const json_t *parameters, json_t **result, Error *error)
{
    int size = 0;
    if (!request_size(parameters, &size, error) ||
        !request_one_of(parameters, (const char *[]){"rig", "compare", NULL}, false, error))
        return false;
    if (request_text(parameters, "compare"))
        return compare(parameters, size, result, error);
    Rig rig;
    Moves moves;
    Planner *planner = open_rig(request_rig_source(parameters), &size, &rig, error);
    const bool ok = planner && request_moves(parameters, "moves", size, &moves, error) &&
                    (*result = reply_plan(planner, moves.turns, moves.count, error));
    if (ok && request_text(parameters, "rig"))
        note_blind_spots(app, planner, &rig);
    planner_free(planner);
    return ok;
}

static const Parameter MOVES = {
    .name = "moves", .type = PARAMETER_TEXT, .value = "MOVES", .help = "the moves to make"};
static const Parameter COMPARE = {
    .name = "compare",
    .type = PARAMETER_TEXT,
    .value = "RIGS",
    .help = "rigs, parted by commas: where the time goes on each, and what faster parts would save",
    .is_local = true};

const Command COMMAND_PLAN = {
    .name = "plan",
    .summary = "Plan the fastest motion for moves on a rig",
    .usage = "[--rig RIG] --moves MOVES\n--compare RIG,RIG --moves MOVES",
    .examples = "fourfold plan --rig quad --moves \"R U R' U'\"\n"
                "fourfold plan --compare quad,hex,revenger,turntable --moves \"Rw U2 F' D\"\n"
                "fourfold plan --rig my-robot.ini --moves \"Rw2 F\" --json",
    .parameters = (const Parameter *const[]){&MOVES, &PARAMETER_RIG, &COMPARE, &PARAMETER_LOWERCASE,
                                             &PARAMETER_PUZZLE, NULL},
    .is_served = true,
    .handler = plan,
};

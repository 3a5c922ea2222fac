// plan: the fastest motion for given moves.
#include "app/methods/reply.h"
#include "app/methods/request.h"

static bool plan(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)host;
    Rig rig;
    Moves moves;
    if (!request_size(parameters, error) || !request_rig(parameters, &rig, error) ||
        !request_moves(parameters, "moves", rig.size, &moves, error))
        return false;
    Planner planner;
    planner_init(&planner, &rig);
    *result = reply_plan(&planner, moves.turns, moves.count, error);
    return *result != NULL;
}

static const Parameter MOVES = {"moves", PARAMETER_TEXT, "MOVES", .help = "the moves to make"};

const Method METHOD_PLAN = {
    .name = "plan",
    .summary = "Plan the fastest motion for moves on a rig",
    .usage = "[--rig RIG] --moves MOVES",
    .examples = "fourfold plan --rig quad --moves \"R U R' U'\"\n"
                "fourfold plan --rig my-robot.ini --moves \"Rw2 F\" --json",
    .parameters = (const Parameter *const[]){&MOVES, &PARAMETER_RIG, &PARAMETER_LOWERCASE,
                                             &PARAMETER_PUZZLE, NULL},
    .handler = plan,
};

// solve: one position, or a batch of them.
#include "app/commands/parameters.h"
#include "app/commands/solving/solve/batch.h"
#include "common/puzzle/text/state.h"

static bool solve_given(SolveRequest *request, json_t **result, Error *error)
{
    const json_t *parameters = request->parameters;
    Rig rig = {.kinematics.size = SIZE_DEFAULT};
    if (request_text(parameters, "rig") && !request_text(parameters, "state") &&
        !request_text(parameters, "puzzle") && !request_rig(parameters, 0, &rig, error))
        return false;
    const Puzzle aimed_at = request->target.position.puzzle;
    Position position;
    if (!position_read(parameters, aimed_at ? aimed_at : (Puzzle)rig.kinematics.size, &position,
                       error) ||
        !target_apply(&request->target, request_text(parameters, "state"), &position, error) ||
        !solutions_prepare(request, position.puzzle, error))
        return false;
    *result = solutions_find(request, &position, error);
    return *result != NULL;
}

// Finds what is wrong with a request before any of a batch's lines can be blamed for it.
static bool check_request(const json_t *parameters, bool is_batch, Error *error)
{
    const char *order = request_text(parameters, "order");
    const char *sources[] = {"state", "scramble",
                             json_object_get(parameters, "states") ? "states" : "batch", NULL};
    if (!request_puzzle(parameters, &(Puzzle){0}, error) ||
        !request_one_of(parameters, sources, !request_text(parameters, "target"), error) ||
        (order && !state_check_order(order, error)))
        return false;
    if (!is_batch && request_flag(parameters, "stream")) {
        error_record(error, ERROR_INPUT, "only a batch can be streamed");
        return FAIL_SUGGESTING(error, "", "--batch -");
    }
    Rig rig;
    return !is_batch || !request_text(parameters, "rig") || request_rig(parameters, 0, &rig, error);
}

static bool solve(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const bool is_batch =
        request_text(parameters, "batch") || json_object_get(parameters, "states");
    SolveRequest request = {.app = app, .parameters = parameters};
    if (!check_request(parameters, is_batch, error) ||
        !target_read(parameters, &request.target, error))
        return false;
    bool ok = false;
    if (!is_batch)
        ok = solve_given(&request, result, error);
    else if (request_flag(parameters, "stream"))
        ok = batch_stream(&request, error);
    else
        ok = batch_solve(&request, error);
    solutions_release(&request);
    return ok;
}

static const Parameter BATCH = {.name = "batch",
                                .type = PARAMETER_TEXT,
                                .value = "FILE",
                                .help = "a state on each line; - is standard input",
                                .is_local = true};

static const Parameter STATES = {.name = "states",
                                 .type = PARAMETER_JSON,
                                 .value = "a list of texts",
                                 .help = "a batch's lines"};
static const Parameter STREAM = {
    .name = "stream",
    .type = PARAMETER_FLAG,
    .help = "answer each line of the batch as it comes, and go on after a bad line"};
static const Parameter SOLUTIONS = {.name = "solutions",
                                    .type = PARAMETER_INTEGER,
                                    .value = "N",
                                    .help = "give up to so many different solutions, best first",
                                    .least = 1,
                                    .most = SOLUTIONS_MAX};

const Command COMMAND_SOLVE = {
    .name = "solve",
    .summary = "Find a short solution, or the quickest on a rig",
    .usage = "STATE\n--scramble MOVES\n--batch FILE [--stream]\n--target STATE",
    .examples = "fourfold solve --scramble \"Rw U2 F' Lw D B2 Uw' R\"\n"
                "fourfold solve --scramble \"r U2 f\" --lowercase wide --rig quad\n"
                "fourfold solve --puzzle 3x3x3 --scramble \"M2 E2 S2\"\n"
                "fourfold solve --puzzle domino --scramble \"(R U2)3 F\" --metric qtm\n"
                "fourfold solve --scramble \"R U Fw\" --solutions 3\n"
                "fourfold solve --batch states.txt --time 1000 --json",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &PARAMETER_SCRAMBLE, &BATCH, &STATES, &STREAM,
                                   &PARAMETER_TARGET, &SOLUTIONS, &PARAMETER_ORDER,
                                   &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE, &PARAMETER_TIME,
                                   &PARAMETER_THREADS, &PARAMETER_RIG, &PARAMETER_METRIC,
                                   &PARAMETER_BOTTOM, &PARAMETER_PICTURES, NULL},
    .is_served = true,
    .handler = solve,
};

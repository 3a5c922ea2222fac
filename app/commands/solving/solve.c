// solve: one position, or a file of them.
#include "app/commands/parameters.h"
#include "app/commands/solving/batch.h"
#include "app/commands/solving/position.h"
#include "app/core/reply.h"
#include "common/base/clock.h"
#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "common/puzzle/text/state.h"
#include "controller/online_solver.h"

#include <string.h>

enum { BATCH_BYTES_MAX = 16 << 20, TITLE_LINES_MAX = 20 };

typedef struct {
    Position *items;
    size_t count, capacity;
} Positions;

// How the cubes of one size are searched.
typedef struct {
    SearchOptions options;
    Rig rig;
    Planner *planner; // NULL until it is needed
    RigScore score;
} SearchSetup;

typedef struct {
    App *app;
    const json_t *parameters;
    SearchSetup setups[SIZE_LARGEST + 1];
} SolveRequest;

static bool prepare_search(SolveRequest *request, Puzzle puzzle, Error *error)
{
    SearchSetup *setup = &request->setups[puzzle];
    if (setup->planner)
        return true;
    setup->options = request_search(request->parameters);
    if (!request_text(request->parameters, "rig"))
        return true;
    if (!request_rig(request->parameters, (int)puzzle, &setup->rig, error) ||
        !(setup->planner = planner_new(&setup->rig.kinematics, error)))
        return false;
    rig_score_attach(&setup->score, setup->planner,
                     &(RigState){mechanism_start_pose(&setup->rig.kinematics), 0}, &setup->options);
    return true;
}

static bool add_position(Positions *list, const Position *position, Error *error)
{
    Position *items =
        memory_grow(list->items, &list->capacity, list->count + 1, sizeof *items, error);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = *position;
    return true;
}

// The whole file is checked first, so that a bad line is reported at once.
static bool read_batch(SolveRequest *request, Positions *list, Error *error)
{
    const char *path = request_text(request->parameters, "batch");
    char *text = file_read_text(path, BATCH_BYTES_MAX, error);
    bool ok = text != NULL;
    char *rest = text;
    // Lines above a header are a title. Without a header, the first of them is a fault.
    Error title = {0};
    bool has_begun = false;
    for (int number = 1; ok && rest; number++) {
        const char *line = strsep(&rest, "\n");
        Position position;
        if (batch_parse_line(request->parameters, line, &position, error)) {
            ok = title.kind == ERROR_NONE && prepare_search(request, position.puzzle, error) &&
                 add_position(list, &position, error);
            has_begun = true;
        } else if (!has_begun && batch_is_header(line)) {
            title.kind = ERROR_NONE;
            has_begun = true;
        } else if (!batch_is_filler(line)) {
            error_add_context(error, "%s: line %d", path, number);
            title = has_begun || title.kind != ERROR_NONE ? title : *error;
            ok = !has_begun && number < TITLE_LINES_MAX;
        }
    }
    if (title.kind != ERROR_NONE) {
        *error = title;
        if (title.kind == ERROR_INPUT)
            error_append(error, "; if it is a heading, put # before it");
        ok = false;
    }
    free(text);
    return ok && (list->count || FAIL(error, ERROR_INPUT, "%s: there is no state in it", path));
}

static json_t *solve_one(SolveRequest *request, const Position *position, Error *error)
{
    const SearchSetup *setup = &request->setups[position->puzzle];
    const Metric metric = request_metric(request->parameters);
    const Tables *tables = position_tables(request->app, position, metric, error);
    const int64_t start_ns = clock_real_ns();
    Solution solution;
    if (tables && position->puzzle == PUZZLE_DOMINO)
        solution = search_solve_domino(tables, &position->domino, metric);
    else if (!tables || !search_solve(tables, &position->cube, &setup->options, &solution, error))
        return NULL;
    const double search_ms = clock_to_ms(clock_real_ns() - start_ns);
    json_t *plan = NULL;
    if (setup->planner &&
        !(plan = reply_plan(setup->planner, solution.turns, solution.length, error)))
        return NULL;
    json_t *result =
        json_pack("{so si sf sb ss so*}", "solution",
                  record_moves(solution.turns, solution.length, (int)position->puzzle), "length",
                  position_length(position, request->parameters, solution.turns, solution.length),
                  "search_ms", search_ms, "shortest", solution.is_shortest, "puzzle",
                  puzzle_name(position->puzzle), "plan", plan);
    if (result && json_object_get(plan, "moves")) { // a sketch's solution is just what it is sent
        json_object_set(result, "solution", json_object_get(plan, "moves"));
        json_object_set(result, "length", json_object_get(plan, "length"));
        json_object_set_new(result, "shortest",
                            json_boolean(solution.is_shortest &&
                                         request_integer(plan, "length", 0) == solution.length));
    }
    reply_made(result, error);
    return result;
}

static bool solve_batch(SolveRequest *request, Error *error)
{
    Positions list = {0};
    bool ok = read_batch(request, &list, error);
    for (size_t i = 0; ok && i < list.count; i++) {
        json_t *result = solve_one(request, &list.items[i], error);
        json_t *event = result ? json_pack("{ss so}", "event", "result", "result", result) : NULL;
        ok = result && reply_made(event, error);
        app_emit(request->app, event);
    }
    free(list.items);
    return ok;
}

static bool solve_given(SolveRequest *request, json_t **result, Error *error)
{
    Rig rig = {.kinematics.size = SIZE_DEFAULT};
    Position position;
    const bool rig_decides = request_text(request->parameters, "rig") &&
                             !request_text(request->parameters, "state") &&
                             !request_text(request->parameters, "puzzle");
    return (!rig_decides || request_rig(request->parameters, 0, &rig, error)) &&
           position_read(request->parameters, (Puzzle)rig.kinematics.size, &position, error) &&
           prepare_search(request, position.puzzle, error) &&
           (*result = solve_one(request, &position, error));
}

static bool solve(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const char *order = request_text(parameters, "order");
    if (!request_puzzle(parameters, &(Puzzle){0}, error) ||
        !request_one_of(parameters, (const char *[]){"state", "scramble", "batch", NULL}, true,
                        error) ||
        (order && !state_check_order(order, error)))
        return false;
    SolveRequest request = {.app = app, .parameters = parameters};
    const bool ok = request_text(parameters, "batch") ? solve_batch(&request, error)
                                                      : solve_given(&request, result, error);
    for (size_t i = 0; i < COUNT_OF(request.setups); i++)
        planner_free(request.setups[i].planner);
    return ok;
}

static const Parameter BATCH = {.name = "batch",
                                .type = PARAMETER_TEXT,
                                .value = "FILE",
                                .help = "a state on each line; - is standard input",
                                .is_local = true};

const Command COMMAND_SOLVE = {
    .name = "solve",
    .summary = "Find a short solution, or the quickest on a rig",
    .usage = "STATE\n--scramble MOVES\n--batch FILE",
    .examples = "fourfold solve --scramble \"Rw U2 F' Lw D B2 Uw' R\"\n"
                "fourfold solve --scramble \"r U2 f\" --lowercase wide --rig quad\n"
                "fourfold solve --puzzle 3x3x3 --scramble \"M2 E2 S2\"\n"
                "fourfold solve --puzzle domino --scramble \"(R U2)3 F\" --metric qtm\n"
                "fourfold solve --batch states.txt --time 1000 --json",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &PARAMETER_SCRAMBLE, &BATCH, &PARAMETER_ORDER,
                                   &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE, &PARAMETER_TIME,
                                   &PARAMETER_THREADS, &PARAMETER_RIG, &PARAMETER_METRIC,
                                   &PARAMETER_BOTTOM, &PARAMETER_PICTURES, NULL},
    .is_served = true,
    .handler = solve,
};

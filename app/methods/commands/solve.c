// solve: one cube, or a file of them.
#include "app/methods/reply.h"
#include "app/methods/request.h"
#include "common/base/clock.h"
#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "common/puzzle/text/state.h"
#include "controller/think.h"

#include <string.h>

enum { BATCH_BYTES_MAX = 16 << 20 };

typedef struct {
    Cube *items;
    size_t count, capacity;
} Cubes;

typedef struct {
    Host *host;
    SearchOptions options;
    Rig rig;
    Planner planner;
    RigScore score; // without a planner if no rig was given
} Solver;

static bool add_cube(Cubes *cubes, const Cube *cube, Error *error)
{
    Cube *items =
        memory_grow(cubes->items, &cubes->capacity, cubes->count + 1, sizeof *items, error);
    if (!items)
        return false;
    cubes->items = items;
    items[cubes->count++] = *cube;
    return true;
}

// The whole file is checked first, so that a bad line is reported at once.
static bool read_batch(const char *path, int size, const char *order, Cubes *cubes, Error *error)
{
    char *text = file_read_text(path, BATCH_BYTES_MAX, error);
    bool ok = text != NULL;
    char *rest = text;
    for (int number = 1; ok && rest; number++) {
        const char *line = strsep(&rest, "\n");
        Cube cube;
        if (state_parse(line, size, order, &cube, error))
            ok = add_cube(cubes, &cube, error);
        else if (!state_is_blank(line) && line[strspn(line, " \t")] != '#')
            ok = FAIL_IN(error, "%s: line %d", path, number);
    }
    free(text);
    return ok && (cubes->count || FAIL(error, ERROR_INPUT, "%s: there is no state in it", path));
}

static json_t *solve_one(Solver *solver, const Cube *cube, Error *error)
{
    const Tables *tables = host_tables(solver->host, false, error);
    const int64_t start_ns = clock_real_ns();
    Solution solution;
    if (!tables || !search_solve(tables, cube, &solver->options, &solution, error))
        return NULL;
    const double search_ms = clock_to_ms(clock_real_ns() - start_ns);
    json_t *plan = NULL;
    if (solver->score.planner &&
        !(plan = reply_plan(&solver->planner, solution.turns, solution.length, error)))
        return NULL;
    json_t *result = json_pack("{so si sf sb so*}", "solution",
                               record_moves(solution.turns, solution.length, cube->size), "length",
                               solution.length, "search_ms", search_ms, "shortest",
                               solution.is_shortest, "plan", plan);
    reply_made(result, error);
    return result;
}

static bool solve_batch(Solver *solver, const json_t *parameters, int size, Error *error)
{
    Cubes cubes = {0};
    bool ok = read_batch(request_text(parameters, "batch"), size, request_text(parameters, "order"),
                         &cubes, error);
    for (size_t i = 0; ok && i < cubes.count; i++) {
        json_t *result = solve_one(solver, &cubes.items[i], error);
        json_t *event = result ? json_pack("{ss so}", "event", "result", "result", result) : NULL;
        ok = result && reply_made(event, error);
        host_emit(solver->host, event);
    }
    free(cubes.items);
    return ok;
}

static bool solve(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    const int size = request_size(parameters, error);
    const char *order = request_text(parameters, "order");
    if (!size ||
        !request_one_of(parameters, (const char *[]){"state", "scramble", "batch", NULL}, true,
                        error) ||
        (order && !state_check_order(order, error)))
        return false;
    Solver solver = {.host = host, .options = request_search(parameters)};
    if (request_text(parameters, "rig")) {
        if (!request_rig(parameters, &solver.rig, error))
            return false;
        planner_init(&solver.planner, &solver.rig);
        think_for_rig(&solver.score, &solver.planner,
                      &(Stance){grippers_start_pose(&solver.rig), 0}, &solver.options);
    }
    if (request_text(parameters, "batch"))
        return solve_batch(&solver, parameters, size, error);
    Cube cube;
    return request_cube(parameters, size, &cube, error) &&
           (*result = solve_one(&solver, &cube, error));
}

static const Parameter BATCH = {"batch", PARAMETER_TEXT, "FILE",
                                .help = "a state on each line; - is standard input"};

const Method METHOD_SOLVE = {
    .name = "solve",
    .summary = "Find a short solution, or the quickest on a rig",
    .usage = "STATE\n--scramble MOVES\n--batch FILE",
    .examples = "fourfold solve --scramble \"Rw U2 F' Lw D B2 Uw' R\"\n"
                "fourfold solve --scramble \"r U2 f\" --lowercase wide --rig quad\n"
                "fourfold solve --batch states.txt --time 1000 --json",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &PARAMETER_SCRAMBLE, &BATCH, &PARAMETER_ORDER,
                                   &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE, &PARAMETER_TIME,
                                   &PARAMETER_THREADS, &PARAMETER_RIG, NULL},
    .handler = solve,
};

// Runs a search, plans its solutions if there is a rig, and writes them as JSON.
#include "app/commands/solving/solve/solutions.h"

#include "app/core/reply.h"
#include "app/core/tables.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/puzzle/target.h"
#include "solver/target_search.h"

bool solutions_prepare(SolveRequest *request, Puzzle puzzle, Error *error)
{
    SearchSetup *setup = &request->setups[puzzle];
    if (setup->planner)
        return true;
    setup->options = request_search(request->parameters);
    setup->options.solutions = (int)request_integer(request->parameters, "solutions", 1);
    if (!request_text(request->parameters, "rig"))
        return true;
    if (!request_rig(request->parameters, (int)puzzle, &setup->rig, error) ||
        !(setup->planner = planner_new(&setup->rig.kinematics, error)))
        return false;
    rig_score_attach(&setup->score, setup->planner,
                     &(RigState){mechanism_start_pose(&setup->rig.kinematics), 0}, &setup->options);
    return true;
}

void solutions_release(SolveRequest *request)
{
    for (size_t i = 0; i < COUNT_OF(request->setups); i++) {
        rig_score_release(&request->setups[i].score);
        planner_free(request->setups[i].planner);
    }
}

// Gives the rig's score its cost tables, if they have been built.
static bool hold_cost_tables(SolveRequest *request, const Tables *tables, Puzzle puzzle,
                             Error *error)
{
    SearchSetup *setup = &request->setups[puzzle];
    if (!setup->planner || setup->score.tables)
        return true;
    const TableStore store = app_table_store(request->app, false);
    return rig_score_hold_tables(&setup->score, tables, &store, error);
}

typedef struct {
    const Tables *tables;
    SearchOptions options;
} Searcher;

static bool solve_with(void *context, const Cube *cube, Solution *solution, Error *error)
{
    const Searcher *searcher = context;
    return search_solve(searcher->tables, cube, &searcher->options, solution, error);
}

// Returns how many solutions it has written, best first, or 0 with the error set.
static int search_position(const SolveRequest *request, const Tables *tables,
                           const Position *position, Solution *solutions, Error *error)
{
    if (position->puzzle == PUZZLE_DOMINO) {
        solutions[0] =
            search_solve_domino(tables, &position->domino, request_metric(request->parameters));
        return 1;
    }
    Searcher searcher = {tables, request->setups[position->puzzle].options};
    const Cube *target = position->target.size ? &position->target : NULL;
    if (target && !target_has_plain_centres(target)) {
        searcher.options.time_ms /= 2;
        searcher.options.solutions = 1;
        return target_search(&position->cube, target, solve_with, &searcher, solutions, error);
    }
    const Cube cube = target ? target_relabel(&position->cube, target) : position->cube;
    Search *search = search_start(tables, &cube, &searcher.options, error);
    const int count = search && search_finish(search, &solutions[0], error)
                          ? 1 + search_runners_up(search, &solutions[1])
                          : 0;
    search_free(search);
    return count;
}

// Returns a new reference to `solution`, `length` and, with a rig, `plan`; or NULL.
static json_t *solution_json(const SolveRequest *request, const Position *position,
                             const Solution *solution, Error *error)
{
    const Planner *planner = request->setups[position->puzzle].planner;
    json_t *plan = planner ? reply_plan(planner, solution->turns, solution->length, error) : NULL;
    if (planner && !plan)
        return NULL;
    json_t *entry =
        json_pack("{so si so*}", "solution",
                  record_moves(solution->turns, solution->length, (int)position->puzzle), "length",
                  position_length(position, request->parameters, solution->turns, solution->length),
                  "plan", plan);
    if (reply_made(entry, error) && json_object_get(plan, "moves")) {
        // A sketch's solution is just what it is sent.
        json_object_set(entry, "solution", json_object_get(plan, "moves"));
        json_object_set(entry, "length", json_object_get(plan, "length"));
    }
    return entry;
}

static json_int_t planned_ms(const json_t *entry)
{
    return request_integer(json_object_get(entry, "plan"), "ms", 0);
}

// The search ranks by an estimate of a rig's time, so the plans have the last word.
static json_t *ranked_json(const SolveRequest *request, const Position *position,
                           const Solution *solutions, int count, Error *error)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_t *entry = solution_json(request, position, &solutions[i], error);
        size_t place = json_array_size(list);
        while (place > 0 && planned_ms(json_array_get(list, place - 1)) > planned_ms(entry))
            place--;
        if (!entry || json_array_insert_new(list, place, entry) != 0) {
            reply_made(entry ? NULL : json_null(), error);
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *solutions_find(SolveRequest *request, const Position *position, Error *error)
{
    const Tables *tables =
        position_tables(request->app, position, request_metric(request->parameters), error);
    if (!tables || !hold_cost_tables(request, tables, position->puzzle, error))
        return NULL;
    Solution solutions[SOLUTIONS_MAX];
    const int64_t start_ns = clock_real_ns();
    const int count = search_position(request, tables, position, solutions, error);
    const double search_ms = clock_to_ms(clock_real_ns() - start_ns);
    json_t *list = count ? ranked_json(request, position, solutions, count, error) : NULL;
    if (!list)
        return NULL;
    const json_t *best = json_array_get(list, 0);
    const int least =
        position_length(position, request->parameters, solutions[0].turns, solutions[0].length);
    json_t *result =
        json_pack("{sO sO sf sb ss sO* sO*}", "solution", json_object_get(best, "solution"),
                  "length", json_object_get(best, "length"), "search_ms", search_ms, "shortest",
                  solutions[0].is_shortest && request_integer(best, "length", 0) == least, "puzzle",
                  puzzle_name(position->puzzle), "plan", json_object_get(best, "plan"), "solutions",
                  json_object_get(request->parameters, "solutions") ? list : NULL);
    json_decref(list);
    reply_made(result, error);
    return result;
}

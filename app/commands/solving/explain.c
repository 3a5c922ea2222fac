// explain: a solution as Tsai's six phases.
#include "solver/explain.h"
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/tables.h"

#include <string.h>

static bool find_solution(App *app, const json_t *parameters, const Cube *cube, Moves *moves,
                          Error *error)
{
    if (request_text(parameters, "moves"))
        return request_moves(parameters, "moves", cube->size, moves, error);
    const Tables *tables = app_cube_tables(app, cube->size, error);
    const SearchOptions options = request_search(parameters);
    Solution solution;
    if (!tables || !search_solve(tables, cube, &options, &solution, error))
        return false;
    moves->count = solution.length;
    memcpy(moves->turns, solution.turns, sizeof solution.turns);
    return true;
}

static json_t *phase_json(int number, const Phase *phase, const Moves *moves)
{
    const Turn *turns = moves->turns + phase->first;
    const int size = phase->after.size;
    return json_pack("{si ss so si sb so}", "phase", number, "goal", phase->goal, "moves",
                     record_moves(turns, phase->count, size), "length",
                     moves_length(turns, phase->count, size), "reached", phase->reached, "state",
                     record_state(&phase->after));
}

static bool explain(App *app, const json_t *parameters, json_t **result, Error *error)
{
    int size = 0;
    Cube cube;
    Moves moves;
    Phase phases[PHASE_COUNT];
    if (!request_size(parameters, &size, error) ||
        !request_one_of(parameters, (const char *[]){"state", "scramble", NULL}, true, error) ||
        !request_cube(parameters, size, &cube, error) ||
        !(cube.size == 4 || FAIL(error, ERROR_INPUT, "Tsai's phases are those of the 4x4x4")) ||
        !find_solution(app, parameters, &cube, &moves, error) ||
        !explain_moves(&cube, &moves, phases, error))
        return false;
    json_t *list = json_array();
    for (int number = 0; number < PHASE_COUNT; number++)
        json_array_append_new(list, phase_json(number, &phases[number], &moves));
    if (json_array_size(list) == PHASE_COUNT)
        *result = json_pack("{so so si sb sO}", "state", record_state(&cube), "solution",
                            record_moves(moves.turns, moves.count, cube.size), "length",
                            moves_length(moves.turns, moves.count, cube.size), "solved",
                            phases[PHASE_COUNT - 1].reached, "phases", list);
    json_decref(list);
    return reply_made(*result, error);
}

static const Parameter MOVES = {.name = "moves",
                                .type = PARAMETER_TEXT,
                                .value = "MOVES",
                                .help = "your solution, or the start of one (default: ours)"};

const Command COMMAND_EXPLAIN = {
    .name = "explain",
    .summary = "Show a solution as Tsai's six phases",
    .usage = "--scramble MOVES [--moves MOVES]\nSTATE [--moves MOVES]",
    .examples = "fourfold explain --scramble \"Rw U2 F' Lw D B2 Uw' R Fw L2 Dw\"\n"
                "fourfold explain --scramble \"R U Fw2 Rw\" --moves \"Rw' Fw2 U' R'\"",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &PARAMETER_SCRAMBLE, &MOVES, &PARAMETER_ORDER,
                                   &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE, &PARAMETER_TIME,
                                   &PARAMETER_THREADS, NULL},
    .is_served = true,
    .handler = explain,
};

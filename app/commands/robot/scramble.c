// scramble: uniformly random states, with moves that reach them.
#include "app/commands/parameters.h"
#include "app/commands/robot/series_events.h"
#include "app/commands/solving/position.h"
#include "app/core/reply.h"
#include "common/puzzle/pieces.h"

static json_t *scramble_json(const Position *position, const Scramble *scramble)
{
    return json_pack("{so so si}", "state", position_state(position), "scramble",
                     record_moves(scramble->turns, scramble->count, (int)position->puzzle),
                     "length", position_length(position, NULL, scramble->turns, scramble->count));
}

static bool apply(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Robot *robot = app_open_robot_to_move(app, parameters, error);
    SeriesEvents events = {.app = app};
    Series series;
    if (!robot)
        return false;
    if (!latch_check_ready(robot_latch(robot), error))
        return false;
    if (!series_events_prepare(&events, parameters, &series, error))
        return false;
    Random random = request_random(parameters);
    const Cube cube = pieces_random_cube(app_rig(app)->kinematics.size, &random);
    Scramble scramble;
    if (!series_scramble(robot, &series, &cube, &scramble, error))
        return false;
    *result = scramble_json(&(Position){.puzzle = (Puzzle)cube.size, .cube = cube}, &scramble);
    return reply_made(*result, error);
}

static bool draw_scramble(const Tables *tables, const SearchOptions *options, Random *random,
                          Position *position, Scramble *scramble, Error *error)
{
    Solution solution;
    if (position->puzzle == PUZZLE_DOMINO) {
        const Domino drawn = domino_random(position->domino.has_pictures, random);
        solution = search_solve_domino(tables, &drawn, METRIC_HALF_TURN);
        *scramble = scramble_undoing(&solution);
        position->domino = domino_solved(drawn.has_pictures);
        domino_apply(&position->domino, scramble->turns, scramble->count);
        return true;
    }
    position->cube = pieces_random_cube((int)position->puzzle, random);
    if (!search_solve(tables, &position->cube, options, &solution, error))
        return false;
    *scramble = scramble_from_solution(&position->cube, &solution);
    return true;
}

static bool scramble(App *app, const json_t *parameters, json_t **result, Error *error)
{
    if (!request_one_of(parameters, (const char *[]){"count", "apply", NULL}, false, error))
        return false;
    if (request_flag(parameters, "apply"))
        return apply(app, parameters, result, error);
    Position position;
    const Tables *tables = position_read(parameters, PUZZLE_4X4X4, &position, error)
                               ? position_tables(app, &position, METRIC_HALF_TURN, error)
                               : NULL;
    Random random = request_random(parameters);
    SearchOptions options = request_search(parameters);
    if (!random.is_unseeded)
        options.nodes =
            1 + (int64_t)options.time_ms * VIRTUAL_NODES_PER_MS; // so that a seed repeats
    bool ok = tables != NULL;
    for (json_int_t left = request_integer(parameters, "count", 1); ok && left > 0; left--) {
        Scramble moves;
        if (!(ok = draw_scramble(tables, &options, &random, &position, &moves, error)))
            break;
        json_t *event =
            json_pack("{ss so}", "event", "result", "result", scramble_json(&position, &moves));
        ok = reply_made(event, error);
        app_emit(app, event);
    }
    return ok;
}

static const Parameter COUNT = {.name = "count",
                                .type = PARAMETER_INTEGER,
                                .value = "N",
                                .help = "how many",
                                .least = 1,
                                .most = 1000000,
                                .most_served = 20};
static const Parameter APPLY = {
    .name = "apply", .type = PARAMETER_FLAG, .help = "have the robot make the moves"};

const Command COMMAND_SCRAMBLE = {
    .name = "scramble",
    .summary = "Give a uniformly random cube, or have the robot make one",
    .usage = "[--count N]\n--apply",
    .examples = "fourfold scramble\n"
                "fourfold scramble --count 5 --seed 1 --json\n"
                "fourfold scramble --apply --speed 50",
    .parameters =
        (const Parameter *const[]){&COUNT, &APPLY, &PARAMETER_SEED, &PARAMETER_PUZZLE,
                                   &PARAMETER_TIME, &PARAMETER_THREADS, &PARAMETER_SPEED,
                                   &PARAMETER_RIG, &PARAMETER_TWIN, &PARAMETER_FLAWS,
                                   &PARAMETER_CLOCK, &PARAMETER_BOTTOM, &PARAMETER_PICTURES, NULL},
    .thread = THREAD_CONTROL,
    .only_with = "apply",
    .is_served = true,
    .handler = scramble,
};

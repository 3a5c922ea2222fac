// scramble: uniformly random states with moves that reach them, and scrambles that the robot makes.
#include "app/commands/parameters.h"
#include "app/commands/robot/given_cube.h"
#include "app/commands/solving/position.h"
#include "app/core/reply.h"
#include "controller/operations/scrambling.h"

static json_t *scramble_json(const Position *position, const Scramble *scramble)
{
    return json_pack("{so so si}", "state", position_state(position), "scramble",
                     record_moves(scramble->turns, scramble->count, (int)position->puzzle),
                     "length", position_length(position, NULL, scramble->turns, scramble->count));
}

static bool apply(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Scan given;
    Robot *robot = given_cube_open_robot(app, parameters, &given, error);
    SeriesEvents events = {.app = app};
    Series series;
    if (!robot)
        return false;
    const int size = app_rig(app)->kinematics.size;
    const bool has_moves = request_text(parameters, "scramble");
    Scramble scramble;
    if (has_moves && !given_cube_read_scramble(parameters, size, &scramble, error))
        return false;
    if (!latch_check_ready(robot_latch(robot), error))
        return false;
    if (!series_events_prepare(&events, parameters, &series, error))
        return false;
    Random random = request_random(parameters);
    const Cube cube = given.cube.size ? given.cube : scramble_draw_cube(size, &random);
    if (!scrambling_run(robot, &series, has_moves ? NULL : &cube, &scramble, error))
        return false;
    *result = scramble_json(&(Position){.puzzle = (Puzzle)cube.size, .cube = cube}, &scramble);
    return reply_made(*result, error);
}

typedef struct {
    const Tables *tables;
    const SearchOptions *options;
} PlainSolver;

static bool solve_plainly(void *context, const Cube *cube, Solution *solution, Error *error)
{
    const PlainSolver *solver = context;
    return search_solve(solver->tables, cube, solver->options, solution, error);
}

static bool draw_scramble(const Tables *tables, const SearchOptions *options, Random *random,
                          Position *position, Scramble *scramble, Error *error)
{
    if (position->puzzle == PUZZLE_DOMINO) {
        const Domino drawn = domino_random(position->domino.has_pictures, random);
        const Solution solution = search_solve_domino(tables, &drawn, METRIC_HALF_TURN);
        *scramble = scramble_undoing(solution.turns, solution.length);
        position->domino = domino_solved(drawn.has_pictures);
        domino_apply(&position->domino, scramble->turns, scramble->count);
        return true;
    }
    position->cube = scramble_draw_cube((int)position->puzzle, random);
    return scramble_find(&position->cube, true, solve_plainly, &(PlainSolver){tables, options},
                         scramble, error);
}

static bool scramble(App *app, const json_t *parameters, json_t **result, Error *error)
{
    if (!request_one_of(parameters, (const char *[]){"count", "apply", NULL}, false, error))
        return false;
    if (request_flag(parameters, "apply"))
        return apply(app, parameters, result, error);
    if (request_text(parameters, "state") || request_text(parameters, "scramble")) {
        error_record(error, ERROR_INPUT, "a given cube or scramble is only for the robot to make");
        return FAIL_SUGGESTING(error, "", "--apply");
    }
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
    .usage = "[--count N]\n--apply [STATE | --scramble MOVES]",
    .examples = "fourfold scramble\n"
                "fourfold scramble --count 5 --seed 1 --json\n"
                "fourfold scramble --apply --speed 50\n"
                "fourfold scramble --apply --scramble \"R U F2\"",
    .parameters = (const Parameter *const[]){&PARAMETER_STATE, &COUNT, &APPLY, &PARAMETER_SCRAMBLE,
                                             &PARAMETER_ORDER, &PARAMETER_LOWERCASE,
                                             &PARAMETER_SEED, &PARAMETER_PUZZLE, &PARAMETER_TIME,
                                             &PARAMETER_THREADS, &PARAMETER_SPEED, &PARAMETER_RIG,
                                             &PARAMETER_TWIN, &PARAMETER_FLAWS, &PARAMETER_CLOCK,
                                             &PARAMETER_BOTTOM, &PARAMETER_PICTURES, NULL},
    .thread = THREAD_CONTROL,
    .only_with = "apply",
    .is_served = true,
    .handler = scramble,
};

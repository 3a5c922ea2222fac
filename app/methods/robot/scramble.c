// scramble: uniformly random states, with moves that reach them.
#include "app/methods/reply.h"
#include "app/methods/request.h"
#include "app/methods/robot/progress.h"
#include "common/puzzle/pieces.h"

static json_t *scramble_json(const Cube *cube, const Scramble *scramble)
{
    return json_pack("{so so si}", "state", record_state(cube), "scramble",
                     record_moves(scramble->turns, scramble->count, cube->size), "length",
                     moves_length(scramble->turns, scramble->count, cube->size));
}

static bool apply(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    Plant *plant = plant_homed(host, parameters, error);
    Follower follower = {.plant = plant};
    Series series;
    if (!plant || !latch_check_ready(&plant->station.latch, error) ||
        !follower_plan_series(&follower, parameters, &series, error))
        return false;
    Random random = request_random(parameters);
    const Cube cube = pieces_random_cube(plant->fitted.rig.size, &random);
    Scramble scramble;
    return series_scramble(&plant->station, &series, &cube, &scramble, error) &&
           reply_made(*result = scramble_json(&cube, &scramble), error);
}

static bool scramble(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    const int size = request_size(parameters, error);
    if (!size ||
        !request_one_of(parameters, (const char *[]){"count", "apply", NULL}, false, error))
        return false;
    if (request_flag(parameters, "apply"))
        return apply(host, parameters, result, error);
    const Tables *tables = host_tables(host, false, error);
    Random random = request_random(parameters);
    SearchOptions options = request_search(parameters);
    if (!random.is_unseeded)
        options.nodes =
            1 + (int64_t)options.time_ms * VIRTUAL_NODES_PER_MS; // so that a seed repeats
    bool ok = tables != NULL;
    for (json_int_t left = request_integer(parameters, "count", 1); ok && left > 0; left--) {
        const Cube cube = pieces_random_cube(size, &random);
        Solution solution;
        if (!(ok = search_solve(tables, &cube, &options, &solution, error)))
            break;
        const Scramble moves = scramble_from_solution(&cube, &solution);
        json_t *event =
            json_pack("{ss so}", "event", "result", "result", scramble_json(&cube, &moves));
        ok = reply_made(event, error);
        host_emit(host, event);
    }
    return ok;
}

static const Parameter COUNT = {"count",    PARAMETER_INTEGER, "N",
                                "how many", .least = 1,        .most = 1000000};
static const Parameter APPLY = {"apply", PARAMETER_FLAG, .help = "have the robot make the moves"};

const Method METHOD_SCRAMBLE = {
    .name = "scramble",
    .summary = "Give a uniformly random cube, or have the robot make one",
    .usage = "[--count N]\n--apply",
    .examples = "fourfold scramble\n"
                "fourfold scramble --count 5 --seed 1 --json\n"
                "fourfold scramble --apply --speed 50",
    .parameters = (const Parameter *const[]){&COUNT, &APPLY, &PARAMETER_SEED, &PARAMETER_PUZZLE,
                                             &PARAMETER_TIME, &PARAMETER_THREADS, &PARAMETER_SPEED,
                                             &PARAMETER_RIG, &PARAMETER_TWIN, &PARAMETER_FLAWS,
                                             &PARAMETER_CLOCK, NULL},
    .venue = VENUE_CONTROL,
    .only_with = "apply",
    .handler = scramble,
};

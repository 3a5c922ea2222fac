// bench: times this computer at each stage of an attempt.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/tables.h"
#include "common/base/memory.h"
#include "common/puzzle/pieces.h"
#include "controller/doctor/host/power.h"
#include "controller/look.h"
#include "controller/online_solver.h"
#include "motion/drivers/gpio/lateness.h"
#include "twin/twin.h"

enum { DEFAULT_CUBES = 20, LATENESS_MS_A_CUBE = 250 };

typedef struct {
    const Tables *tables;
    Rig rig;
    SearchOptions search;
    TableStore store;
    int cubes;
    // Sums over the cubes.
    int64_t first_ns, planning_ns, reading_ns, moves, nodes, searching_ns, plan_ms;
} BenchTotals;

static bool time_solver(BenchTotals *bench, const Controller *controller, const Cube *cube,
                        Error *error)
{
    RigScore score;
    SearchOptions options = bench->search;
    rig_score_attach(&score, controller->planner, &controller->state, &options);
    Solution solution;
    const int64_t start_ns = clock_real_ns();
    if (!search_solve(bench->tables, cube, &(SearchOptions){.threads = options.threads}, &solution,
                      error))
        return false;
    bench->first_ns += clock_real_ns() - start_ns;
    if (!rig_score_hold_tables(&score, bench->tables, &bench->store, error))
        return false;
    const int64_t first_ns = clock_real_ns();
    const bool solved = search_solve(bench->tables, cube, &options, &solution, error);
    const int64_t solved_ns = clock_real_ns();
    rig_score_release(&score);
    if (!solved)
        return false;
    Plan plan = {0};
    const bool ok = planner_plan(controller->planner, score.states, solution.turns, solution.length,
                                 &plan, error);
    bench->planning_ns += clock_real_ns() - solved_ns;
    bench->searching_ns += solved_ns - first_ns;
    bench->moves += solution.length;
    bench->nodes += solution.nodes;
    bench->plan_ms += plan_ms(&plan);
    plan_release(&plan);
    return ok;
}

// The frames are read a second time, so that drawing them is not counted.
static bool time_vision(BenchTotals *bench, Controller *controller, Error *error)
{
    ScanPlan scan_plan;
    CapturedFrames frames = {0};
    Scan scan;
    Observations *observations = observations_new(&bench->rig, NULL, error);
    bool ok = scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                             &controller->state, &scan_plan, error) &&
              observations &&
              look_at_cube(controller, &scan_plan, &frames, &scan, error) != LOOK_FAILED;
    const int64_t start_ns = clock_real_ns();
    for (size_t i = 0; ok && i < frames.count; i++)
        ok = observations_add(observations, frames.items[i].camera, &frames.items[i].picture,
                              frames.items[i].stickers, error);
    if (ok)
        observations_resolve(observations, &controller->vision, &scan, &(double){0}, &(Error){0});
    bench->reading_ns += clock_real_ns() - start_ns;
    observations_free(observations);
    captured_frames_release(&frames);
    scan_plan_release(&scan_plan);
    return ok;
}

static bool time_cube(BenchTotals *bench, uint64_t seed, Error *error)
{
    const Cube cube = pieces_random_cube(bench->rig.kinematics.size, &(Random){.state = seed});
    Clock clock;
    clock_init(&clock, true);
    Twin *twin = twin_new(&bench->rig, &clock, &cube, seed, error);
    if (!twin)
        return false;
    ControllerParts parts = {.rig = &bench->rig, .clock = &clock};
    twin_get_devices(twin, &parts.driver, parts.cameras);
    Controller *controller = controller_new(&parts, error);
    const bool ok = controller && time_solver(bench, controller, &cube, error) &&
                    time_vision(bench, controller, error);
    controller_free(controller);
    twin_free(twin);
    return ok;
}

static json_t *time_gpio(const BenchTotals *bench, Error *error)
{
    const int ms = LATENESS_MS_A_CUBE * bench->cubes;
    const Cube cube = pieces_random_cube(bench->rig.kinematics.size, &(Random){.state = 0});
    Search *search = search_start(bench->tables, &cube, &(SearchOptions){.time_ms = 2 * ms}, error);
    Lateness lateness;
    const bool ok = search && lateness_measure(ms, &lateness, error);
    search_free(search);
    return ok ? json_pack("{sb si si sI}", "realtime", lateness.is_realtime && lateness.is_locked,
                          "half_us", lateness_bound_us(&lateness, 0.5), "most_us",
                          lateness_bound_us(&lateness, 0.999), "worst_us",
                          (json_int_t)(lateness.worst_ns / 1000))
              : NULL;
}

static bool run_bench(App *app, const json_t *parameters, json_t **result, Error *error)
{
    BenchTotals bench = {.search = request_search(parameters),
                         .cubes = (int)request_integer(parameters, "count", DEFAULT_CUBES)};
    bool ok = request_size(parameters, &bench.rig.kinematics.size, error) &&
              request_rig(parameters, bench.rig.kinematics.size, &bench.rig, error) &&
              (bench.tables = app_cube_tables(app, bench.rig.kinematics.size, error));
    bench.store = app_table_store(app, false);
    PowerMonitor power = {0};
    power_monitor_start(&power, "");
    for (int cube = 1; ok && cube <= bench.cubes; cube++)
        ok = time_cube(&bench, (uint64_t)cube, error);
    json_t *gpio = ok ? time_gpio(&bench, error) : NULL;
    const TextExcerpt throttled = power_monitor_stop(&power);
    if (!gpio)
        return false;
    const int cubes = bench.cubes;
    *result = json_pack(
        "{ss si si si sf sf sf sf sf sf so ss*}", "rig", bench.rig.kinematics.name, "cubes", cubes,
        "time", bench.search.time_ms, "threads", bench.search.threads, "first_solution_ms",
        clock_to_ms(bench.first_ns / cubes), "length", (double)bench.moves / cubes,
        "nodes_per_second", (double)bench.nodes * 1e9 / (double)bench.searching_ns, "plan_ms",
        (double)bench.plan_ms / cubes, "planning_ms", clock_to_ms(bench.planning_ns / cubes),
        "reading_ms", clock_to_ms(bench.reading_ns / cubes), "gpio_lateness", gpio, "throttled",
        *throttled.text ? throttled.text : NULL);
    return reply_made(*result, error);
}

static const Parameter COUNT = {.name = "count",
                                .type = PARAMETER_INTEGER,
                                .value = "N",
                                .help = "how many cubes (default 20)",
                                .least = 1,
                                .most = 1000};

const Command COMMAND_BENCH = {
    .name = "bench",
    .summary = "Time this computer: solver, planner, vision and step pulses",
    .usage = "[--rig RIG] [--count N]",
    .examples = "fourfold bench\nfourfold bench --rig my-robot.ini --time 500 --json",
    .parameters = (const Parameter *const[]){&COUNT, &PARAMETER_RIG, &PARAMETER_PUZZLE,
                                             &PARAMETER_TIME, &PARAMETER_THREADS, NULL},
    .handler = run_bench,
};

// tables build: makes the solver's tables ahead of their first use.
#include "app/core/tables.h"
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "calibration/rig_calibration.h"
#include "common/base/clock.h"
#include "controller/rig_score.h"

static unsigned uses_of(Puzzle puzzle, TablesSize size)
{
    if (puzzle == PUZZLE_UNSAID)
        return size == TABLES_LARGE ? UINT_MAX : TABLES_4X4X4;
    return puzzle == PUZZLE_DOMINO ? TABLES_EVERY_DOMINO : tables_of_cube((int)puzzle);
}

static TablesSize size_of(const json_t *parameters)
{
    if (request_chose(parameters, "size", "large"))
        return TABLES_LARGE;
    return request_chose(parameters, "size", "small") ? TABLES_SMALL : TABLES_AS_BUILT;
}

// Builds the tables of a rig's puzzle and of its costs. Returns the tables, or NULL.
static const Tables *build_for_speeds(App *app, const Kinematics *kinematics, Error *error)
{
    Planner *planner = planner_new(kinematics, error);
    if (!planner)
        return NULL;
    const Tables *tables = app_tables(app, tables_of_cube(kinematics->size), true, error);
    const TableStore store = app_table_store(app, true);
    RigScore score;
    rig_score_attach(&score, planner, &(RigState){mechanism_start_pose(kinematics), 0},
                     &(SearchOptions){0});
    const bool ok = tables && rig_score_hold_tables(&score, tables, &store, error);
    rig_score_release(&score);
    planner_free(planner);
    return ok ? tables : NULL;
}

static void on_notice(void *app, const Error *notice)
{
    app_warn(app, notice);
}

// `solve` goes by the rig file's speeds, and the robot by its calibrated ones. Their costs are
// often the same, and then so are their tables.
static const Tables *build_for_rig(App *app, const json_t *parameters, Error *error)
{
    int size = 0;
    Rig rig;
    if (!request_size(parameters, &size, error) || !request_rig(parameters, size, &rig, error))
        return NULL;
    const Tables *tables = build_for_speeds(app, &rig.kinematics, error);
    if (tables && !rig_score_uses_cost_tables(tables, rig.kinematics.size)) {
        app_notice(app, rig.kinematics.size == SIZE_4X4X4
                            ? "with the large tables, a 4x4x4 robot needs no cost tables"
                            : "a 2x2x2 robot needs no cost tables");
        return tables;
    }
    if (!tables || !rig.wiring.device_count)
        return tables;
    RigCalibration *calibration =
        rig_calibration_new(request_rig_source(parameters), size, on_notice, app, error);
    tables = calibration && rig_calibration_load_real(calibration, error)
                 ? build_for_speeds(app, &rig_calibration_rig(calibration)->rig.kinematics, error)
                 : NULL;
    rig_calibration_free(calibration);
    return tables;
}

static bool build(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const TablesSize size = size_of(parameters);
    const int64_t start_ns = clock_real_ns();
    Puzzle puzzle = PUZZLE_UNSAID;
    if (!request_puzzle(parameters, &puzzle, error))
        return false;
    app_choose_tables_size(app, size);
    const Tables *tables = request_text(parameters, "rig")
                               ? build_for_rig(app, parameters, error)
                               : app_tables(app, uses_of(puzzle, size), true, error);
    if (!tables)
        return false;
    const TablesSummary summary = tables_summary(tables);
    const char *folder = app_table_store(app, true).folder;
    *result =
        json_pack("{ss so si si sI sf}", "size", summary.are_large ? "large" : "small", "folder",
                  record_text(folder), "tables", summary.count, "built", summary.built, "bytes",
                  (json_int_t)summary.bytes, "build_ms", clock_to_ms(clock_real_ns() - start_ns));
    return reply_made(*result, error);
}

static const Parameter SIZE = {.name = "size",
                               .type = PARAMETER_CHOICE,
                               .value = "small|large",
                               .help = "the large ones take 1 GB and give shorter solutions "
                                       "(default: the small ones, unless the large are there)"};

static const Parameter PUZZLE = {.name = "puzzle",
                                 .type = PARAMETER_TEXT,
                                 .value = "PUZZLE",
                                 .help = "only those of this puzzle (default: of the 4x4x4 and the "
                                         "3x3x3; with --size large, of all)"};

static const Parameter RIG = {.name = "rig",
                              .type = PARAMETER_TEXT,
                              .value = "RIG",
                              .help = "those of this rig's puzzle, and 187 MB more with which to "
                                      "search in the rig's time"};

const Command COMMAND_TABLES_BUILD = {
    .name = "tables build",
    .summary = "Build the solver's tables, or check and mend them",
    .usage = "[--size small|large] [--puzzle PUZZLE] [--rig RIG]",
    .examples = "fourfold tables build\n"
                "fourfold tables build --size large\n"
                "fourfold tables build --rig direct\n"
                "FOURFOLD_TABLES=/srv/tables fourfold tables build --json",
    .parameters = (const Parameter *const[]){&SIZE, &PUZZLE, &RIG, NULL},
    .handler = build,
};

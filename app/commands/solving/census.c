// census and domino census: God's algorithm for the puzzles that are small enough.
#include "solver/census.h"
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/clock.h"

static int levels_of(const uint32_t counts[DISTANCE_LEVELS])
{
    int levels = DISTANCE_LEVELS;
    while (levels > 0 && !counts[levels - 1])
        levels--;
    return levels;
}

static json_t *list_of(const uint32_t *counts, int levels)
{
    json_t *list = json_array();
    for (int i = 0; i < levels; i++)
        json_array_append_new(list, json_integer(counts[i]));
    return list;
}

static json_int_t sum_of(const uint32_t counts[DISTANCE_LEVELS])
{
    json_int_t sum = 0;
    for (int i = 0; i < DISTANCE_LEVELS; i++)
        sum += counts[i];
    return sum;
}

static void on_progress(void *app, double fraction)
{
    app_emit(app,
             json_pack("{ss ss sf}", "event", "progress", "table", "census", "fraction", fraction));
}

static bool count_dominoes(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)parameters;
    DominoCensus census;
    if (!census_of_domino(&census, &(Progress){on_progress, app}, error))
        return false;
    uint32_t counts[METRIC_COUNT][DISTANCE_LEVELS] = {0};
    for (int half = 0; half < DISTANCE_LEVELS; half++)
        for (int quarter = 0; quarter < DISTANCE_LEVELS; quarter++) {
            counts[METRIC_HALF_TURN][half] += census.counts[half][quarter];
            counts[METRIC_QUARTER_TURN][quarter] += census.counts[half][quarter];
        }
    const int halves = levels_of(counts[METRIC_HALF_TURN]);
    const int quarters = levels_of(counts[METRIC_QUARTER_TURN]);
    json_t *both = json_array();
    for (int half = 0; half < halves; half++)
        json_array_append_new(both, list_of(census.counts[half], quarters));
    *result = json_pack("{ss sI so so so s{sf sf}}", "puzzle", puzzle_name(PUZZLE_DOMINO),
                        "positions", sum_of(counts[0]), "htm", list_of(counts[0], halves), "qtm",
                        list_of(counts[1], quarters), "htm_by_qtm", both, "census_ms", "htm",
                        clock_to_ms(census.metric_ns[0]), "qtm", clock_to_ms(census.metric_ns[1]));
    return reply_made(*result, error);
}

static bool count_positions(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Puzzle puzzle = PUZZLE_UNSAID;
    uint32_t counts[DISTANCE_LEVELS];
    if (!request_puzzle(parameters, &puzzle, error))
        return false;
    if (puzzle == PUZZLE_DOMINO)
        return count_dominoes(app, parameters, result, error);
    if (puzzle > PUZZLE_2X2X2)
        return FAIL(error, ERROR_INPUT, "only the 2x2x2 and the Domino are small enough to count");
    return census_of_pocket(counts, error) &&
           reply_made(*result =
                          json_pack("{ss sI so}", "puzzle", puzzle_name(PUZZLE_2X2X2), "positions",
                                    sum_of(counts), "htm", list_of(counts, levels_of(counts))),
                      error);
}

static const Parameter PUZZLE = {.name = "puzzle",
                                 .type = PARAMETER_TEXT,
                                 .value = "PUZZLE",
                                 .help = "2x2x2 or domino (default 2x2x2)"};

const Command COMMAND_CENSUS = {
    .name = "census",
    .summary = "Count the 2x2x2's positions by their distance from solved",
    .usage = "[--puzzle 2x2x2|domino]",
    .examples = "fourfold census",
    .parameters = (const Parameter *const[]){&PUZZLE, NULL},
    .handler = count_positions,
};

const Command COMMAND_DOMINO_CENSUS = {
    .name = "domino census",
    .summary = "Count the Domino's positions, in both metrics",
    .usage = "[--json]",
    .examples = "fourfold domino census",
    .parameters = (const Parameter *const[]){NULL},
    .handler = count_dominoes,
};

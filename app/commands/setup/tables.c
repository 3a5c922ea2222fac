// tables build: makes the solver's tables ahead of their first use.
#include "app/core/tables.h"
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/clock.h"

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

static bool build(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const TablesSize size = size_of(parameters);
    const int64_t start_ns = clock_real_ns();
    char folder[PATH_MAX];
    Puzzle puzzle = PUZZLE_UNSAID;
    if (!request_puzzle(parameters, &puzzle, error) || !table_store_default_folder(folder, error))
        return false;
    app_choose_tables_size(app, size);
    const Tables *tables = app_tables(app, uses_of(puzzle, size), true, error);
    if (!tables)
        return false;
    const TablesSummary summary = tables_summary(tables);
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

const Command COMMAND_TABLES_BUILD = {
    .name = "tables build",
    .summary = "Build the solver's tables, or check and mend them",
    .usage = "[--size small|large] [--puzzle PUZZLE]",
    .examples = "fourfold tables build\n"
                "fourfold tables build --size large\n"
                "FOURFOLD_TABLES=/srv/tables fourfold tables build --json",
    .parameters = (const Parameter *const[]){&SIZE, &PUZZLE, NULL},
    .handler = build,
};

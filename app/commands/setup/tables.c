// tables build: makes the solver's tables ahead of their first use.
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/clock.h"

static unsigned uses_of(Puzzle puzzle, TablesSize size)
{
    if (puzzle == PUZZLE_UNSAID)
        return size == TABLES_LARGE ? UINT_MAX : TABLES_4X4X4;
    return puzzle == PUZZLE_DOMINO ? TABLES_EVERY_DOMINO : tables_of_cube((int)puzzle);
}

static bool build(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    host->tables_size = request_chose(parameters, "size", "large")   ? TABLES_LARGE
                        : request_chose(parameters, "size", "small") ? TABLES_SMALL
                                                                     : TABLES_AS_BUILT;
    const int64_t start_ns = clock_real_ns();
    char folder[PATH_MAX];
    Puzzle puzzle = PUZZLE_UNSAID;
    const Tables *tables =
        request_puzzle(parameters, &puzzle, error) && table_store_default_folder(folder, error)
            ? host_tables(host, uses_of(puzzle, host->tables_size), true, error)
            : NULL;
    if (!tables)
        return false;
    const TablesSummary summary = tables_summary(tables);
    *result =
        json_pack("{ss so si si sI sf}", "size", summary.are_large ? "large" : "small", "folder",
                  record_text(folder), "tables", summary.count, "built", summary.built, "bytes",
                  (json_int_t)summary.bytes, "build_ms", clock_to_ms(clock_real_ns() - start_ns));
    return reply_made(*result, error);
}

static const Parameter SIZE = {"size", PARAMETER_CHOICE, "small|large",
                               .help = "the large ones take 1 GB and give shorter solutions "
                                       "(default: the small ones, unless the large are there)"};

static const Parameter PUZZLE = {"puzzle", PARAMETER_TEXT, "PUZZLE",
                                 .help = "only those of this puzzle (default: of the 4x4x4 and the "
                                         "3x3x3; with --size large, of all)"};

const Method METHOD_TABLES_BUILD = {
    .name = "tables build",
    .summary = "Build the solver's tables, or check and mend them",
    .usage = "[--size small|large] [--puzzle PUZZLE]",
    .examples = "fourfold tables build\n"
                "fourfold tables build --size large\n"
                "FOURFOLD_TABLES=/srv/tables fourfold tables build --json",
    .parameters = (const Parameter *const[]){&SIZE, &PUZZLE, NULL},
    .handler = build,
};

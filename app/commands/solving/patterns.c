// patterns: the patterns that can be a target.
#include "common/puzzle/patterns.h"
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"

static bool list_patterns(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    int size = 0;
    if (!request_size(parameters, &size, error))
        return false;
    size = size ? size : SIZE_DEFAULT;
    json_t *list = json_array();
    for (const Pattern *pattern = patterns_for(size); pattern->name; pattern++) {
        Cube cube;
        if (!pattern_cube(size, pattern->name, &cube, error)) {
            json_decref(list);
            return false;
        }
        json_array_append_new(list, json_pack("{ss ss so}", "name", pattern->name, "moves",
                                              pattern->moves, "state", record_state(&cube)));
    }
    *result = json_pack("{ss so}", "puzzle", puzzle_name((Puzzle)size), "patterns", list);
    return reply_made(*result, error);
}

static const Parameter PUZZLE = {.name = "puzzle",
                                 .type = PARAMETER_TEXT,
                                 .value = "NxNxN",
                                 .help = "2x2x2, 3x3x3 or 4x4x4 (the default)"};

const Command COMMAND_PATTERNS = {
    .name = "patterns",
    .summary = "List the patterns that the robot can make",
    .usage = "[--puzzle NxNxN]",
    .examples = "fourfold patterns\nfourfold patterns --puzzle 3x3x3 --json",
    .parameters = (const Parameter *const[]){&PUZZLE, NULL},
    .is_served = true,
    .handler = list_patterns,
};

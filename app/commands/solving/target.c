// Reads a target, and matches its colours with those of the cube that is to reach it.
#include "app/commands/solving/target.h"

#include "app/core/request.h"
#include "common/puzzle/domino/domino.h"
#include "common/puzzle/patterns.h"
#include "common/puzzle/target.h"
#include "common/puzzle/text/state.h"

#include <string.h>
#include <strings.h>

const Parameter PARAMETER_TARGET = {
    .name = "target",
    .type = PARAMETER_TEXT,
    .value = "STATE",
    .help = "end at this cube or pattern, held any way, not at a solved one"};

// Finds each of the names among the others. Returns whether all six are there.
static bool match_names(const ColourNames *names, const ColourNames *others,
                        int (*compare)(const char *, const char *), uint8_t other[COLOUR_COUNT])
{
    unsigned found = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (uint8_t each = 0; each < COLOUR_COUNT; each++)
            if (compare(names->name[colour], others->name[each]) == 0) {
                other[colour] = each;
                found++;
            }
    return found == COLOUR_COUNT;
}

bool target_is_pattern(const char *text)
{
    return strlen(text) < DOMINO_SLOTS; // no state is that short
}

bool target_read(const json_t *parameters, int size, const char *state, Cube *target, Error *error)
{
    const char *text = request_text(parameters, "target");
    const char *order = request_text(parameters, "order");
    *target = (Cube){0};
    if (!text)
        return true;
    if (target_is_pattern(text))
        return pattern_cube(size ? size : SIZE_DEFAULT, text, target, error) ||
               FAIL_IN(error, "--target");
    ColourNames names;
    if (!state_parse_named(text, size, order, target, &names, error))
        return FAIL_IN(error, "--target");
    if (!state)
        return true;
    Cube cube;
    ColourNames cube_names;
    if (!state_parse_named(state, target->size, order, &cube, &cube_names, error))
        return false;
    uint8_t colours[COLOUR_COUNT];
    if (!match_names(&names, &cube_names, strcmp, colours) &&
        !match_names(&names, &cube_names, strcasecmp, colours))
        return true;
    cube_recolour(target, colours);
    if (target_has_same_colours(&cube, target))
        return true;
    error_record(error, ERROR_IMPOSSIBLE,
                 "the target has another colour scheme than the cube, so no moves lead to it");
    return FAIL_ADVISING(error, "check the target's colours. To get its pattern in any colours, "
                                "write it with six other symbols");
}

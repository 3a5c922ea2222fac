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

static bool read_position(const json_t *parameters, const char *text, Target *target, Error *error)
{
    Position *position = &target->position;
    return position_parse(parameters, text, position, error) &&
           (position->puzzle == PUZZLE_DOMINO ||
            state_parse_named(text, position->cube.size, target->order, &position->cube,
                              &target->names, error));
}

bool target_read(const json_t *parameters, Target *target, Error *error)
{
    const char *text = request_text(parameters, "target");
    *target = (Target){.order = request_text(parameters, "order")};
    if (!text)
        return true;
    if (strlen(text) >= DOMINO_SLOTS) // no state is shorter
        return read_position(parameters, text, target, error) || FAIL_IN(error, "--target");
    target->pattern = text;
    Puzzle puzzle = PUZZLE_UNSAID; // the default size has every pattern
    return request_puzzle(parameters, &puzzle, error) &&
           target_cube(target, puzzle ? (int)puzzle : SIZE_DEFAULT, NULL, &(Cube){0}, error);
}

static bool check_puzzle(const Target *target, Puzzle puzzle, Error *error)
{
    if (target->pattern && puzzle == PUZZLE_DOMINO)
        return FAIL(error, ERROR_INPUT, "--target: a Domino has no patterns; give a position");
    if (!target->position.puzzle || target->position.puzzle == puzzle)
        return true;
    return FAIL(error, ERROR_INPUT, "--target: a %s cannot become a %s; give a target of its size",
                puzzle_name(puzzle), puzzle_name(target->position.puzzle));
}

// Gives `goal` the colours that its symbols have in `state`, if that has the same six.
static bool match_colours(const Target *target, const char *state, Cube *goal, Error *error)
{
    Cube start;
    ColourNames names;
    if (!state_parse_named(state, goal->size, target->order, &start, &names, error))
        return false;
    uint8_t colours[COLOUR_COUNT];
    if (!match_names(&target->names, &names, strcmp, colours) &&
        !match_names(&target->names, &names, strcasecmp, colours))
        return true;
    cube_recolour(goal, colours);
    if (target_has_same_colours(&start, goal))
        return true;
    error_record(error, ERROR_IMPOSSIBLE,
                 "the target has another colour scheme than the cube, so no moves lead to it");
    return FAIL_ADVISING(error, "check the target's colours. To get its pattern in any colours, "
                                "write it with six other symbols");
}

bool target_cube(const Target *target, int size, const char *state, Cube *cube, Error *error)
{
    if (!check_puzzle(target, (Puzzle)size, error))
        return false;
    if (target->pattern)
        return pattern_cube(size, target->pattern, cube, error) || FAIL_IN(error, "--target");
    *cube = target->position.cube;
    return !cube->size || !state || match_colours(target, state, cube, error);
}

bool target_apply(const Target *target, const char *state, Position *position, Error *error)
{
    if (position->puzzle != PUZZLE_DOMINO)
        return target_cube(target, position->cube.size, state, &position->target, error);
    if (!check_puzzle(target, PUZZLE_DOMINO, error))
        return false;
    if (target->position.puzzle)
        position->domino = domino_relabel(&position->domino, &target->position.domino);
    return true;
}

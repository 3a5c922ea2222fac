// Reads and writes positions, and tells the Domino from the cubes.
#include "app/commands/solving/position.h"

#include "app/commands/command.h"
#include "app/core/tables.h"
#include "common/puzzle/text/state.h"
#include "controller/history/record.h"

const Parameter PARAMETER_BOTTOM = {
    .name = "bottom",
    .type = PARAMETER_CHOICE,
    .value = "mirror|same",
    .help = "whether a solved Domino's bottom reads 3 2 1, each number under its like, or 1 2 3 "
            "(default mirror)"};
const Parameter PARAMETER_PICTURES = {.name = "pictures",
                                      .type = PARAMETER_FLAG,
                                      .help = "the Domino's centres must be turned right too"};
const Parameter PARAMETER_METRIC = {
    .name = "metric",
    .type = PARAMETER_CHOICE,
    .value = "htm|qtm",
    .help = "whether U2 on a Domino counts one move or two (default htm: one)"};

static bool check_options(const json_t *parameters, Puzzle puzzle, Error *error)
{
    for (const char *const *name = (const char *const[]){"bottom", "pictures", "metric", NULL};
         *name && puzzle != PUZZLE_DOMINO; name++)
        if (json_object_get(parameters, *name))
            return FAIL(error, ERROR_INPUT, "--%s is for --puzzle domino", *name);
    for (const char *const *name = (const char *const[]){"order", "rig", NULL};
         *name && puzzle == PUZZLE_DOMINO; name++)
        if (json_object_get(parameters, *name))
            return FAIL(error, ERROR_INPUT, "--%s is for cubes, not for a Domino", *name);
    return true;
}

static bool begin(const json_t *parameters, Position *position, Error *error)
{
    *position = (Position){.domino = domino_solved(request_flag(parameters, "pictures")),
                           .bottom = request_chose(parameters, "bottom", "same") ? BOTTOM_SAME
                                                                                 : BOTTOM_MIRROR};
    return request_puzzle(parameters, &position->puzzle, error);
}

static bool parse_domino(const char *text, Position *position, Error *error)
{
    const bool has_pictures = position->domino.has_pictures;
    position->puzzle = PUZZLE_DOMINO;
    if (!domino_parse(text, position->bottom, &position->domino, error))
        return false;
    position->domino.has_pictures |= has_pictures;
    return domino_check_pictures(&position->domino, error);
}

static bool is_domino(const Position *position, const char *text)
{
    return position->puzzle ? position->puzzle == PUZZLE_DOMINO : domino_is_likely(text);
}

bool position_parse(const json_t *parameters, const char *text, Position *position, Error *error)
{
    if (!begin(parameters, position, error))
        return false;
    if (is_domino(position, text))
        return check_options(parameters, PUZZLE_DOMINO, error) &&
               parse_domino(text, position, error);
    const bool ok = state_parse(text, (int)position->puzzle, request_text(parameters, "order"),
                                &position->cube, error);
    position->puzzle = (Puzzle)position->cube.size;
    return ok && check_options(parameters, position->puzzle, error);
}

bool position_read(const json_t *parameters, Puzzle usual, Position *position, Error *error)
{
    const char *state = request_text(parameters, "state");
    if (!begin(parameters, position, error))
        return false;
    if (!position->puzzle && (!state || usual == PUZZLE_DOMINO))
        position->puzzle = usual;
    if (state && is_domino(position, state))
        return check_options(parameters, PUZZLE_DOMINO, error) &&
               parse_domino(state, position, error);
    if (!check_options(parameters, position->puzzle, error))
        return false;
    if (state) {
        const bool ok = request_cube(parameters, (int)position->puzzle, &position->cube, error);
        position->puzzle = (Puzzle)position->cube.size;
        return ok;
    }
    if (position->puzzle != PUZZLE_DOMINO)
        position->cube = cube_solved((int)position->puzzle);
    Moves moves;
    moves.count = 0;
    if (request_text(parameters, "scramble") &&
        !request_moves(parameters, "scramble", (int)position->puzzle, &moves, error))
        return false;
    position_apply(position, moves.turns, moves.count);
    return true;
}

void position_apply(Position *position, const Turn *turns, int count)
{
    if (position->puzzle == PUZZLE_DOMINO)
        domino_apply(&position->domino, turns, count);
    else
        cube_apply(&position->cube, turns, count);
}

bool position_is_solved(const Position *position)
{
    return position->puzzle == PUZZLE_DOMINO ? domino_is_solved(&position->domino)
                                             : cube_is_solved(&position->cube);
}

json_t *position_state(const Position *position)
{
    return position->puzzle == PUZZLE_DOMINO
               ? json_string(domino_format(&position->domino, position->bottom).text)
               : record_state(&position->cube);
}

Metric request_metric(const json_t *parameters)
{
    return request_chose(parameters, "metric", "qtm") ? METRIC_QUARTER_TURN : METRIC_HALF_TURN;
}

int position_length(const Position *position, const json_t *parameters, const Turn *turns,
                    int count)
{
    return position->puzzle == PUZZLE_DOMINO
               ? domino_length(turns, count, request_metric(parameters))
               : moves_length(turns, count, (int)position->puzzle);
}

const Tables *position_tables(App *app, const Position *position, Metric metric, Error *error)
{
    return app_tables(app,
                      position->puzzle == PUZZLE_DOMINO
                          ? tables_of_domino(position->domino.has_pictures, metric)
                          : tables_of_cube((int)position->puzzle),
                      false, error);
}

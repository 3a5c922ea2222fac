// Reads cubes, moves, rigs and budgets from a request.
#include "app/core/request.h"

#include "common/base/io/text.h"
#include "common/base/workers.h"
#include "common/puzzle/text/notation.h"
#include "common/puzzle/text/state.h"

#include <string.h>
#include <strings.h>

enum { DEFAULT_TIME_MS = 250 };

const char *request_text(const json_t *parameters, const char *name)
{
    return json_string_value(json_object_get(parameters, name));
}

bool request_chose(const json_t *parameters, const char *name, const char *choice)
{
    const char *text = request_text(parameters, name);
    return text && strcasecmp(text, choice) == 0;
}

bool request_flag(const json_t *parameters, const char *name)
{
    return json_is_true(json_object_get(parameters, name));
}

Random request_random(const json_t *parameters)
{
    return (Random){(uint64_t)request_integer(parameters, "seed", 0),
                    !json_object_get(parameters, "seed")};
}

json_int_t request_integer(const json_t *parameters, const char *name, json_int_t fallback)
{
    const json_t *value = json_object_get(parameters, name);
    return value ? json_integer_value(value) : fallback;
}

bool request_one_of(const json_t *parameters, const char *const *names, bool needed, Error *error)
{
    int given = 0;
    for (const char *const *name = names; *name; name++)
        given += json_object_get(parameters, *name) &&
                 !json_is_false(json_object_get(parameters, *name));
    if (given == 1 || (given == 0 && !needed))
        return true;
    error_record(error, ERROR_INPUT, "give %s", given ? "only one of " : "");
    for (const char *const *name = names; *name; name++) {
        const char *separator = name[1] ? ", " : " or ";
        const char *before = name == names ? "" : separator;
        if (strcmp(*name, "state") == 0)
            error_append(error, "%sa STATE", before);
        else if (strcmp(*name, "step") == 0)
            error_append(error, "%sa STEP", before);
        else
            error_append(error, "%s--%s", before, *name);
    }
    if (given && json_object_get(parameters, "state") && json_object_get(parameters, "scramble"))
        error_append(error, "; if those are all moves, put them in quotes");
    return false;
}

// The puzzle that a label or a link names in the request's moves, or PUZZLE_UNSAID.
static Puzzle puzzle_of_moves(const json_t *parameters)
{
    const char *scramble = request_text(parameters, "scramble");
    const char *moves = request_text(parameters, "moves");
    const Puzzle puzzle = scramble ? notation_puzzle(scramble) : PUZZLE_UNSAID;
    return puzzle || !moves || request_text(parameters, "state") ? puzzle : notation_puzzle(moves);
}

bool request_puzzle(const json_t *parameters, Puzzle *puzzle, Error *error)
{
    const char *name = request_text(parameters, "puzzle");
    *puzzle = name ? puzzle_from_name(name) : puzzle_of_moves(parameters);
    if (!name || *puzzle)
        return true;
    return FAIL(error, ERROR_INPUT, "--puzzle must be 4x4x4, 3x3x3, 2x2x2 or domino, not \"%s\"",
                text_excerpt(name, strlen(name)).text);
}

bool request_size(const json_t *parameters, int *size, Error *error)
{
    const char *name = request_text(parameters, "puzzle");
    const Puzzle puzzle = name ? puzzle_from_name(name) : puzzle_of_moves(parameters);
    *size = puzzle == PUZZLE_DOMINO ? 0 : (int)puzzle;
    if (!name || *size)
        return true;
    return FAIL(error, ERROR_INPUT, "--puzzle must be 2x2x2, 3x3x3 or 4x4x4 here, not \"%s\"%s",
                text_excerpt(name, strlen(name)).text,
                puzzle ? "; that is for solve, scramble, show and the domino commands" : "");
}

static Lowercase lowercase_of(const json_t *parameters)
{
    if (request_chose(parameters, "lowercase", "wide"))
        return LOWERCASE_WIDE;
    if (request_chose(parameters, "lowercase", "slice"))
        return LOWERCASE_SLICE;
    if (request_chose(parameters, "lowercase", "face"))
        return LOWERCASE_FACE;
    return LOWERCASE_UNSAID;
}

bool request_moves(const json_t *parameters, const char *name, int size, Moves *moves, Error *error)
{
    const char *text = request_text(parameters, name);
    if (!text)
        return FAIL(error, ERROR_INPUT, "give --%s MOVES", name);
    if (!notation_parse(text, size, lowercase_of(parameters), moves, error))
        return FAIL_IN(error, "--%s", name);
    return true;
}

bool request_cube(const json_t *parameters, int size, Cube *cube, Error *error)
{
    Moves moves;
    const char *state = request_text(parameters, "state");
    if (!state) {
        *cube = cube_solved(size ? size : SIZE_DEFAULT);
        const bool ok = request_moves(parameters, "scramble", cube->size, &moves, error);
        cube_apply(cube, moves.turns, ok ? moves.count : 0);
        return ok;
    }
    if (state_parse(state, size, request_text(parameters, "order"), cube, error))
        return true;
    Error ignored;
    if (strpbrk(state, "'2w") &&
        notation_parse(state, size ? size : SIZE_DEFAULT, LOWERCASE_FACE, &moves, &ignored))
        error_suggest(error, "if these are moves,", "--scramble MOVES");
    return false;
}

const char *request_rig_source(const json_t *parameters)
{
    const char *source = request_text(parameters, "rig");
    return source ? source : "quad";
}

bool request_rig(const json_t *parameters, int size, Rig *rig, Error *error)
{
    return rig_load(request_rig_source(parameters), size, rig, error);
}

bool request_unfinished_rig(const json_t *parameters, Rig *rig, Error *lack, Error *error)
{
    const char *source = request_rig_source(parameters);
    const char *name = NULL;
    char *text = rig_read_text(source, &name, error);
    const bool ok = text && (rig_parse_unfinished(text, name, 0, rig, lack, error) ||
                             FAIL_IN(error, "%s", source));
    free(text);
    return ok;
}

SearchOptions request_search(const json_t *parameters)
{
    return (SearchOptions){.threads =
                               (int)request_integer(parameters, "threads", workers_available()),
                           .time_ms = (int)request_integer(parameters, "time", DEFAULT_TIME_MS)};
}

// Reads cubes, moves, rigs and budgets from a request.
#include "app/core/request.h"

#include "common/base/io/text.h"
#include "common/base/workers.h"
#include "common/puzzle/text/notation.h"
#include "common/puzzle/text/state.h"

#include <string.h>
#include <strings.h>

enum { DEFAULT_TIME_MS = 250, TIME_MS_MAX = 3600 * 1000 };

const Parameter PARAMETER_STATE = {
    "state", PARAMETER_TEXT, "STATE",
    "96, 54 or 24 stickers in any six symbols: faces U R F D L B, row by row; "
    "or a Domino's 18 pieces; - reads them from standard input",
    .is_operand = true};
const Parameter PARAMETER_SCRAMBLE = {"scramble", PARAMETER_TEXT, "MOVES",
                                      .help = "the cube that these moves make of a solved one"};
const Parameter PARAMETER_ORDER = {
    "order", PARAMETER_TEXT, "FACES",
    .help = "the order of a state's faces, such as ULFRBD; or net, for a net on one line"};
const Parameter PARAMETER_LOWERCASE = {"lowercase", PARAMETER_CHOICE, "wide|slice|face",
                                       .help = "whether r means Rw, 2R or R"};
const Parameter PARAMETER_PUZZLE = {
    "puzzle", PARAMETER_TEXT, "PUZZLE",
    .help =
        "4x4x4, 3x3x3, 2x2x2 or domino (default: that of the state, or of the rig, or the 4x4x4)"};
const Parameter PARAMETER_TIME = {
    "time",
    PARAMETER_INTEGER,
    "MS",
    "how long to search, or until there is a first solution (default 250; a robot works it out)",
    .most = TIME_MS_MAX,
    .most_served = 10000};
const Parameter PARAMETER_THREADS = {"threads",  PARAMETER_INTEGER,
                                     "N",        "threads that search (default: one for each core)",
                                     .least = 1, .most = WORKERS_MAX};
const Parameter PARAMETER_RIG = {"rig", PARAMETER_TEXT, "RIG",
                                 .help = "quad, solvour, revenger, hex, duo, turntable, "
                                         "quad-servo, direct, or the path of a rig file",
                                 .is_local = true};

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
        const char *joint = name == names ? "" : name[1] ? ", " : " or ";
        if (strcmp(*name, PARAMETER_STATE.name) == 0)
            error_append(error, "%sa STATE", joint);
        else if (strcmp(*name, "step") == 0)
            error_append(error, "%sa STEP", joint);
        else
            error_append(error, "%s--%s", joint, *name);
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
    return !name || *puzzle ||
           FAIL(error, ERROR_INPUT, "--puzzle must be 4x4x4, 3x3x3, 2x2x2 or domino, not \"%s\"",
                text_excerpt(name, strlen(name)).text);
}

bool request_size(const json_t *parameters, int *size, Error *error)
{
    const char *name = request_text(parameters, "puzzle");
    const Puzzle puzzle = name ? puzzle_from_name(name) : puzzle_of_moves(parameters);
    *size = puzzle == PUZZLE_DOMINO ? 0 : (int)puzzle;
    return !name || (puzzle && puzzle != PUZZLE_DOMINO) ||
           FAIL(error, ERROR_INPUT, "--puzzle must be 2x2x2, 3x3x3 or 4x4x4 here, not \"%s\"%s",
                text_excerpt(name, strlen(name)).text,
                puzzle ? "; that is for solve, scramble, show and the domino commands" : "");
}

bool request_moves(const json_t *parameters, const char *name, int size, Moves *moves, Error *error)
{
    const Lowercase lowercase = request_chose(parameters, "lowercase", "wide")    ? LOWERCASE_WIDE
                                : request_chose(parameters, "lowercase", "slice") ? LOWERCASE_SLICE
                                : request_chose(parameters, "lowercase", "face")  ? LOWERCASE_FACE
                                                                                 : LOWERCASE_UNSAID;
    const char *text = request_text(parameters, name);
    if (!text)
        return FAIL(error, ERROR_INPUT, "give --%s MOVES", name);
    return notation_parse(text, size, lowercase, moves, error) || FAIL_IN(error, "--%s", name);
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
        error_append(error, "; if these are moves, give them with --scramble");
    return false;
}

bool request_rig(const json_t *parameters, int size, Rig *rig, Error *error)
{
    const char *name = request_text(parameters, "rig");
    return rig_load(name ? name : "quad", size, rig, error);
}

SearchOptions request_search(const json_t *parameters)
{
    return (SearchOptions){.threads =
                               (int)request_integer(parameters, "threads", workers_available()),
                           .time_ms = (int)request_integer(parameters, "time", DEFAULT_TIME_MS)};
}

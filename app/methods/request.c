// Reads cubes, moves, rigs and budgets from a request.
#include "app/methods/request.h"

#include "common/base/workers.h"
#include "common/puzzle/text/notation.h"
#include "common/puzzle/text/state.h"

#include <string.h>
#include <strings.h>

enum { DEFAULT_TIME_MS = 250, TIME_MS_MAX = 3600 * 1000 };

const Parameter PARAMETER_STATE = {"state", PARAMETER_TEXT, "STATE",
                                   "96 stickers in any six symbols: faces U R F D L B, row by row; "
                                   "- reads them from standard input",
                                   .is_operand = true};
const Parameter PARAMETER_SCRAMBLE = {"scramble", PARAMETER_TEXT, "MOVES",
                                      .help = "the cube that these moves make of a solved one"};
const Parameter PARAMETER_ORDER = {"order", PARAMETER_TEXT, "FACES",
                                   .help = "the order of a state's faces, such as ULFRBD"};
const Parameter PARAMETER_LOWERCASE = {"lowercase", PARAMETER_CHOICE, "wide|slice|face",
                                       .help = "whether r means Rw, 2R or R"};
const Parameter PARAMETER_PUZZLE = {"puzzle", PARAMETER_TEXT, "4x4x4",
                                    .help = "the puzzle; this version has only the 4x4x4"};
const Parameter PARAMETER_TIME = {
    "time", PARAMETER_INTEGER, "MS",
    "how long to search, or until there is a first solution (default 250; a robot works it out)",
    .most = TIME_MS_MAX};
const Parameter PARAMETER_THREADS = {"threads",  PARAMETER_INTEGER,
                                     "N",        "threads that search (default: one for each core)",
                                     .least = 1, .most = WORKERS_MAX};
const Parameter PARAMETER_RIG = {"rig", PARAMETER_TEXT, "RIG",
                                 .help = "quad, or the path of a rig file", .is_local = true};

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
        else
            error_append(error, "%s--%s", joint, *name);
    }
    if (given && json_object_get(parameters, "state") && json_object_get(parameters, "scramble"))
        error_append(error, "; if those are all moves, put them in quotes");
    return false;
}

int request_size(const json_t *parameters, Error *error)
{
    const char *puzzle = request_text(parameters, "puzzle");
    if (!puzzle || strcasecmp(puzzle, "4x4x4") == 0 || strcasecmp(puzzle, "4x4") == 0)
        return 4;
    error_record(error, ERROR_INPUT, "--puzzle must be 4x4x4: this version has no other");
    return 0;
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
        *cube = cube_solved(size);
        const bool ok = request_moves(parameters, "scramble", size, &moves, error);
        cube_apply(cube, moves.turns, ok ? moves.count : 0);
        return ok;
    }
    if (state_parse(state, size, request_text(parameters, "order"), cube, error))
        return true;
    Error ignored;
    if (strpbrk(state, "'2w") && notation_parse(state, size, LOWERCASE_FACE, &moves, &ignored))
        error_append(error, "; if these are moves, give them with --scramble");
    return false;
}

bool request_rig(const json_t *parameters, Rig *rig, Error *error)
{
    const char *name = request_text(parameters, "rig");
    return rig_load(name ? name : "quad", rig, error);
}

SearchOptions request_search(const json_t *parameters)
{
    return (SearchOptions){.threads =
                               (int)request_integer(parameters, "threads", workers_available()),
                           .time_ms = (int)request_integer(parameters, "time", DEFAULT_TIME_MS)};
}

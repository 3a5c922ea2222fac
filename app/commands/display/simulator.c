// steps, read-face and read-cube: what a display needs to play with a puzzle.
#include "app/commands/parameters.h"
#include "app/commands/solving/position.h"
#include "app/commands/solving/scan_report.h"
#include "app/core/reply.h"
#include "app/display/keyframe_json.h"
#include "app/display/pictures.h"
#include "common/base/memory.h"
#include "common/puzzle/text/state.h"
#include "vision/grid/grid.h"
#include "vision/resolve.h"

#include <math.h>

enum { STEPS_MAX = 1000, QUARTER_MS = 220, HALF_MS = 320, PHOTO_SIDE = 900 };

// A faulty state gives its draft with its error, for a person to mend.
static bool read_position(const json_t *parameters, Position *position, json_t **result,
                          Error *error)
{
    if (position_read(parameters, PUZZLE_4X4X4, position, error))
        return true;
    const char *state = request_text(parameters, "state");
    int size = 0;
    StateText draft;
    Error fault;
    if (!state || !request_size(parameters, &size, &fault) ||
        state_parse_draft(state, size, request_text(parameters, "order"), &draft, &fault) ||
        !*draft.text)
        return false;
    *result = json_pack("{ss}", "state", draft.text);
    return FAIL_AS(error, &fault);
}

static bool steps(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    Position position;
    Moves moves;
    if (!read_position(parameters, &position, result, error) ||
        !request_moves(parameters, "moves", (int)position.puzzle, &moves, error))
        return false;
    if (moves.count > STEPS_MAX)
        return FAIL(error, ERROR_INPUT, "too many moves to step through: the limit is %d",
                    STEPS_MAX);
    const int size = position.puzzle == PUZZLE_DOMINO ? DOMINO_WIDTH : (int)position.puzzle;
    json_t *keyframes = json_array();
    for (const Turn *turn = moves.turns; turn < moves.turns + moves.count; turn++) {
        json_t *keyframe = keyframe_json_of_turn(position_state(&position), size, *turn,
                                                 turn->quarters == 2 ? HALF_MS : QUARTER_MS);
        json_object_set_new(keyframe, "move", record_moves(turn, 1, (int)position.puzzle));
        json_array_append_new(keyframes, keyframe);
        position_apply(&position, turn, 1);
    }
    json_array_append_new(keyframes,
                          keyframe_json_of_turn(position_state(&position), size, (Turn){0}, 0));
    *result = json_pack("{so sb}", "keyframes", keyframes, "solved", position_is_solved(&position));
    return reply_made(*result, error);
}

static json_t *face_json(const Picture *picture, const Grid *grid, int size)
{
    json_t *list = json_array();
    for (int place = 0; place < size * size; place++) {
        float rgb[3];
        grid_sample_past_fingers(grid, picture, size, place, rgb);
        json_array_append_new(list,
                              json_pack("[fff]", roundf(rgb[0]), roundf(rgb[1]), roundf(rgb[2])));
    }
    return json_pack("{si so}", "size", size, "rgb", list);
}

// Sets a size of 0 to the likeliest one. Fails unless the picture has a face of the size.
static bool choose_size(const Grids *grids, int *size, Error *error)
{
    if (grids->shows_several)
        return FAIL(error, ERROR_FAILED, "%s", GRID_SEVERAL_FACES);
    if (grids_fit(grids, *size))
        return true;
    int likeliest = SIZE_SMALLEST;
    for (int each = SIZE_SMALLEST; each <= SIZE_LARGEST; each++)
        likeliest = grids->merit[each] > grids->merit[likeliest] ? each : likeliest;
    if (grids->merit[likeliest] <= 0) {
        error_record(error, ERROR_FAILED, "found no face of a cube in this picture");
        return FAIL_ADVISING(error, "show one whole face, squarely and in focus");
    }
    *size = *size ? *size : likeliest;
    return grids->merit[*size] > 0 ||
           FAIL(error, ERROR_FAILED, "this picture shows a %dx%d face, not a %dx%d one", likeliest,
                likeliest, *size, *size);
}

static bool read_face(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    const char *text = request_text(parameters, "picture");
    Picture picture = {0};
    Grids grids;
    int size = 0;
    const bool ok = request_size(parameters, &size, error) &&
                    (text || FAIL(error, ERROR_INPUT, "give a picture")) &&
                    pictures_decode(text, PHOTO_SIDE, &picture, error) &&
                    grid_find_any(&picture, &grids, error) && choose_size(&grids, &size, error) &&
                    reply_made(*result = face_json(&picture, &grids.grid[size], size), error);
    picture_release(&picture);
    return ok;
}

// An unsure scan gives its best guess with its error, for a person to correct.
static bool read_cube(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    Readings *readings = memory_new(1, sizeof *readings, error);
    const VisionTuning tuning = vision_tuning_default();
    Scan scan = {0};
    const bool any_order = request_flag(parameters, "any_order");
    const bool ok =
        readings && readings_from_json(parameters, readings, error) &&
        (any_order ? resolve_unnamed_cube : resolve_turned_cube)(readings, &tuning, &scan, error);
    *result = scan.cube.size ? reply_scan(&scan) : NULL;
    json_object_update_new(*result, json_pack("{sb sb}", "rests_on_upright", scan.rests_on_upright,
                                              "rests_on_order", scan.rests_on_order));
    if (*result && any_order) {
        json_object_set_new(*result, "photos", scan_report_photos(&scan));
        json_object_set_new(*result, "turns", scan_report_turns(&scan));
    }
    free(readings);
    return ok;
}

static const Parameter MOVES = {.name = "moves", .type = PARAMETER_TEXT};
static const Parameter PICTURE = {.name = "picture", .type = PARAMETER_TEXT};
static const Parameter ANY_ORDER = {.name = "any_order", .type = PARAMETER_FLAG};
static const Parameter RGB = {.name = "rgb", .type = PARAMETER_JSON, .value = "a list of readings"};

const Command COMMAND_STEPS = {
    .name = "steps",
    .parameters = (const Parameter *const[]){&PARAMETER_STATE, &MOVES, &PARAMETER_PUZZLE,
                                             &PARAMETER_ORDER, &PARAMETER_LOWERCASE,
                                             &PARAMETER_BOTTOM, &PARAMETER_PICTURES, NULL},
    .thread = THREAD_JOB,
    .handler = steps};
const Command COMMAND_READ_FACE = {
    .name = "read-face",
    .parameters = (const Parameter *const[]){&PICTURE, &PARAMETER_PUZZLE, NULL},
    .thread = THREAD_JOB,
    .handler = read_face};
const Command COMMAND_READ_CUBE = {.name = "read-cube",
                                   .parameters = (const Parameter *const[]){&RGB, &ANY_ORDER, NULL},
                                   .thread = THREAD_JOB,
                                   .handler = read_cube};

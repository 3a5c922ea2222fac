// Reads the cube of a request for a robot, and decides whether the robot scans, or is told.
#include "app/commands/robot/given_cube.h"

#include "app/commands/solving/scan_report.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "vision/disk_scan.h"

#include <string.h>

const Parameter PARAMETER_PHOTOS = {.name = "photos",
                                    .type = PARAMETER_TEXT,
                                    .value = "DIR",
                                    .help = "the cube in these pictures, as scan reads them",
                                    .is_local = true};
const Parameter PARAMETER_LOAD = {
    .name = "load", .type = PARAMETER_FLAG, .help = "guide the loading of a cube first"};

// Stickers and photos show their own size, and so come before the robot that is set up for them.
static bool read_stickers(App *app, const json_t *parameters, Scan *given, Error *error)
{
    static const char *const sources[] = {"state", "scramble", "photos", NULL};
    const char *photos = request_text(parameters, "photos");
    int size = 0;
    *given = (Scan){0};
    if (!request_size(parameters, &size, error))
        return false;
    if (!request_one_of(parameters, sources, false, error))
        return false;
    if (request_text(parameters, "state"))
        return request_cube(parameters, size, &given->cube, error);
    if (photos && !disk_scan_read(photos, size, given, error))
        return false;
    if (given->turns.order) // the person must be told which faces are U and F, to load the cube
        scan_report_tell(app, photos, given);
    return true;
}

Robot *given_cube_open_robot(App *app, const json_t *parameters, Scan *given, Error *error)
{
    if (!read_stickers(app, parameters, given, error))
        return NULL;
    json_t *declared = json_copy((json_t *)parameters);
    if (given->cube.size)
        json_object_set_new(declared, "puzzle", json_string(puzzle_name((Puzzle)given->cube.size)));
    Robot *robot = app_open_robot_to_move(app, declared, error);
    json_decref(declared);
    if (!robot || !request_text(parameters, "scramble"))
        return robot;
    const int size = app_rig(app)->kinematics.size;
    return request_cube(parameters, size, &given->cube, error) ? robot : NULL;
}

bool given_cube_check(App *app, const Scan *given, bool is_self_scrambled, json_int_t count,
                      Error *error)
{
    const Rig *rig = app_rig(app);
    if (given->cube.size && (is_self_scrambled || count > 1))
        return FAIL(error, ERROR_INPUT,
                    "a cube that you give is for one attempt; leave out --count and "
                    "--self-scramble");
    if (given->cube.size || is_self_scrambled || rig_cameras_in_all(&rig->cameras))
        return true;
    if (count > 1)
        return FAIL(error, ERROR_INPUT,
                    "rig %s has no [camera], so it cannot read the cubes that you load; make one "
                    "attempt at a time, and give each its STATE",
                    rig->kinematics.name);
    if (app_twin(app))
        return true;
    return FAIL(error, ERROR_INPUT, "rig %s has no [camera], so it must be told its cube",
                rig->kinematics.name) ||
           FAIL_SUGGESTING(error,
                           "give its state or photos of it, or add a [camera] with face = hand to "
                           "the rig file and show it the faces. If you know its scramble,",
                           "--scramble MOVES");
}

void given_cube_choose_source(SeriesEvents *events, const Scan *given, Series *series)
{
    App *app = events->app;
    const RigCameras *cameras = &app_rig(app)->cameras;
    series->given = *given;
    events->for_twin = given->cube;
    const bool scrambles = series->scrambler || series->applies_scramble;
    events->scrambles_twin = !given->cube.size && !scrambles;
    if (given->cube.size) {
        series->source = CUBE_GIVEN;
    } else if (cameras->count) {
        series->source = CUBE_SCANNED;
    } else if (scrambles) {
        series->source = CUBE_SELF_SCRAMBLED;
    } else if (cameras->is_by_hand) {
        series->source = CUBE_SHOWN;
    } else { // a twin, which is told the cube that it holds
        app_scramble_twin_if_solved(app);
        series->given.cube = twin_cube(app_twin(app));
        series->source = CUBE_GIVEN;
    }
}

bool given_cube_read_scramble(const json_t *parameters, int size, Scramble *scramble, Error *error)
{
    Moves moves;
    if (!request_moves(parameters, "scramble", size, &moves, error))
        return false;
    if (moves.count > SCRAMBLE_MAX)
        return FAIL(error, ERROR_INPUT, "the scramble has %d moves, and the robot takes up to %d",
                    moves.count, SCRAMBLE_MAX);
    scramble->count = moves.count;
    memcpy(scramble->turns, moves.turns, (size_t)moves.count * sizeof(Turn));
    return true;
}

bool given_cube_replace_photos(App *app, json_t *parameters, Error *error)
{
    Scan given;
    if (!request_text(parameters, "photos"))
        return true;
    if (!read_stickers(app, parameters, &given, error))
        return false;
    json_object_del(parameters, "photos");
    json_object_del(parameters, "order"); // which is for a typed state
    json_object_set_new(parameters, "state", record_state(&given.cube));
    return reply_made(json_object_get(parameters, "state"), error);
}

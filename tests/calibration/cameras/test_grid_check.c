// Tests that a dragged grid is accepted on the realistic twin's cube, and refused one sticker away.
#include "calibration/cameras/outline.h"
#include "calibration/corners.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "twin/twin.h"
#include "vision/frame.h"
#include "vision/view/locate.h"

enum { LESSONS = 16, SIZE = 4, WIDTH = 200, HEIGHT = 150 };

static CalibratedRig calibrated;
static CalibratedCamera *const learnt = calibrated.vision_calibration.cameras;

// Finds the first camera's grids as calibration does, and gives one of its pictures.
static void locate(const char *name, Picture *picture)
{
    Rig *rig = &calibrated.rig;
    *rig = rig_named(name);
    rig->twin.is_realistic = true;
    rig->cameras.at[0].width = WIDTH;
    rig->cameras.at[0].height = HEIGHT;
    rig->kinematics.arms[ARM_R].start_depth = rig->kinematics.arms[ARM_L].start_depth = 1;
    rig->kinematics.arms[ARM_F].start_depth = rig->kinematics.arms[ARM_B].start_depth = 0;
    Clock clock = {.is_virtual = true};
    Random random = {.state = 1};
    Cube cubes[LESSONS] = {cube_solved(SIZE)};
    Picture pictures[LESSONS];
    Twin *twin = twin_new(rig, &clock, cubes, 1, &error);
    assert_ok(twin);
    Camera *camera = twin_camera(twin, 0);
    for (int i = 0; i < LESSONS; i++) {
        cubes[i] = pieces_random_cube(SIZE, &random);
        twin_load_cube(twin, &cubes[i]);
        Frame frame;
        assert_ok(camera->frame_after(camera, 0, &frame, &error) &&
                  frame_to_picture(&frame, &pictures[i], &error));
        camera->give_back(camera, &frame);
    }
    assert_ok(view_locate(pictures, cubes, LESSONS, &learnt->view, &error));
    outline_fit(learnt, WIDTH, HEIGHT);
    rig->cameras.at[0].is_located = true;
    *picture = pictures[0];
    for (int i = 1; i < LESSONS; i++)
        picture_release(&pictures[i]);
    twin_free(twin);
}

// Returns whether the grids pass, once one face's or all have been dragged by one of its stickers.
static bool passes_dragged(const Picture *picture, Face face, int way, bool drags_all)
{
    static CalibratedRig dragged;
    const Point2 step = grid_step(&learnt->grids[face], 1.5, 1.5, way < 2 ? 2 * way - 1 : 0,
                                  way < 2 ? 0 : 2 * way - 5);
    Point2 corners[FACE_COUNT][CORNER_COUNT] = {0};
    for (Face each = FACE_U; each < FACE_COUNT; each++) {
        corners_of_face(&calibrated, 0, each, corners[each]);
        for (int i = 0; (drags_all || each == face) && i < CORNER_COUNT; i++)
            corners[each][i] = (Point2){corners[each][i].x + step.x, corners[each][i].y + step.y};
    }
    dragged = calibrated;
    return corners_place(&dragged, 0, corners, picture, &error) &&
           corners_check(&dragged, 0, picture, &error);
}

static void check_rig(const char *name, int least_faces)
{
    Picture picture;
    locate(name, &picture);
    assert_ok(corners_check(&calibrated, 0, &picture, &error));
    int faces = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        faces += learnt->has_grid[face];
        for (int i = 0; learnt->has_grid[face] && i < 8; i++)
            if (passes_dragged(&picture, face, i / 2, i % 2))
                fail_msg("drag %d of face %c passes", i, FACE_LETTERS[face]);
    }
    assert_true(faces >= least_faces);
    picture_release(&picture);
}

TEST(a_face_on_grid_is_refused_one_sticker_away_among_clutter)
{
    check_rig("quad", 1);
}

TEST(a_corner_cameras_grid_is_refused_one_sticker_away_on_the_next_face)
{
    check_rig("revenger", 2); // glare may keep the third from being found
}

RUN_TESTS(CASE(a_face_on_grid_is_refused_one_sticker_away_among_clutter),
          CASE(a_corner_cameras_grid_is_refused_one_sticker_away_on_the_next_face))

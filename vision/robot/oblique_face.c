// Rectifies the part of the picture where the rig file puts the face, and finds the grid there. The
// homography comes from a pinhole camera that looks at the cube's middle.
#include "vision/robot/oblique_face.h"

#include "common/picture/opencv.h"
#include "common/rig/cameras/visibility.h"
#include "vision/grid/face.h"
#include "vision/refusal/picture_fault.h"

#include <math.h>

enum { SIDE = 176 }; // of the rectified picture, in pixels

static const double FACE_SHARE = 0.68; // of SIDE
static const double CUBE_WIDTHS_AWAY = 4;
static const double MOST_OFF = 0.6; // in stickers: any farther, and it is some other grid

typedef struct {
    double at[AXIS_COUNT];
} Direction;

static Direction unit_vector(Point point)
{
    const double length = hypot(hypot(point.at[0], point.at[1]), point.at[2]);
    return (Direction){{point.at[0] / length, point.at[1] / length, point.at[2] / length}};
}

static double dot(Direction direction, const double point[AXIS_COUNT])
{
    return direction.at[0] * point[0] + direction.at[1] * point[1] + direction.at[2] * point[2];
}

// Adds a point, or with a `weight` of 0 a displacement, to a column of the homography.
static void project(const RigCamera *camera, const Picture *picture, int size,
                    const double point[AXIS_COUNT], double weight, double *column)
{
    const Point eye = camera_direction(camera);
    const int x = eye.at[AXIS_X];
    const int y = eye.at[AXIS_Y];
    const int z = eye.at[AXIS_Z];
    const double distance = CUBE_WIDTHS_AWAY * 2 * size;
    const double focal =
        CUBE_WIDTHS_AWAY * camera->span_percent / 100 * fmin(picture->width, picture->height);
    double right = focal * dot(unit_vector((Point){{z, 0, -x}}), point);
    double down = focal * dot(unit_vector((Point){{x * y, -x * x - z * z, z * y}}), point);
    for (int quarter = 0; quarter < camera->rotation; quarter++) {
        const double was_right = right;
        right = down;
        down = -was_right;
    }
    column[6] = weight * distance - dot(unit_vector(eye), point);
    column[0] = right + column[6] * picture->width / 2;
    column[3] = down + column[6] * picture->height / 2;
}

// Fills `h` with the homography from the rectified picture to the real one.
static void find_homography(const RigCamera *camera, Face face, const Picture *picture, int size,
                            double h[9])
{
    const int first = (int)face * size * size;
    const Point corner = sticker_point(size, first);
    const Point next[] = {sticker_point(size, first + 1), sticker_point(size, first + size)};
    const double stickers_a_pixel = size / (FACE_SHARE * SIDE);
    double steps[2][AXIS_COUNT];
    double origin[AXIS_COUNT];
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        for (int way = 0; way < 2; way++)
            steps[way][axis] = (next[way].at[axis] - corner.at[axis]) * stickers_a_pixel;
        origin[axis] = (axis == face_axis(face) ? corner.at[axis] : 0) -
                       (steps[0][axis] + steps[1][axis]) * SIDE / 2;
    }
    project(camera, picture, size, steps[0], 0, h);
    project(camera, picture, size, steps[1], 0, h + 1);
    project(camera, picture, size, origin, 1, h + 2);
}

// The face as it would look from straight ahead.
typedef struct {
    double h[9]; // from this picture to the real one
    Picture picture;
    Grid grid;
} Rectified;

// The caller releases the rectified picture, also after a failure.
static bool rectify_and_find(const RigCamera *camera, Face face, const Picture *picture,
                             const int *stickers, int size, Rectified *rectified, Error *error)
{
    find_homography(camera, face, picture, size, rectified->h);
    if (!opencv_warp(picture, rectified->h, SIDE, SIDE, &rectified->picture, error))
        return false;
    if (grid_find(&rectified->picture, size, face_hidden(stickers, size), &rectified->grid,
                  error)) {
        const Point2 middle = grid_project(&rectified->grid, (size - 1) / 2.0, (size - 1) / 2.0);
        if (hypot(middle.x - SIDE / 2.0, middle.y - SIDE / 2.0) <
            MOST_OFF * FACE_SHARE * SIDE / size)
            return true;
    }
    const char *fault = picture_fault_of_framing(picture);
    if (fault)
        return FAIL(error, ERROR_FAILED, "%s", fault);
    return FAIL(error, ERROR_FAILED,
                "found no %dx%d grid of stickers: it is not where span_percent puts it, as if the "
                "camera had moved. Aim the camera at the cube's middle, or calibrate it",
                size, size);
}

bool oblique_face_find(const RigCamera *camera, Face face, const Picture *picture,
                       const int *stickers, int size, Grid *grid, Error *error)
{
    Rectified rectified = {0};
    const bool ok = rectify_and_find(camera, face, picture, stickers, size, &rectified, error);
    picture_release(&rectified.picture);
    if (!ok)
        return false;
    const double *outer = rectified.h;
    const double *inner = rectified.grid.h;
    double product[9];
    for (int i = 0; i < 9; i++)
        product[i] = outer[i - i % 3] * inner[i % 3] + outer[i - i % 3 + 1] * inner[3 + i % 3] +
                     outer[i - i % 3 + 2] * (i % 3 == 2 ? 1 : inner[6 + i % 3]);
    grid->fill = rectified.grid.fill;
    for (int i = 0; i < 8; i++)
        grid->h[i] = product[i] / product[8];
    return true;
}

bool oblique_face_read(const RigCamera *camera, Face face, const Picture *picture,
                       const int *stickers, Readings *readings, Error *error)
{
    if (readings->frames == READINGS_FRAMES_MAX)
        return FAIL(error, ERROR_FAILED, "too many frames: the limit is %d", READINGS_FRAMES_MAX);
    Rectified rectified = {0};
    const bool ok =
        rectify_and_find(camera, face, picture, stickers, readings->size, &rectified, error);
    if (ok)
        face_sample(&rectified.picture, &rectified.grid, stickers, readings);
    picture_release(&rectified.picture);
    return ok || FAIL_IN(error, "face %c", FACE_LETTERS[face]);
}

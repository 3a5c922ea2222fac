// Rectifies the part of the picture where the rig file puts the face, and finds the grid there. The
// homography comes from a pinhole camera that looks at the cube's middle.
#include "vision/robot/oblique_face.h"

#include "common/picture/opencv.h"
#include "common/rig/cameras/visibility.h"
#include "vision/grid/face.h"
#include "vision/refusal/framing.h"
#include "vision/refusal/picture_fault.h"

#include <math.h>

enum { SIDE = 176 }; // of the rectified picture, in pixels

static const double FACE_SHARE = 0.68, WIDE_FACE_SHARE = 0.4; // of SIDE
static const double CUBE_WIDTHS_AWAY = 4;
static const double MOST_OFF = 0.6; // in stickers: any farther, and it is some other grid

typedef struct {
    const RigCamera *camera;
    Face face;
    const Picture *picture;
    const int *stickers;
    int size;
} FaceSearch;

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
static void project(const FaceSearch *search, const double point[AXIS_COUNT], double weight,
                    double *column)
{
    const RigCamera *camera = search->camera;
    const Picture *picture = search->picture;
    const Point eye = camera_direction(camera);
    const int x = eye.at[AXIS_X];
    const int y = eye.at[AXIS_Y];
    const int z = eye.at[AXIS_Z];
    const double distance = CUBE_WIDTHS_AWAY * 2 * search->size;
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
static void find_homography(const FaceSearch *search, double face_share, double h[9])
{
    const Face face = search->face;
    const int size = search->size;
    const int first = (int)face * size * size;
    const Point corner = sticker_point(size, first);
    const Point next[] = {sticker_point(size, first + 1), sticker_point(size, first + size)};
    const double stickers_a_pixel = size / (face_share * SIDE);
    double steps[2][AXIS_COUNT];
    double origin[AXIS_COUNT];
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        for (int way = 0; way < 2; way++)
            steps[way][axis] = (next[way].at[axis] - corner.at[axis]) * stickers_a_pixel;
        origin[axis] = (axis == face_axis(face) ? corner.at[axis] : 0) -
                       (steps[0][axis] + steps[1][axis]) * SIDE / 2;
    }
    project(search, steps[0], 0, h);
    project(search, steps[1], 0, h + 1);
    project(search, origin, 1, h + 2);
}

// The face as it would look from straight ahead.
typedef struct {
    double h[9]; // from this picture to the real one
    Picture picture;
    Grid grid;
} Rectified;

// Returns how far a grid is from the face's place, in stickers, or NAN if none is found. The caller
// releases the rectified picture.
static double find_grid(const FaceSearch *search, double face_share, Rectified *rectified)
{
    const int size = search->size;
    Error ignored;
    find_homography(search, face_share, rectified->h);
    if (!opencv_warp(search->picture, rectified->h, SIDE, SIDE, &rectified->picture, &ignored) ||
        !grid_find(&rectified->picture, size, face_hidden(search->stickers, size), &rectified->grid,
                   &ignored))
        return NAN;
    const Point2 middle = grid_project(&rectified->grid, (size - 1) / 2.0, (size - 1) / 2.0);
    return hypot(middle.x - SIDE / 2.0, middle.y - SIDE / 2.0) * size / (face_share * SIDE);
}

// Counts the blank ones among four points of the face, as the rig file places it.
static BlankCounts blanks_on_face(const FaceSearch *search)
{
    double h[9];
    find_homography(search, 1, h);
    Point2 points[4];
    for (int i = 0; i < 4; i++) {
        const double x = SIDE * (i & 1 ? 0.8 : 0.2);
        const double y = SIDE * (i & 2 ? 0.8 : 0.2);
        const double depth = h[6] * x + h[7] * y + h[8];
        points[i] = (Point2){(h[0] * x + h[1] * y + h[2]) / depth / search->picture->width,
                             (h[3] * x + h[4] * y + h[5]) / depth / search->picture->height};
    }
    return framing_count_blank(search->picture, UINT8_MAX, points, 4);
}

// Hubs and reflections can hide a grid that is in its place, so a camera is said to have moved only
// if something shows that.
static bool explain_missing_face(const FaceSearch *search, Error *error)
{
    const char *fault = picture_fault_of_cube(search->picture);
    const BlankCounts blanks = blanks_on_face(search);
    if (fault || blanks.covered)
        return FAIL(error, ERROR_FAILED, "%s", fault ? fault : FAULT_COVERED);
    Rectified wide = {0};
    const bool has_moved =
        blanks.background || find_grid(search, WIDE_FACE_SHARE, &wide) >= MOST_OFF;
    picture_release(&wide.picture);
    error_record(error, ERROR_FAILED, "found no %dx%d grid of stickers", search->size,
                 search->size);
    if (has_moved)
        error_append(error, ": it is not where span_percent puts it, as if the camera had moved");
    else
        error_append(error, " where span_percent puts it; hubs or reflections may hide it");
    return FAIL_SUGGESTING(error, "aim the camera at the cube's middle", "calibrate camera");
}

// The caller releases the rectified picture, also after a failure.
static bool find_face(const FaceSearch *search, Rectified *rectified, Error *error)
{
    return find_grid(search, FACE_SHARE, rectified) < MOST_OFF ||
           explain_missing_face(search, error);
}

bool oblique_face_find(const RigCamera *camera, Face face, const Picture *picture,
                       const int *stickers, int size, Grid *grid, Error *error)
{
    Rectified rectified = {0};
    const bool ok =
        find_face(&(FaceSearch){camera, face, picture, stickers, size}, &rectified, error);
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
    const bool ok = find_face(&(FaceSearch){camera, face, picture, stickers, readings->size},
                              &rectified, error);
    if (ok)
        face_sample(&rectified.picture, &rectified.grid, stickers, readings);
    picture_release(&rectified.picture);
    return ok || FAIL_IN(error, "face %c", FACE_LETTERS[face]);
}

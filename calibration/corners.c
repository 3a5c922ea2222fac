// Converts between a face's grid and its corners. Four corners give a homography exactly.
#include "calibration/corners.h"

#include "common/rig/cameras/visibility.h"

#include <math.h>

enum { LEAST_PIXELS_A_STICKER = 9 };

// In columns and rows.
static Point2 outer_corner(int size, int corner)
{
    return (Point2){(corner + 1) & 2 ? size - 0.5 : -0.5, corner & 2 ? size - 0.5 : -0.5};
}

static bool sees(const RigCamera *camera, int size, Face face)
{
    bool does = !camera->is_located && camera_sees_face(camera, face);
    for (int place = 0; camera->is_located && place < size * size; place++)
        does |= camera->sees[(int)face * size * size + place];
    return does;
}

bool corners_of_face(const CalibratedRig *calibrated, int camera, Face face,
                     Point2 corners[CORNER_COUNT])
{
    const RigCamera *own = &calibrated->rig.cameras.at[camera];
    const int size = calibrated->rig.kinematics.size;
    int faces = 0;
    int before = 0;
    for (Face other = FACE_U; other < FACE_COUNT; other++) {
        faces += sees(own, size, other);
        before += other < face && sees(own, size, other);
    }
    if (!sees(own, size, face))
        return false;
    const double side = 0.66 * fmin(own->height, (double)own->width / faces);
    for (int corner = 0; corner < CORNER_COUNT; corner++) {
        const Point2 at = outer_corner(size, corner);
        const Point2 guess = outer_corner(1, (corner - own->rotation) & 3);
        corners[corner] =
            own->is_located
                ? grid_project(&calibrated->vision_calibration.cameras[camera].grids[face], at.x,
                               at.y)
                : (Point2){own->width * (before + 0.5) / faces + side * guess.x,
                           own->height / 2.0 + side * guess.y};
    }
    return true;
}

// A mirrored camera has them the other way round.
static bool is_convex(const Point2 *corners, int size)
{
    int clockwise = 0;
    int anticlockwise = 0;
    for (int i = 0; i < CORNER_COUNT; i++) {
        const Point2 a = corners[i];
        const Point2 b = corners[(i + 1) % CORNER_COUNT];
        const Point2 c = corners[(i + 2) % CORNER_COUNT];
        const double area = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
        clockwise += area > LEAST_PIXELS_A_STICKER * size * size;
        anticlockwise += area < -LEAST_PIXELS_A_STICKER * size * size;
    }
    return clockwise == CORNER_COUNT || anticlockwise == CORNER_COUNT;
}

static bool fit(const Point2 *corners, int size, Grid *grid)
{
    Point2 places[CORNER_COUNT];
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        places[corner] = outer_corner(size, corner);
    return is_convex(corners, size) && grid_fit(places, corners, CORNER_COUNT, grid);
}

static void locate_by_the_file(const Kinematics *kinematics, RigCamera *camera)
{
    const RigCamera nominal = *camera;
    camera->is_located = true;
    for (int sticker = 0; sticker < sticker_count(kinematics->size); sticker++) {
        camera->sees[sticker] = camera_sees_face(&nominal, sticker_face(kinematics->size, sticker));
        EACH_ARM (arm, kinematics)
            for (int depth = kinematics->arms[arm].layers; depth > 0 && camera->sees[sticker];
                 depth--) {
                int depths[ARM_COUNT] = {0};
                depths[arm] = depth;
                if (camera_cannot_see(kinematics, &nominal, depths, sticker))
                    camera->hidden_from[sticker][arm] = (uint8_t)depth;
            }
    }
}

bool corners_place(CalibratedRig *calibrated, int camera,
                   const Point2 corners[FACE_COUNT][CORNER_COUNT], Error *error)
{
    RigCamera *own = &calibrated->rig.cameras.at[camera];
    if (!own->is_located && own->other_faces && !own->span_percent)
        return FAIL(error, ERROR_FAILED,
                    "the rig file does not say what the arms hide from [%s]; calibrate the camera "
                    "first",
                    own->name);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (sees(own, calibrated->rig.kinematics.size, face) &&
            !fit(corners[face], calibrated->rig.kinematics.size,
                 &calibrated->vision_calibration.cameras[camera].grids[face]))
            return FAIL(error, ERROR_INPUT,
                        "face %c needs four corners, well apart, whose sides do not cross",
                        FACE_LETTERS[face]);
    if (!own->is_located)
        locate_by_the_file(&calibrated->rig.kinematics, own);
    return true;
}

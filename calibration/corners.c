// Converts between a face's grid and its corners. Four corners give a homography exactly. The
// patches that a camera has learnt follow their face's corners, and keep their colours.
#include "calibration/corners.h"

#include "calibration/cameras/grid_check.h"
#include "calibration/cameras/outline.h"
#include "common/rig/cameras/visibility.h"
#include "motion/mechanisms/mechanism.h"

#include <math.h>

enum { LEAST_PIXELS_A_STICKER = 9, SIDE_COUNT = 4 };

// Of the stickers on a face's rim that no finger hides. Glare or a logo may spoil the rest.
static const double LEAST_ON_STICKERS = 0.5;

// In columns and rows.
static Point2 outer_corner(int size, int corner)
{
    return (Point2){(corner + 1) & 2 ? size - 0.5 : -0.5, corner & 2 ? size - 0.5 : -0.5};
}

static bool has_face(const CalibratedRig *calibrated, int camera, Face face)
{
    const RigCamera *own = &calibrated->rig.cameras.at[camera];
    return own->is_located ? calibrated->vision_calibration.cameras[camera].has_grid[face]
                           : camera_sees_face(own, face);
}

bool corners_of_face(const CalibratedRig *calibrated, int camera, Face face,
                     Point2 corners[CORNER_COUNT])
{
    const RigCamera *own = &calibrated->rig.cameras.at[camera];
    const int size = calibrated->rig.kinematics.size;
    int faces = 0;
    int before = 0;
    for (Face other = FACE_U; other < FACE_COUNT; other++) {
        faces += has_face(calibrated, camera, other);
        before += other < face && has_face(calibrated, camera, other);
    }
    if (!has_face(calibrated, camera, face))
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
    return is_convex(corners, size) && grid_fit(places, corners, CORNER_COUNT, grid) &&
           outline_is_usable(grid, size);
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

static Point2 share_of(const RigCamera *camera, Point2 pixel)
{
    return (Point2){(pixel.x + 0.5) / camera->width, (pixel.y + 0.5) / camera->height};
}

// Fits the homography that takes a face's present corners to these, in shares of the picture.
static bool fit_movement(const CalibratedRig *calibrated, int camera, Face face,
                         const Point2 corners[CORNER_COUNT], Grid *movement)
{
    const RigCamera *own = &calibrated->rig.cameras.at[camera];
    Point2 from[CORNER_COUNT] = {0};
    Point2 to[CORNER_COUNT];
    corners_of_face(calibrated, camera, face, from);
    for (int corner = 0; corner < CORNER_COUNT; corner++) {
        from[corner] = share_of(own, from[corner]);
        to[corner] = share_of(own, corners[corner]);
    }
    return grid_fit(from, to, CORNER_COUNT, movement);
}

static Patch moved_patch(const Patch *patch, const Grid *movement)
{
    Patch moved = {.area = patch->area};
    for (const PatchPoint *point = patch->points; point < patch->points + patch->count; point++)
        patch_add(&moved, grid_project(movement, (point->x + 0.5) / PATCH_SCALE,
                                       (point->y + 0.5) / PATCH_SCALE));
    return moved;
}

static bool place_face(CalibratedRig *calibrated, int camera, Face face,
                       const Point2 corners[CORNER_COUNT], Error *error)
{
    const RigCamera *own = &calibrated->rig.cameras.at[camera];
    CalibratedCamera *learnt = &calibrated->vision_calibration.cameras[camera];
    const int size = calibrated->rig.kinematics.size;
    Grid movement;
    if (!fit_movement(calibrated, camera, face, corners, &movement) ||
        !fit(corners, size, &learnt->grids[face]))
        return FAIL(error, ERROR_INPUT,
                    "face %c needs four corners, well apart, whose sides do not cross",
                    FACE_LETTERS[face]);
    learnt->has_grid[face] = true;
    learnt->grids[face].fill = GRID_USUAL_FILL;
    for (int i = 0; i < size * size; i++) {
        Patch *patch = &learnt->view.patches[(int)face * size * size + i];
        if (own->is_located && !patch->count)
            continue;
        *patch = own->is_located ? moved_patch(patch, &movement)
                                 : patch_from_grid(&learnt->grids[face], i % size, i / size,
                                                   own->width, own->height);
        if (!patch->count)
            return FAIL(error, ERROR_INPUT, "a sticker of face %c is outside the picture",
                        FACE_LETTERS[face]);
    }
    return true;
}

bool corners_place(CalibratedRig *calibrated, int camera,
                   const Point2 corners[FACE_COUNT][CORNER_COUNT], const Picture *picture,
                   Error *error)
{
    RigCamera *own = &calibrated->rig.cameras.at[camera];
    CalibratedCamera *learnt = &calibrated->vision_calibration.cameras[camera];
    if (!own->is_located && own->other_faces && !own->span_percent)
        return FAIL(error, ERROR_FAILED,
                    "the rig file does not say what the arms hide from [%s]; calibrate the camera "
                    "first",
                    own->name);
    learnt->view.size = calibrated->rig.kinematics.size;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (has_face(calibrated, camera, face) &&
            !place_face(calibrated, camera, face, corners[face], error))
            return false;
    if (!own->is_located)
        locate_by_the_file(&calibrated->rig.kinematics, own);
    return shift_find_landmarks(&learnt->view, picture, 1, &learnt->landmarks, error);
}

static bool is_on_stickers(const CalibratedRig *calibrated, int camera, Face face,
                           const Picture *picture)
{
    const Kinematics *kinematics = &calibrated->rig.kinematics;
    const Grid *grid = &calibrated->vision_calibration.cameras[camera].grids[face];
    const Pose pose = mechanism_start_pose(kinematics);
    const int size = kinematics->size;
    int shown[SIDE_COUNT] = {0};
    int found[SIDE_COUNT] = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int i = 0; i < size; i++) {
            const int across = side % 2 * (size - 1);
            const int cell = side < 2 ? across * size + i : i * size + across;
            shown[side] += !mechanism_hides(kinematics, &calibrated->rig.cameras.at[camera], &pose,
                                            (int)face * size * size + cell);
            found[side] += grid_check_is_on_sticker(grid, picture, size, cell);
        }
    double spare = 0;
    bool has_any = false;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (shown[side] >= 2 && !found[side]) // the grid has slipped by a row or a column
            return false;
        spare += found[side] - LEAST_ON_STICKERS * shown[side];
        has_any |= found[side] > 0;
    }
    return has_any && spare >= 0;
}

bool corners_check(const CalibratedRig *calibrated, int camera, const Picture *picture,
                   Error *error)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        if (!has_face(calibrated, camera, face) ||
            is_on_stickers(calibrated, camera, face, picture))
            continue;
        error_record(error, ERROR_INPUT,
                     "the grid of face %c does not lie on a cube's stickers, so it was not saved",
                     FACE_LETTERS[face]);
        return FAIL_SUGGESTING(error,
                               "load a cube, and drag each corner to a corner of that face. To "
                               "save the grid as it is,",
                               "--force");
    }
    return true;
}

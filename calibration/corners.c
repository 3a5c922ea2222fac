// Converts between a face's grid and its corners. Four corners give a homography exactly. The
// patches that a camera has learnt follow their face's corners, and keep their colours.
#include "calibration/corners.h"

#include "calibration/cameras/grid_check.h"
#include "calibration/cameras/outline.h"
#include "common/rig/cameras/visibility.h"
#include "motion/mechanisms/mechanism.h"

#include <math.h>

enum { LEAST_PIXELS_A_STICKER = 9 };

// Gaps between two faces' grids, in stickers. Faces that are far apart are seen through a mirror.
static const double MOST_GAP = 0.6, SEPARATE_GAP = 2.5;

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

// Returns a bit for each cell of the face that no finger hides while the robot is at rest.
static unsigned shown_cells(const Rig *rig, int camera, Face face)
{
    const Pose pose = mechanism_start_pose(&rig->kinematics);
    const int area = rig->kinematics.size * rig->kinematics.size;
    unsigned shown = 0;
    for (int cell = 0; cell < area; cell++)
        if (!mechanism_hides(&rig->kinematics, &rig->cameras.at[camera], &pose,
                             (int)face * area + cell))
            shown |= 1U << cell;
    return shown;
}

// Returns the column and row of the middle of the edge that a face shares with a neighbour.
static Point2 edge_towards(int size, Face from, Face to)
{
    const int first = (int)from * size * size;
    const Axis axis = face_axis(to);
    const int at = sticker_point(size, first).at[axis];
    const int across = (sticker_point(size, first + 1).at[axis] - at) * face_side(to);
    const int down = (sticker_point(size, first + size).at[axis] - at) * face_side(to);
    const double middle = (size - 1) / 2.0;
    // Stickers are 2 apart.
    return (Point2){middle + across * size / 4.0, middle + down * size / 4.0};
}

// Returns how far a face's grid is from another's at the edge that they share, in its own stickers.
// Returns infinity if they share none.
static double gap_to(const CalibratedRig *calibrated, int camera, Face face, Face other)
{
    if (face_axis(other) == face_axis(face) || !has_face(calibrated, camera, other))
        return INFINITY;
    const int size = calibrated->rig.kinematics.size;
    const Grid *grids = calibrated->vision_calibration.cameras[camera].grids;
    const Point2 edge = edge_towards(size, other, face);
    return grid_check_cells_apart(&grids[face], edge_towards(size, face, other),
                                  grid_project(&grids[other], edge.x, edge.y));
}

static bool advise_dragging(Error *error)
{
    error_append(error, ", so it was not saved");
    return FAIL_SUGGESTING(error,
                           "load a cube, and drag each corner to a corner of that face. To "
                           "save the grid as it is,",
                           "--force");
}

static bool refuse_grid(Face face, Error *error)
{
    error_record(error, ERROR_INPUT, "the grid of face %c does not lie on a cube's stickers",
                 FACE_LETTERS[face]);
    return advise_dragging(error);
}

static bool refuse_gap(Face face, Face other, Error *error)
{
    error_record(error, ERROR_INPUT, "the grid of face %c does not meet that of face %c",
                 FACE_LETTERS[face], FACE_LETTERS[other]);
    return advise_dragging(error);
}

// A grid that has slipped onto the next face lies on stickers too. So faces that meet must do so at
// their corners, and are then checked as one. Any other face is checked alone.
bool corners_check(const CalibratedRig *calibrated, int camera, const Picture *picture,
                   Error *error)
{
    const int size = calibrated->rig.kinematics.size;
    CheckedGrids joined = {.picture = picture, .size = size};
    Face first_joined = FACE_COUNT;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        if (!has_face(calibrated, camera, face))
            continue;
        bool is_joined = false;
        for (Face other = FACE_U; other < FACE_COUNT; other++) {
            const double gap = gap_to(calibrated, camera, face, other);
            if (gap > MOST_GAP && gap < SEPARATE_GAP)
                return refuse_gap(face, other, error);
            is_joined |= gap <= MOST_GAP;
        }
        CheckedGrids alone = {.picture = picture, .size = size};
        CheckedGrids *group = is_joined ? &joined : &alone;
        group->grids[group->count] = calibrated->vision_calibration.cameras[camera].grids[face];
        group->shown[group->count++] = shown_cells(&calibrated->rig, camera, face);
        if (is_joined && joined.count == 1)
            first_joined = face;
        if (!is_joined && !grid_check_is_on_stickers(&alone))
            return refuse_grid(face, error);
    }
    return !joined.count || grid_check_is_on_stickers(&joined) || refuse_grid(first_joined, error);
}

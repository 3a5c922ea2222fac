// Works out which stickers the fingers, covers and shafts hide from a camera.
#include "common/rig/cameras/visibility.h"

bool camera_sees_face(const RigCamera *camera, Face face)
{
    return face == camera->face || camera->other_faces >> face & 1;
}

bool camera_finger_is_in_row(const RigCamera *camera, Arm arm)
{
    const int first = (int)camera->face * SIZE_SMALLEST * SIZE_SMALLEST;
    return sticker_layer(SIZE_SMALLEST, first, arm_face(arm)) !=
           sticker_layer(SIZE_SMALLEST, first + 1, arm_face(arm));
}

int camera_place_pictured(const RigCamera *camera, int size, int cell)
{
    return symmetry_move_sticker(symmetry_about(camera->face, camera->rotation), size,
                                 (int)camera->face * size * size + cell);
}

void camera_order_as_pictured(const RigCamera *camera, int size, const int *by_place, int *pictured)
{
    for (int cell = 0; cell < size * size; cell++)
        pictured[cell] = by_place[camera_place_pictured(camera, size, cell)];
}

Point camera_direction(const RigCamera *camera)
{
    Point direction = {0};
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (camera_sees_face(camera, face))
            direction.at[face_axis(face)] = face_side(face);
    return direction;
}

// Seen from an edge or a corner, a shaft on a face's centre lies over the stickers behind that.
static bool is_behind_shaft(const Kinematics *kinematics, const RigCamera *camera, int sticker)
{
    const Face face = sticker_face(kinematics->size, sticker);
    const Point direction = camera_direction(camera);
    const Point point = sticker_point(kinematics->size, sticker);
    bool behind = kinematics->arms[arm_at(face)].part.is_fixed_to_centre && camera->other_faces;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        behind &= axis == face_axis(face) ||
                  point.at[axis] == (1 - kinematics->size) * direction.at[axis];
    return behind;
}

static bool is_in_view(const Kinematics *kinematics, const RigCamera *camera, int sticker)
{
    if (camera->is_located)
        return camera->sees[sticker];
    return camera_sees_face(camera, sticker_face(kinematics->size, sticker)) &&
           !is_behind_shaft(kinematics, camera, sticker);
}

// Returns the depth from which the arm hides the sticker, or 0 if it never does.
static int hiding_depth(const Kinematics *kinematics, const RigCamera *camera, Arm arm, int sticker)
{
    if (camera->is_located)
        return camera->hidden_from[sticker][arm];
    if (camera->other_faces)
        return !kinematics->arms[arm].part.only_holds;
    if (!arms_are_neighbours(arm, arm_at(camera->face)))
        return arm_face(arm) == camera->face;
    const int place = sticker % (kinematics->size * kinematics->size);
    const int line =
        camera_finger_is_in_row(camera, arm) ? place / kinematics->size : place % kinematics->size;
    return line == camera->finger_line[arm]
               ? sticker_layer(kinematics->size, sticker, arm_face(arm))
               : 0;
}

bool camera_cannot_see(const Kinematics *kinematics, const RigCamera *camera,
                       const int depth[ARM_COUNT], int sticker)
{
    if (!is_in_view(kinematics, camera, sticker))
        return true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const int from = depth[arm] ? hiding_depth(kinematics, camera, arm, sticker) : 0;
        if (from && from <= depth[arm])
            return true;
    }
    return false;
}

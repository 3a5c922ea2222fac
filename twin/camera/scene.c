// What a camera of the twin sees. Each part is a box, placed where the mechanics say.
#include "twin/camera/scene.h"

#include "common/rig/cameras/visibility.h"
#include "twin/physics/mechanics.h"

#include <math.h>
#include <stddef.h>

static const FloatRgb PLASTIC = {{18, 18, 20}};
static const FloatRgb FINGER = {{150, 152, 160}};

static void draw_side(Canvas *canvas, const Box *box, Face side, FloatRgb body,
                      const FloatRgb *sticker)
{
    Tile tile = box_side(box, side, body);
    tile.sticker = sticker;
    canvas_draw(canvas, &tile);
}

Box scene_cubelet_box(const Cubelet *cubelet)
{
    Box box = {.centre = vector_from_point(cubelet_move_point(cubelet, cubelet->home))};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        for (int i = 0; i < AXIS_COUNT; i++)
            box.half[axis].at[i] = cubelet->rotation.at[i][axis];
    return box;
}

Box scene_turn_with_layers(Box box, const Cubelets *cubelets, const Cubelet *cubelet,
                           const LayerAngles *angles)
{
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double quarters = angles->quarters[axis][cubelet_layer(cubelets, cubelet, axis)];
        if (quarters != 0)
            box = box_rotate(box, axis, quarters);
    }
    return box;
}

static bool are_layers_square(const LayerAngles *angles)
{
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        for (int layer = 0; layer < SIZE_LARGEST; layer++)
            if (fabs(angles->quarters[axis][layer]) > MECHANICS_EPSILON)
                return false;
    return true;
}

void scene_draw_cube(Canvas *canvas, const Mechanics *mechanics,
                     const FloatRgb sticker_colours[COLOUR_COUNT])
{
    const Cubelets *cubelets = &mechanics->cubelets;
    const LayerAngles angles = mechanics_layer_angles(mechanics);
    const bool is_square = are_layers_square(&angles);
    if (mechanics->is_out_of_view)
        return;
    for (const Cubelet *cubelet = cubelets->items; cubelet < cubelets->items + cubelets->count;
         cubelet++) {
        const Box box =
            scene_turn_with_layers(scene_cubelet_box(cubelet), cubelets, cubelet, &angles);
        for (Face side = FACE_U; side < FACE_COUNT; side++) {
            const bool painted = cubelet->paint[side] != UNPAINTED;
            if (painted || !is_square) // inner sides show only in the middle of a turn
                draw_side(canvas, &box, side, PLASTIC,
                          painted ? &sticker_colours[cubelet->paint[side]] : NULL);
        }
    }
}

static void draw_metal_box(Canvas *canvas, const Box *box)
{
    for (Face side = FACE_U; side < FACE_COUNT; side++)
        draw_side(canvas, box, side, FINGER, NULL);
}

// Returns the finger of a square wrist that lies over the camera's face, along the row or column
// that the rig file gives.
static Box finger_box(int size, const RigCamera *camera, Arm arm, double depth)
{
    const double half_length = size;
    const double half_width = 0.88;
    const double half_thickness = 0.12;
    const Axis axis = face_axis(arm_face(arm));
    const int line = camera->finger_line[arm];
    const Axis normal = face_axis(camera->face);
    const int sticker = (int)camera->face * size * size +
                        (camera_finger_is_in_row(camera, arm) ? line * size : line);
    Box box = {.centre = vector_from_point(sticker_point(size, sticker))};
    box.centre.at[axis] = face_side(arm_face(arm)) * (size - 2 * depth + 0.1 + half_length);
    box.centre.at[normal] += face_side(camera->face) * half_thickness;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = half_width;
    box.half[normal].at[normal] = half_thickness;
    box.half[axis].at[axis] = half_length;
    return box;
}

// Draws a square bar that points outwards from the middle of a face, and starts `gap` away from it.
static void draw_bar(Canvas *canvas, int size, Face face, double gap, double half_width)
{
    Box box = {0};
    box.centre.at[face_axis(face)] = face_side(face) * (2 * size + gap);
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = i == face_axis(face) ? size : half_width;
    draw_metal_box(canvas, &box);
}

// Draws an arm that stands between the camera and a face that it sees. If the rig file says where a
// corner camera sees the cube (`span_percent`), its builder has kept the open arms out of the way.
static void draw_arm_of_seen_face(Canvas *canvas, const Mechanics *mechanics,
                                  const RigCamera *camera, Arm arm)
{
    const int size = mechanics->cubelets.size;
    const Part *part = &mechanics->kinematics->arms[arm].part;
    const bool is_in = mechanics->effective[joint_of_slide(arm)] > 0;
    if (part->is_fixed_to_centre)
        draw_bar(canvas, size, arm_face(arm), 0, 0.22);
    else if (is_in && !part->only_holds && (camera->span_percent || !camera->other_faces))
        draw_bar(canvas, size, arm_face(arm), 0.1, size);
    else if (camera->other_faces && !camera->span_percent)
        draw_bar(canvas, size, arm_face(arm), 1, 0.5);
}

// A gripper looks the same every quarter turn, so one finger leaves the face as the next arrives.
static void draw_fingers(Canvas *canvas, const Mechanics *mechanics, const RigCamera *camera,
                         Arm arm)
{
    const Box square_finger =
        finger_box(mechanics->cubelets.size, camera, arm, mechanics->joint[joint_of_slide(arm)]);
    const double quarters = -face_side(arm_face(arm)) * mechanics->joint[joint_of_wrist(arm)];
    const double past_square = quarters - floor(quarters);
    const int count = past_square > 0 ? 2 : 1;
    for (int finger = 0; finger < count; finger++) {
        const Box box = box_rotate(square_finger, face_axis(arm_face(arm)), past_square - finger);
        draw_metal_box(canvas, &box);
    }
}

void scene_draw_arms(Canvas *canvas, const Mechanics *mechanics, const RigCamera *camera)
{
    EACH_ARM (arm, mechanics->kinematics) {
        if (camera_sees_face(camera, arm_face(arm)))
            draw_arm_of_seen_face(canvas, mechanics, camera, arm);
        if (camera->finger_line[arm] != FINGER_UNSEEN)
            draw_fingers(canvas, mechanics, camera, arm);
    }
}

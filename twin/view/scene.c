// Builds boxes out of tiles, where the mechanics put them.
#include "twin/view/scene.h"

#include <math.h>
#include <stddef.h>

static const Paint PLASTIC = {{18, 18, 20}};
static const Paint FINGER = {{150, 152, 160}};

typedef struct {
    Vector centre;
    Vector half[AXIS_COUNT]; // right-handed
} Box;

static Box box_turned(Box box, Axis axis, double quarters)
{
    box.centre = vector_turned(box.centre, axis, quarters);
    for (int i = 0; i < AXIS_COUNT; i++)
        box.half[i] = vector_turned(box.half[i], axis, quarters);
    return box;
}

static void draw_side(Canvas *canvas, const Box *box, Face side, Paint body, const Paint *sticker)
{
    const Axis axis = face_axis(side);
    const unsigned step = face_side(side) > 0 ? 1 : 2;
    const Tile tile = {vector_plus(box->centre, face_side(side), box->half[axis]),
                       box->half[(axis + step) % AXIS_COUNT],
                       box->half[(axis + 2 * step) % AXIS_COUNT], body, sticker};
    canvas_draw(canvas, &tile);
}

void scene_draw_cube(Canvas *canvas, const Mechanics *mechanics, const Paint stickers[COLOUR_COUNT])
{
    const Cubelets *cubelets = &mechanics->cubelets;
    const bool square = mechanics_is_square(mechanics);
    if (mechanics->is_away)
        return;
    for (const Cubelet *cubelet = cubelets->items; cubelet < cubelets->items + cubelets->count;
         cubelet++) {
        Box box = {.centre = vector_of(rotation_apply(&cubelet->rotation, cubelet->home))};
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            for (int i = 0; i < AXIS_COUNT; i++)
                box.half[axis].at[i] = cubelet->rotation.at[i][axis];
        box = box_turned(box, mechanics->axis,
                         mechanics->off_square[cubelet_layer(cubelets, cubelet, mechanics->axis)]);
        for (Face side = FACE_U; side < FACE_COUNT; side++) {
            const bool painted = cubelet->paint[side] != UNPAINTED;
            if (painted || !square)
                draw_side(canvas, &box, side, PLASTIC,
                          painted ? &stickers[cubelet->paint[side]] : NULL);
        }
    }
}

static Box finger_box(int size, const RigCamera *camera, Arm arm, double depth)
{
    const double half_length = size;
    const double half_width = 0.88;
    const double half_thickness = 0.12;
    const Axis axis = face_axis(arm_face(arm));
    const int line = camera->finger_line[arm];
    const int sticker = (int)camera->face * size * size + (axis == AXIS_X ? line * size : line);
    Box box = {.centre = vector_of(sticker_point(size, sticker))};
    box.centre.at[axis] = face_side(arm_face(arm)) * (size - 2 * depth + 0.1 + half_length);
    box.centre.at[AXIS_Y] += face_side(camera->face) * half_thickness;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = i == axis ? half_length : i == AXIS_Y ? half_thickness : half_width;
    return box;
}

// Only a camera that sees an arm's own face has that arm's shaft in its way.
static void draw_shaft(Canvas *canvas, int size, Face face)
{
    Box box = {0};
    box.centre.at[face_axis(face)] = face_side(face) * (2 * size + 1);
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = i == face_axis(face) ? size : 0.5;
    for (Face side = FACE_U; side < FACE_COUNT; side++)
        draw_side(canvas, &box, side, FINGER, NULL);
}

void scene_draw_fingers(Canvas *canvas, const Mechanics *mechanics, const RigCamera *camera)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (camera->other_faces >> face & 1)
            draw_shaft(canvas, mechanics->cubelets.size, face);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        if (camera->finger_line[arm] == FINGER_UNSEEN)
            continue;
        // A gripper looks the same every quarter turn, so one finger leaves as the next arrives.
        const Box level = finger_box(mechanics->cubelets.size, camera, arm,
                                     mechanics->joint[joint_of_slide(arm)]);
        const double wrist = -face_side(arm_face(arm)) * mechanics->joint[joint_of_wrist(arm)];
        const double part = wrist - floor(wrist);
        for (int finger = 0; finger < (part > 0 ? 2 : 1); finger++) {
            const Box box = box_turned(level, face_axis(arm_face(arm)), part - finger);
            for (Face side = FACE_U; side < FACE_COUNT; side++)
                draw_side(canvas, &box, side, FINGER, NULL);
        }
    }
}

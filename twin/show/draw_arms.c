// The drawing of a rig's arms.
//
// Each kind of part is a few boxes, and only schematic. Lengths are in half layers.
#include "twin/show/draw_arms.h"

#include "twin/show/palette.h"
#include "twin/show/shading.h"

#include <math.h>

static const FloatRgb METAL = {{176, 184, 198}};
static const FloatRgb MOTOR = {{78, 88, 108}};

// What is needed to draw one arm. Distances count outwards from the cube's centre, along its axis.
typedef struct {
    Canvas *canvas;
    Face face;
    double size; // half of the cube's edge
    double tips; // how far out its fingers end
    double wrist_quarters; // right-handed
    FloatRgb colour;
} ArmDrawing;

// Draws a box that reaches from `near` to `far` along the arm's axis. It is moved off that axis by
// `aside`, in the direction of its thickness, and then rotated about it by `quarters`.
static void draw_block(const ArmDrawing *drawing, double near, double far, double aside,
                       double half_thick, double half_wide, double quarters, FloatRgb colour)
{
    const Axis axis = face_axis(drawing->face);
    // A fork that is upright pinches from above and below.
    const Axis pinch = axis == AXIS_Y ? AXIS_Z : AXIS_Y;
    Box box = {0};
    box.centre.at[axis] = face_side(drawing->face) * (near + far) / 2;
    box.centre.at[pinch] = aside;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = half_wide;
    box.half[axis].at[axis] = (far - near) / 2;
    box.half[pinch].at[pinch] = half_thick;
    box = box_rotate(box, axis, quarters);
    shading_draw_box(drawing->canvas, &box, 0.06, colour, NULL);
}

static void draw_shaft_and_motor(const ArmDrawing *drawing, double from, double motor_at)
{
    const double half = 0.2 * drawing->size;
    draw_block(drawing, from, motor_at, 0, 0.22, 0.22, drawing->wrist_quarters, METAL);
    draw_block(drawing, motor_at, motor_at + 2 * half, 0, half, half, 0, MOTOR);
}

static void draw_fork(const ArmDrawing *drawing, double length, double half_wide)
{
    const double root = drawing->tips + length;
    for (int i = 0; i < 2; i++) {
        const double quarters = drawing->wrist_quarters + 2 * i;
        draw_block(drawing, drawing->tips, root + 0.4, drawing->size + 0.2, 0.17, half_wide,
                   quarters, drawing->colour);
        draw_block(drawing, root, root + 0.4, drawing->size / 2, drawing->size / 2 + 0.1, half_wide,
                   quarters, drawing->colour);
    }
    draw_shaft_and_motor(drawing, root, drawing->size + length + 1.6);
}

static void draw_tray(const ArmDrawing *drawing)
{
    draw_block(drawing, drawing->size, drawing->size + 0.4, 0, drawing->size + 0.4,
               drawing->size + 0.4, drawing->wrist_quarters, drawing->colour);
    for (int i = 0; i < 4; i++)
        draw_block(drawing, drawing->size - 0.8, drawing->size, drawing->size + 0.22, 0.18,
                   drawing->size + 0.4, drawing->wrist_quarters + i, drawing->colour);
    draw_shaft_and_motor(drawing, drawing->size, drawing->size + 2.5);
}

// The flipper is a lever that is hinged below its side of the cube, and rises as it pushes.
static void draw_flipper(const ArmDrawing *drawing, double pushed)
{
    const Axis axis = face_axis(drawing->face);
    const Axis hinge = axis == AXIS_X ? AXIS_Z : AXIS_X;
    const double side = face_side(drawing->face);
    Box box = {0};
    box.centre.at[axis] = -side * drawing->size * 0.6;
    box.half[axis].at[axis] = drawing->size * 0.6;
    box.half[hinge].at[hinge] = 0.7;
    box.half[AXIS_Y].at[AXIS_Y] = 0.2;
    box = box_rotate(box, hinge, (axis == AXIS_X ? -0.8 : 0.8) * side * pushed);
    box.centre.at[axis] += side * (2.2 * drawing->size + 0.5);
    box.centre.at[AXIS_Y] -= drawing->size;
    shading_draw_box(drawing->canvas, &box, 0.06, drawing->colour, NULL);
    Box motor = {0};
    motor.centre.at[axis] = side * (2.2 * drawing->size + 0.5);
    motor.centre.at[AXIS_Y] = -drawing->size;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        motor.half[i].at[i] = i == hinge ? 1.2 : 0.6;
    shading_draw_box(drawing->canvas, &motor, 0.06, MOTOR, NULL);
}

static void draw_cover(const ArmDrawing *drawing, double depth)
{
    const double size = drawing->size;
    const double rim = drawing->tips + 0.6 * size * fmax(0, 1 - depth); // clear of a tipped cube
    for (int i = 0; i < 4; i++)
        draw_block(drawing, rim, rim + 1.2, size + 0.22, 0.18, size + 0.4, i, drawing->colour);
    draw_block(drawing, rim, 2.4 * size, -size - 0.7, 0.3, 0.3, 0, METAL);
}

static void draw_spindle(const ArmDrawing *drawing)
{
    draw_block(drawing, drawing->size, drawing->size + 0.5, 0, 0.3, 0.6, drawing->wrist_quarters,
               drawing->colour);
    draw_shaft_and_motor(drawing, drawing->size, 2 * drawing->size);
}

static void draw_arm(const ArmDrawing *drawing, const RigArm *arm, double depth)
{
    const double finger_length = 2 * arm->layers + 0.2;
    switch (arm->part.shape) {
    case SHAPE_FORK:
        draw_fork(drawing, finger_length, 0.1 * drawing->size);
        break;
    case SHAPE_WIDE_FORK:
        draw_fork(drawing, finger_length, 0.16 * drawing->size);
        break;
    case SHAPE_RING:
        draw_cover(drawing, depth);
        break;
    case SHAPE_DISH:
        draw_tray(drawing);
        break;
    case SHAPE_LEVER:
        draw_flipper(drawing, depth);
        break;
    case SHAPE_SHAFT:
        draw_spindle(drawing);
    }
}

static FloatRgb colour_of(Arm arm, const bool is_moving[JOINT_COUNT])
{
    if (is_moving[joint_of_wrist(arm)])
        return PALETTE_TURNING;
    return is_moving[joint_of_slide(arm)] ? PALETTE_SLIDING : METAL;
}

void draw_arms(Canvas *canvas, const Mechanics *mechanics, const bool is_moving[JOINT_COUNT])
{
    const double size = mechanics->cubelets.size;
    EACH_ARM (arm, mechanics->kinematics) {
        const double depth = mechanics->joint[joint_of_slide(arm)];
        const ArmDrawing drawing = {
            .canvas = canvas,
            .face = arm_face(arm),
            .size = size,
            .tips = size - 2 * depth + 0.15 + 0.5 * fmax(0, 1 - depth),
            .wrist_quarters = -face_side(arm_face(arm)) * mechanics->joint[joint_of_wrist(arm)],
            .colour = colour_of(arm, is_moving),
        };
        draw_arm(&drawing, &mechanics->kinematics->arms[arm], depth);
    }
}

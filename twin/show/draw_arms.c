// Each kind of part as a few boxes. Lengths are in half layers, and the shapes are schematic.
#include "twin/show/shading.h"

#include <math.h>

static const FloatRgb METAL = {{176, 184, 198}};
static const FloatRgb MOTOR = {{78, 88, 108}};

// An arm's own frame: outwards from the cube, and two ways across.
typedef struct {
    Canvas *stage;
    Face face;
    double size; // half of the cube's edge
    double tips; // how far out its fingers end
    double wrist; // right-handed quarters
    FloatRgb paint;
} Limb;

// From `near` to `far` outwards, and to one side of the arm's axis by `aside`.
static void draw_piece(const Limb *limb, double near, double far, double aside, double half_thick,
                       double half_wide, double quarters, FloatRgb paint)
{
    const Axis axis = face_axis(limb->face);
    // A fork that is upright pinches from above and below.
    const Axis pinch = axis == AXIS_Y ? AXIS_Z : AXIS_Y;
    Box box = {0};
    box.centre.at[axis] = face_side(limb->face) * (near + far) / 2;
    box.centre.at[pinch] = aside;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = i == axis ? (far - near) / 2 : i == pinch ? half_thick : half_wide;
    box = box_rotate(box, axis, quarters);
    stage_draw_box(limb->stage, &box, 0.06, paint, NULL);
}

static void draw_drive(const Limb *limb, double from, double motor_at)
{
    const double half = 0.2 * limb->size;
    draw_piece(limb, from, motor_at, 0, 0.22, 0.22, limb->wrist, METAL);
    draw_piece(limb, motor_at, motor_at + 2 * half, 0, half, half, 0, MOTOR);
}

static void draw_fork(const Limb *limb, double length, double half_wide)
{
    const double root = limb->tips + length;
    for (int i = 0; i < 2; i++) {
        const double quarters = limb->wrist + 2 * i;
        draw_piece(limb, limb->tips, root + 0.4, limb->size + 0.2, 0.17, half_wide, quarters,
                   limb->paint);
        draw_piece(limb, root, root + 0.4, limb->size / 2, limb->size / 2 + 0.1, half_wide,
                   quarters, limb->paint);
    }
    draw_drive(limb, root, limb->size + length + 1.6);
}

static void draw_tray(const Limb *limb)
{
    draw_piece(limb, limb->size, limb->size + 0.4, 0, limb->size + 0.4, limb->size + 0.4,
               limb->wrist, limb->paint);
    for (int i = 0; i < 4; i++)
        draw_piece(limb, limb->size - 0.8, limb->size, limb->size + 0.22, 0.18, limb->size + 0.4,
                   limb->wrist + i, limb->paint);
    draw_drive(limb, limb->size, limb->size + 2.5);
}

// A lever that is hinged below its side of the cube, and rises as it pushes.
static void draw_flipper(const Limb *limb, double pushed)
{
    const Axis axis = face_axis(limb->face);
    const Axis hinge = axis == AXIS_X ? AXIS_Z : AXIS_X;
    const double side = face_side(limb->face);
    Box box = {0};
    box.centre.at[axis] = -side * limb->size * 0.6;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = i == axis ? limb->size * 0.6 : i == hinge ? 0.7 : 0.2;
    box = box_rotate(box, hinge, (axis == AXIS_X ? -0.8 : 0.8) * side * pushed);
    box.centre.at[axis] += side * (2.2 * limb->size + 0.5);
    box.centre.at[AXIS_Y] -= limb->size;
    stage_draw_box(limb->stage, &box, 0.06, limb->paint, NULL);
    Box motor = {0};
    motor.centre.at[axis] = side * (2.2 * limb->size + 0.5);
    motor.centre.at[AXIS_Y] = -limb->size;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        motor.half[i].at[i] = i == hinge ? 1.2 : 0.6;
    stage_draw_box(limb->stage, &motor, 0.06, MOTOR, NULL);
}

static void draw_arm(Limb *limb, const RigArm *arm, double depth)
{
    const double length = 2 * arm->layers + 0.2;
    if (arm->part == PART_GRIPPER || arm->part == PART_HOLDER || arm->part == PART_CLAW) {
        draw_fork(limb, length, (arm->part == PART_CLAW ? 0.16 : 0.1) * limb->size);
    } else if (arm->part == PART_COVER) {
        limb->tips += 0.6 * limb->size * fmax(0, 1 - depth); // clear of a cube that is tipped
        for (int i = 0; i < 4; i++)
            draw_piece(limb, limb->tips, limb->tips + 1.2, limb->size + 0.22, 0.18,
                       limb->size + 0.4, i, limb->paint);
        draw_piece(limb, limb->tips, 2.4 * limb->size, -limb->size - 0.7, 0.3, 0.3, 0, METAL);
    } else if (arm->part == PART_TRAY) {
        draw_tray(limb);
    } else if (arm->part == PART_FLIPPER) {
        draw_flipper(limb, depth);
    } else {
        draw_piece(limb, limb->size, limb->size + 0.5, 0, 0.3, 0.6, limb->wrist, limb->paint);
        draw_drive(limb, limb->size, 2 * limb->size);
    }
}

void arms_draw(Canvas *stage, const Mechanics *mechanics, const bool is_moving[JOINT_COUNT])
{
    const double size = mechanics->cubelets.size;
    EACH_ARM (arm, mechanics->kinematics) {
        const double depth = mechanics->joint[joint_of_slide(arm)];
        Limb limb = {stage,
                     arm_face(arm),
                     size,
                     size - 2 * depth + 0.15 + 0.5 * fmax(0, 1 - depth),
                     -face_side(arm_face(arm)) * mechanics->joint[joint_of_wrist(arm)],
                     is_moving[joint_of_wrist(arm)]   ? STAGE_TURNING
                     : is_moving[joint_of_slide(arm)] ? STAGE_SLIDING
                                                      : METAL};
        draw_arm(&limb, &mechanics->kinematics->arms[arm], depth);
    }
}

// Fills in a draft with cautious values: those of a stepper without microsteps, and of a servo that
// keeps to the usual range of pulses.
#include "common/rig/parse/wiring/stand_ins.h"

#include "common/rig/keys/tables.h"
#include "common/rig/parse/wiring/pins/shield_pins.h"

enum {
    FULL_STEPS_PER_TURN = 200,
    LAYER_STEPS = 100,
    ACCELERATION = 4000,
    USUAL_PULSE_US_LEAST = 1000,
    USUAL_PULSE_US_MOST = 2000,
};

void stand_ins_fill_cameras(CamerasDraft *cameras)
{
    for (CameraDraft *draft = cameras->at; draft < cameras->at + cameras->count; draft++) {
        if (!draft->faces.all)
            draft->faces = (FacesDraft){.main = FACE_U, .all = 1U << FACE_U};
        for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
            draft->fingers[arm] = (FingerDraft){.line = 1, .index = FINGER_UNSEEN};
    }
}

static void fill(int *value, int stand_in)
{
    if (*value == UNSET)
        *value = stand_in;
}

static bool is_servo(const MotorDraft *draft)
{
    return draft->motor.pins[PIN_SERVO].line || *draft->motor.pwm_chip;
}

static void fill_wrist(MotorDraft *draft, RigArm *arm)
{
    fill(&draft->motor.steps_per_turn, FULL_STEPS_PER_TURN);
    if (!is_servo(draft))
        return;
    if (!arm->is_limited) {
        arm->is_limited = true;
        arm->most_quarters = 1;
    }
    const int quarter_us =
        (USUAL_PULSE_US_MOST - USUAL_PULSE_US_LEAST) / (arm->most_quarters - arm->least_quarters);
    fill(&draft->pulse_0, USUAL_PULSE_US_LEAST - arm->least_quarters * quarter_us);
    fill(&draft->pulse_90, draft->pulse_0 + quarter_us);
}

// A slide reaches only as deep as the file gives its positions.
static void fill_slide(MotorDraft *draft, RigArm *arm, int size)
{
    int *depths = draft->motor.depth;
    for (int depth = 0; depth < DEPTH_COUNT; depth++)
        if (draft->depths_of[size][depth] != UNSET)
            depths[depth] = draft->depths_of[size][depth];
    fill(&depths[0], is_servo(draft) ? USUAL_PULSE_US_LEAST : 0);
    const bool is_low = 2 * depths[0] < USUAL_PULSE_US_LEAST + USUAL_PULSE_US_MOST;
    const int far_pulse_us = is_low ? USUAL_PULSE_US_MOST : USUAL_PULSE_US_LEAST;
    fill(&depths[1], is_servo(draft) ? far_pulse_us : depths[0] + LAYER_STEPS);
    int layers = 1;
    while (layers < arm->layers && depths[layers + 1] != UNSET)
        layers++;
    arm->layers = layers;
}

// On a shield, [wrist all] alone puts every wrist in a socket. Once a wrist has its own section,
// those without one count as not wired yet.
static void take_wrists_of_shield(RigDraft *draft)
{
    MotorDraft *motors = draft->motors.at;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (motors[joint_of_wrist(arm)].motor.line)
            return;
    EACH_JOINT (joint, &draft->rig.kinematics)
        if (!joint_is_slide(joint) && shield_pins_are_offered(&draft->rig.wiring))
            motors[joint].motor.line = motors[joint_of_wrist(ARM_COUNT)].motor.line;
}

void stand_ins_fill_motors(RigDraft *draft)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    const MotorDraft *cover = &draft->motors.at[joint_of_slide(ARM_U)];
    take_wrists_of_shield(draft);
    EACH_JOINT (joint, kinematics) {
        MotorDraft *own = &draft->motors.at[joint];
        MotorDraft *all = &draft->motors.at[JOINT_COUNT + joint_is_slide(joint)];
        RigArm *arm = &kinematics->arms[joint_arm(joint)];
        const bool is_on_cover = kinematics->flipper_on_cover && arm->part.tips_cube;
        fill(&all->motor.speed, MOTOR_SPEED_MAX);
        fill(&all->motor.acceleration, ACCELERATION);
        if (is_on_cover && (!cover->motor.line || own->motor.depth[1] == UNSET))
            own->motor.line = 0;
        if (!own->motor.line)
            kinematics_remove_joint(kinematics, joint);
        if (!own->motor.line || is_on_cover)
            continue;
        section_inherit(joint_is_slide(joint) ? &SLIDE_SECTION : &WRIST_SECTION, own, all);
        if (joint_is_slide(joint))
            fill_slide(own, arm, kinematics->size);
        else
            fill_wrist(own, arm);
    }
}

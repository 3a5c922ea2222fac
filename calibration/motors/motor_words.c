// Puts a motor's place and its units into words.
#include "calibration/motors/motor_words.h"

#include "common/base/io/text.h"
#include "common/rig/names/wiring_names.h"

#include <stdlib.h>

MotorWords motor_words_identify(const Rig *rig, int joint)
{
    static const char *const sides[] = {
        [ARM_R] = "on the right", [ARM_L] = "on the left", [ARM_F] = "at the front",
        [ARM_B] = "at the back",  [ARM_U] = "at the top",  [ARM_D] = "at the bottom"};
    const Arm arm = joint_arm(joint);
    MotorWords words = {""};
    text_append(words.text, sizeof words.text, "%s (the %s %s: %s)", joint_name(joint).text,
                rig->kinematics.arms[arm].part.name, sides[arm],
                wiring_name_motor_place(&rig->wiring, joint).text);
    return words;
}

const char *motor_words_unit(const RigMotor *motor)
{
    return motor->is_servo ? "microseconds" : "steps";
}

MotorWords motor_words_scale(const Rig *rig, int joint)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    MotorWords words = {""};
    if (joint_is_slide(joint))
        text_append(words.text, sizeof words.text, "One layer is about %d %s, and + is inwards",
                    abs(wiring_least_layer(motor)), motor_words_unit(motor));
    else
        text_append(words.text, sizeof words.text,
                    "One degree is about %.1f %s, and + is clockwise",
                    motor->steps_per_turn / 360.0, motor_words_unit(motor));
    return words;
}

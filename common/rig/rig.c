// The built-in rig, and the naming of arms and joints.
#include "common/rig/rig.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char QUAD[] = "[slide]\n"
                           "layer_ms = 90\n"
                           "[turn]\n"
                           "quarter_ms = 60\n"
                           "[camera]\n"
                           "face = D\n"
                           "finger_r = row 1\n"
                           "finger_l = row 2\n"
                           "finger_f = column 1\n"
                           "finger_b = column 2\n";

char *rig_read_text(const char *name_or_path, const char **name, Error *error)
{
    const bool built_in = strcasecmp(name_or_path, "quad") == 0;
    const char *slash = strrchr(name_or_path, '/');
    *name = built_in ? "quad" : slash ? slash + 1 : name_or_path;
    if (built_in)
        return text_decode(QUAD, strlen(QUAD), error);
    if (strpbrk(name_or_path, "/.-") || access(name_or_path, F_OK) == 0)
        return file_read_text(name_or_path, RIG_BYTES_MAX, error);
    error_record(error, ERROR_INPUT, "no rig \"%.80s\": give quad, or the path of a rig file",
                 name_or_path);
    return NULL;
}

bool rig_load(const char *name_or_path, Rig *rig, Error *error)
{
    const char *name = NULL;
    char *text = rig_read_text(name_or_path, &name, error);
    const bool ok =
        text && (rig_parse(text, name, rig, error) || FAIL_IN(error, "%s", name_or_path));
    free(text);
    return ok;
}

void rig_fit_twin_motors(Rig *rig)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int unit = rig->steps_per_unit[joint];
        const int unit_ms = joint_is_slide(joint) ? rig->slide_ms[0][1] : rig->turn_ms[1][1];
        RigMotor *motor = &rig->wiring.motors[joint];
        *motor = (RigMotor){.steps_per_turn = 4 * unit, .speed = 1000 * unit / unit_ms};
        motor->homing_speed = (motor->speed + 3) / 4;
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            motor->depth[depth] = depth * unit;
    }
}

Face arm_face(Arm arm)
{
    static const Face faces[] = {FACE_R, FACE_L, FACE_F, FACE_B};
    return faces[arm];
}

Arm arm_at(Face face)
{
    static const Arm arms[] = {ARM_COUNT, ARM_R, ARM_F, ARM_COUNT, ARM_L, ARM_B};
    return arms[face];
}

Arm arm_opposite(Arm arm)
{
    return (Arm)(arm ^ 1);
}

int joint_of_wrist(Arm arm)
{
    return 2 * (int)arm;
}

int joint_of_slide(Arm arm)
{
    return 2 * (int)arm + 1;
}

Arm joint_arm(int joint)
{
    return (Arm)(joint / 2);
}

bool joint_is_slide(int joint)
{
    return joint % 2;
}

JointName joint_name(int joint)
{
    JointName name = joint_is_slide(joint) ? (JointName){"slide ?"} : (JointName){"wrist ?"};
    name.text[6] = FACE_LETTERS[arm_face(joint_arm(joint))];
    return name;
}

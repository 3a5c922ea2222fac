// Reads the motors' sections, and gives each motor its device and its channel there.
#include "common/rig/parse/wiring/motor_section.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/devices/boards.h"
#include "common/rig/devices/shared_servo.h"
#include "common/rig/keys/tables.h"
#include "common/rig/parse/entry.h"
#include "common/rig/parse/wiring/motor_draft.h"
#include "common/rig/parse/wiring/pins/shield_pins.h"

#include <ctype.h>
#include <string.h>

// [wrist all] and [slide all] are numbered as the joints of this arm.
static const Arm ALL_ARMS = ARM_COUNT;

static const Section *section_of(int joint)
{
    return joint_is_slide(joint) ? &SLIDE_SECTION : &WRIST_SECTION;
}

static MotorDraft *draft_of(MotorsDraft *drafts, const Section *section, Arm arm)
{
    return &drafts->at[section == &SLIDE_SECTION ? joint_of_slide(arm) : joint_of_wrist(arm)];
}

void motor_section_clear(MotorsDraft *drafts)
{
    for (int joint = 0; joint < (int)COUNT_OF(drafts->at); joint++)
        section_clear(section_of(joint), &drafts->at[joint]);
}

bool motor_section_read(MotorsDraft *drafts, const Section *section, const IniEntry *entry,
                        Error *error)
{
    Arm arm = ALL_ARMS;
    if (!entry_section_arm(entry, &arm, error))
        return false;
    MotorDraft *draft = draft_of(drafts, section, arm);
    if (!draft->motor.line)
        draft->motor.line = entry->line;
    return entry_read(entry, section, draft, error);
}

static bool choose_device(const Wiring *wiring, MotorDraft *draft, Error *error)
{
    if (!*draft->on && wiring->device_count == 1)
        return true;
    if (!*draft->on)
        return FAIL(error, ERROR_INPUT, "needs on = gpio, or a board's name");
    for (char *at = draft->on; *at; at++) // as the INI reader writes a section's name
        *at = (char)(*at == '-' || *at == '_' ? ' ' : tolower((unsigned char)*at));
    for (int device = 0; device < wiring->device_count; device++)
        if (strcmp(wiring->devices[device].name, draft->on) == 0) {
            draft->motor.device = device;
            return true;
        }
    return FAIL(error, ERROR_INPUT,
                "line %d puts it on \"%s\", but there is no such [gpio] or [board]", draft->on_line,
                text_quote(draft->on).text);
}

// A joint takes the channel of its own number, if its device has that many. Else it takes a free
// one.
static bool choose_channel(Wiring *wiring, int joint, Error *error)
{
    RigMotor *motor = &wiring->motors[joint];
    unsigned taken = 0;
    for (const RigMotor *other = wiring->motors; other < motor; other++)
        taken |= other->device == motor->device ? 1U << other->channel : 0;
    const int channels = device_channel_count(&wiring->devices[motor->device]);
    motor->channel = joint < channels ? joint : __builtin_ctz(~taken);
    if (motor->channel >= channels)
        return FAIL(error, ERROR_INPUT,
                    "%s drives at most %d motors; put this one on another device",
                    wiring->devices[motor->device].name, channels);
    return true;
}

static bool is_on_covers_servo(const Kinematics *kinematics, int joint)
{
    return kinematics->flipper_on_cover && kinematics->arms[joint_arm(joint)].part.tips_cube;
}

static bool complete_motor(Wiring *wiring, MotorsDraft *drafts, const Kinematics *kinematics,
                           int file_size, int joint, Error *error)
{
    const Section *section = section_of(joint);
    MotorDraft *draft = &drafts->at[joint];
    RigMotor *motors = wiring->motors;
    const int cover = joint_of_slide(ARM_U);
    const bool is_shared = is_on_covers_servo(kinematics, joint);
    if (is_shared && !motor_draft_share_servo(draft, &drafts->at[cover], error))
        return false;
    section_inherit(section, draft, draft_of(drafts, section, ALL_ARMS));
    section_fill_defaults(section, draft);
    if (!choose_device(wiring, draft, error))
        return false;
    if (!shield_pins_fill(draft, wiring, joint, error))
        return false;
    if (!motor_draft_complete(draft, &wiring->devices[draft->motor.device], kinematics, joint,
                              file_size, error))
        return false;
    motors[joint] = draft->motor;
    if (!is_shared)
        return choose_channel(wiring, joint, error);
    motors[joint].channel = motors[cover].channel;
    motors[joint].is_shared = motors[cover].is_shared = true;
    return shared_servo_check_stops(wiring, error);
}

// Completes either the motor that is on the cover's servo, or all the others.
static bool complete_motors(Wiring *wiring, MotorsDraft *drafts, const Kinematics *kinematics,
                            int file_size, bool on_covers_servo, Error *error)
{
    EACH_JOINT (joint, kinematics) {
        const int line = drafts->at[joint].motor.line;
        if (is_on_covers_servo(kinematics, joint) != on_covers_servo)
            continue;
        if (!complete_motor(wiring, drafts, kinematics, file_size, joint, error))
            return FAIL_IN(error, "line %d: [%s]", line, joint_name(joint).text);
    }
    return true;
}

static bool check_every_joint_has_section(const MotorsDraft *drafts, const Kinematics *kinematics,
                                          Error *error)
{
    Error missing = {0};
    EACH_JOINT (joint, kinematics)
        if (!drafts->at[joint].motor.line)
            error_append(&missing, "%s[%s]", *missing.message ? ", " : "", joint_name(joint).text);
    return !*missing.message ||
           FAIL(error, ERROR_INPUT, "the rig is not finished: it needs %s", missing.message) ||
           FAIL_SUGGESTING(error,
                           "add each with its pins, or correct mechanism and arms in [rig]. To see "
                           "what you can test until then,",
                           "devices");
}

bool motor_section_complete(Wiring *wiring, MotorsDraft *drafts, const Kinematics *kinematics,
                            int file_size, Error *error)
{
    const bool has_devices = wiring->device_count > 0;
    for (size_t i = 0; i < COUNT_OF(drafts->at); i++)
        if (drafts->at[i].motor.line && !has_devices)
            return FAIL(error, ERROR_INPUT,
                        "motors need a [gpio] section, or a [board] or [maestro] with its port");
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int line = drafts->at[joint].motor.line;
        const bool has_joint = kinematics_has_joint(kinematics, joint);
        if (line && !has_joint)
            return FAIL(error, ERROR_INPUT,
                        "line %d: this rig has no %s; correct the section's name, or mechanism and "
                        "arms in [rig]",
                        line, joint_name(joint).text);
        // A rig without devices is planned as if all its joints were on one.
        wiring->motors[joint].device = has_joint && !has_devices ? 0 : NO_DEVICE;
    }
    if (!has_devices)
        return true;
    // On a shield, [wrist all] can say all that there is to say of a wrist.
    EACH_JOINT (joint, kinematics)
        if (!joint_is_slide(joint) && !drafts->at[joint].motor.line &&
            shield_pins_are_offered(wiring))
            drafts->at[joint].motor.line = draft_of(drafts, &WRIST_SECTION, ALL_ARMS)->motor.line;
    if (!check_every_joint_has_section(drafts, kinematics, error))
        return false;
    // The cover must be complete before a flipper can take its servo.
    if (!complete_motors(wiring, drafts, kinematics, file_size, false, error))
        return false;
    return complete_motors(wiring, drafts, kinematics, file_size, true, error);
}

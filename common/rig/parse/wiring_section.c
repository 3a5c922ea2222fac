// Reads [gpio], [board NAME], [maestro NAME], [wrist ARM] and [slide ARM].
#include "common/puzzle/text/names.h"
#include "common/rig/parse/sections.h"
#include "common/rig/shared_servo.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ALL = JOINT_COUNT };

const char *const MOTOR_PIN_KEYS[MOTOR_PINS] = {"step_pin",  "dir_pin",  "enable_pin",
                                                "servo_pin", "home_pin", "fault_pin"};
static const char *const DEVICE_PIN_KEYS[DEVICE_PINS] = {
    "stop_pin",       "start_pin",  "armed_lamp_pin", "solved_lamp_pin",
    "fault_lamp_pin", "buzzer_pin", "timer_pin"};

static bool starts_with_word(const char *section, const char *word)
{
    return strncmp(section, word, strlen(word)) == 0 && section[strlen(word)] == ' ';
}

bool wiring_has_section(const char *section)
{
    return strcmp(section, "gpio") == 0 || strcmp(section, "board") == 0 ||
           strcmp(section, "maestro") == 0 || starts_with_word(section, "maestro") ||
           starts_with_word(section, "board") || starts_with_word(section, "wrist") ||
           starts_with_word(section, "slide");
}

static bool set_pin(Pin *pin, const IniEntry *entry, Error *error)
{
    if (pin->line)
        return keys_given_twice(entry, error);
    *pin = (Pin){.line = entry->line, .inverted = entry->value[0] == '!'};
    const char *at = entry->value + pin->inverted;
    at += strspn(at, " ");
    const size_t letters = strncasecmp(at, "gpio", 4) == 0 ? 4 : *at && strchr("DdAa", *at);
    pin->style = (char)(letters ? toupper((unsigned char)*at) : 0);
    at += letters + strspn(at + letters, " ");
    const size_t digits = strspn(at, "0123456789");
    if (digits == 0 || digits > 3 || at[digits])
        return FAIL(error, ERROR_INPUT, "%s is \"%s\", but a pin looks like GPIO17, D2 or !A0",
                    entry->key, keys_quote(entry->value).text);
    pin->number = (int)strtol(at, NULL, 10) + (pin->style == 'A' ? 14 : 0);
    return true;
}

static void list_device_keys(RigDevice *device, Keys *keys)
{
    keys_add(keys, "idle_ms", &device->idle_ms, 100, 3600000, 30000);
    if (!device->is_gpio && !device->is_maestro)
        keys_add(keys, "id", &device->id, 1, 255, 1);
}

static bool set_device(Wiring *wiring, const IniEntry *entry, Error *error)
{
    const char *space = strchr(entry->section, ' ');
    const TextExcerpt name = keys_quote(space ? space + 1 : entry->section);
    const bool is_maestro = entry->section[0] == 'm';
    RigDevice *device = wiring->devices;
    while (device < wiring->devices + wiring->device_count && strcmp(device->name, name.text) != 0)
        device++;
    if (device == wiring->devices + DEVICES_MAX)
        return FAIL(error, ERROR_INPUT, "too many boards: the limit is %d with [gpio]",
                    DEVICES_MAX);
    if (device == wiring->devices + wiring->device_count) {
        *device = (RigDevice){.is_gpio = strcmp(entry->section, "gpio") == 0,
                              .is_maestro = is_maestro,
                              .id = is_maestro ? 0 : UNSET,
                              .idle_ms = UNSET,
                              .line = entry->line};
        memcpy(device->name, name.text, sizeof device->name);
        wiring->device_count++;
    }
    if (device->is_maestro != is_maestro)
        return FAIL(error, ERROR_INPUT, "two devices are called %s", device->name);
    if (strcmp(entry->key, device->is_gpio ? "chip" : "port") == 0)
        return keys_set_text(device->where, entry, error);
    char others[128] = "";
    text_append(others, sizeof others, " %s", device->is_gpio ? "chip" : "port");
    for (int pin = 0; pin < DEVICE_PINS; pin++) {
        if (strcmp(entry->key, DEVICE_PIN_KEYS[pin]) == 0)
            return set_pin(&device->pins[pin], entry, error);
        text_append(others, sizeof others, " %s", DEVICE_PIN_KEYS[pin]);
    }
    Keys keys = {0};
    list_device_keys(device, &keys);
    return keys_set(&keys, entry, others, error);
}

static void list_motor_keys(MotorDraft *draft, bool is_slide, Keys *keys)
{
    RigMotor *motor = &draft->motor;
    keys_add(keys, "speed", &motor->speed, 1, MOTOR_SPEED_MAX, UNSET);
    keys_add(keys, "acceleration", &motor->acceleration, 1, MOTOR_ACCELERATION_MAX, UNSET);
    keys_add(keys, "homing_speed", &motor->homing_speed, 1, MOTOR_SPEED_MAX, UNSET);
    keys_add(keys, "home_offset", &motor->home_offset, -MOTOR_TRAVEL_MAX, MOTOR_TRAVEL_MAX, 0);
    keys_add(keys, "pwm_channel", &motor->pwm_channel, 0, 255, UNSET);
    if (!is_slide) {
        keys_add(keys, "steps_per_turn", &motor->steps_per_turn, 16, MOTOR_TRAVEL_MAX, UNSET);
        keys_add(keys, "backlash", &motor->backlash, 0, MOTOR_TRAVEL_MAX, 0);
        keys_add(keys, "overshoot", &motor->overshoot, 0, MOTOR_TRAVEL_MAX, 0);
        keys_add(keys, "pulse_0", &draft->pulse_0, SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST,
                 UNSET);
        keys_add(keys, "pulse_90", &draft->pulse_90, 0, 2 * SERVO_PULSE_US_MOST, UNSET);
        return;
    }
    for (int size = 1; size <= SIZE_LARGEST; size++) // the first are for the file's own puzzle
        for (int depth = 0; depth < (size == 1 ? DEPTH_COUNT : size); depth++) {
            char name[24] = "";
            text_append(name, sizeof name, "depth_%d%s%s", depth, size == 1 ? "" : "_",
                        size == 1 ? "" : puzzle_name((Puzzle)size));
            keys_add(keys, name, size == 1 ? &motor->depth[depth] : &draft->depths_of[size][depth],
                     0, MOTOR_TRAVEL_MAX, UNSET);
        }
}

static bool set_motor(WiringDraft *wiring, const IniEntry *entry, Error *error)
{
    const bool is_slide = entry->section[0] == 's';
    Arm arm = ARM_COUNT;
    if (!keys_section_arm(entry, &arm, error))
        return false;
    MotorDraft *draft = &wiring->motors[2 * arm + is_slide];
    Keys keys = {0};
    list_motor_keys(draft, is_slide, &keys);
    if (!draft->motor.line) {
        draft->motor.line = entry->line;
        keys_mark_unset(&keys);
    }
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        if (strcmp(entry->key, MOTOR_PIN_KEYS[pin]) == 0)
            return set_pin(&draft->motor.pins[pin], entry, error);
    if (strcmp(entry->key, "on") == 0) {
        draft->on_line = entry->line;
        return keys_set_text(draft->on, entry, error);
    }
    if (strcmp(entry->key, "pwm_chip") == 0)
        return keys_set_text(draft->motor.pwm_chip, entry, error);
    return keys_set(&keys, entry,
                    " on servo_pin pwm_chip step_pin dir_pin enable_pin home_pin fault_pin", error);
}

bool wiring_set(Wiring *wiring, WiringDraft *draft, const IniEntry *entry, Error *error)
{
    return strchr("gbm", entry->section[0]) ? set_device(wiring, entry, error)
                                            : set_motor(draft, entry, error);
}

static void inherit(MotorDraft *draft, MotorDraft *all, bool is_slide)
{
    Keys own = {0};
    Keys shared = {0};
    list_motor_keys(draft, is_slide, &own);
    list_motor_keys(all, is_slide, &shared);
    if (all->motor.line)
        keys_inherit(&own, &shared);
    keys_fill_unset(&own);
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        if (!draft->motor.pins[pin].line)
            draft->motor.pins[pin] = all->motor.pins[pin];
    if (!*draft->motor.pwm_chip)
        memcpy(draft->motor.pwm_chip, all->motor.pwm_chip, sizeof all->motor.pwm_chip);
    if (!*draft->on) {
        memcpy(draft->on, all->on, sizeof all->on);
        draft->on_line = all->on_line;
    }
}

static bool find_device(const Wiring *wiring, MotorDraft *draft, Error *error)
{
    if (!*draft->on)
        return wiring->device_count == 1 ||
               FAIL(error, ERROR_INPUT, "needs on = gpio, or a board's name");
    for (char *at = draft->on; *at; at++) // as section names are tidied
        *at = (char)(*at == '-' || *at == '_' ? ' ' : tolower((unsigned char)*at));
    for (int device = 0; device < wiring->device_count; device++)
        if (strcmp(wiring->devices[device].name, draft->on) == 0) {
            draft->motor.device = device;
            return true;
        }
    return FAIL(error, ERROR_INPUT,
                "line %d puts it on \"%s\", but there is no such [gpio] or [board]", draft->on_line,
                keys_quote(draft->on).text);
}

static bool complete_devices(Wiring *wiring, Error *error)
{
    for (RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++) {
        Keys keys = {0};
        list_device_keys(device, &keys);
        keys_fill_unset(&keys);
        if (!device->is_gpio && !*device->where)
            return FAIL(error, ERROR_INPUT, "line %d: board %s needs a port", device->line,
                        device->name);
        for (const RigDevice *other = wiring->devices; other < device; other++)
            if (other->id == device->id && !device->is_maestro)
                return FAIL(error, ERROR_INPUT, "line %d: boards %s and %s have the same id",
                            device->line, other->name, device->name);
    }
    return true;
}

static void number_maestros(Wiring *wiring)
{
    for (RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++)
        for (int clashes = device->is_maestro; clashes;) {
            device->id++;
            clashes = 0;
            for (int other = 0; other < wiring->device_count; other++)
                clashes +=
                    &wiring->devices[other] != device && wiring->devices[other].id == device->id;
        }
}

// The side arms' joints are the channels of their own numbers. The others take free ones.
static bool take_channel(Wiring *wiring, int joint, Error *error)
{
    RigMotor *motor = &wiring->motors[joint];
    unsigned taken = 0;
    for (const RigMotor *other = wiring->motors; other < motor; other++)
        taken |= other->device == motor->device ? 1U << other->channel : 0;
    motor->channel = joint < DEVICE_CHANNELS ? joint : __builtin_ctz(~taken);
    return motor->channel < DEVICE_CHANNELS ||
           FAIL(error, ERROR_INPUT, "%s drives at most %d motors; put this one on another device",
                wiring->devices[motor->device].name, DEVICE_CHANNELS);
}

static bool borrows_servo(const Kinematics *kinematics, int joint)
{
    return kinematics->flipper_on_cover && kinematics->arms[joint_arm(joint)].part == PART_FLIPPER;
}

static bool fill_motor(Rig *rig, WiringDraft *drafts, int joint, int file_size, Error *error)
{
    MotorDraft *draft = &drafts->motors[joint];
    RigMotor *motors = rig->wiring.motors;
    const int cover = joint_of_slide(ARM_U);
    const bool is_slide = joint_is_slide(joint);
    const bool borrows = borrows_servo(&rig->kinematics, joint);
    if (borrows && !motor_share_servo(draft, &drafts->motors[cover], error))
        return false;
    inherit(draft, &drafts->motors[ALL + is_slide], is_slide);
    if (!find_device(&rig->wiring, draft, error) ||
        !motor_complete(rig, joint, file_size, draft, error))
        return false;
    motors[joint] = draft->motor;
    if (!borrows)
        return take_channel(&rig->wiring, joint, error);
    motors[joint].channel = motors[cover].channel;
    motors[joint].is_shared = motors[cover].is_shared = true;
    return shared_servo_check_stops(&rig->wiring, error);
}

static bool complete_motor(Rig *rig, WiringDraft *drafts, int joint, int file_size, Error *error)
{
    const int line = drafts->motors[joint].motor.line;
    if (!line)
        return FAIL(error, ERROR_INPUT, "a rig with motors needs [%s]", joint_name(joint).text);
    return fill_motor(rig, drafts, joint, file_size, error) ||
           FAIL_IN(error, "line %d: [%s]", line, joint_name(joint).text);
}

// A flipper that borrows the cover's servo comes after the cover.
static bool complete_motors(Rig *rig, WiringDraft *drafts, int file_size, Error *error)
{
    for (int borrowers = 0; borrowers < 2; borrowers++)
        EACH_JOINT (joint, &rig->kinematics)
            if (borrows_servo(&rig->kinematics, joint) == borrowers &&
                !complete_motor(rig, drafts, joint, file_size, error))
                return false;
    return true;
}

bool wiring_complete(Rig *rig, WiringDraft *draft, int file_size, Error *error)
{
    Wiring *wiring = &rig->wiring;
    bool any = wiring->device_count > 0;
    for (int i = 0; i < ALL + 2; i++)
        any |= draft->motors[i].motor.line != 0;
    if (any && !wiring->device_count)
        return FAIL(error, ERROR_INPUT,
                    "motors need a [gpio], [board] or [maestro] section with a key in it");
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (draft->motors[joint].motor.line && !kinematics_has_joint(&rig->kinematics, joint))
            return FAIL(error, ERROR_INPUT, "line %d: this rig has no %s",
                        draft->motors[joint].motor.line, joint_name(joint).text);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        wiring->motors[joint].device =
            kinematics_has_joint(&rig->kinematics, joint) && !any ? 0 : NO_DEVICE;
    if ((any && !complete_motors(rig, draft, file_size, error)) || !complete_devices(wiring, error))
        return false;
    number_maestros(wiring);
    return wiring_check_pins(wiring, error);
}

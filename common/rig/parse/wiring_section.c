// Reads [gpio], [board NAME], [wrist ARM] and [slide ARM].
#include "common/rig/parse/sections.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ALL = JOINT_COUNT };

static const char *const MOTOR_PIN_KEYS[] = {"step_pin",  "dir_pin",  "enable_pin",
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
    if (!device->is_gpio)
        keys_add(keys, "id", &device->id, 1, 255, 1);
}

static bool set_device(Wiring *wiring, const IniEntry *entry, Error *error)
{
    const Excerpt name =
        keys_quote(entry->section + (starts_with_word(entry->section, "board") ? 6 : 0));
    RigDevice *device = wiring->devices;
    while (device < wiring->devices + wiring->device_count && strcmp(device->name, name.text) != 0)
        device++;
    if (device == wiring->devices + DEVICES_MAX)
        return FAIL(error, ERROR_INPUT, "too many boards: the limit is %d with [gpio]",
                    DEVICES_MAX);
    if (device == wiring->devices + wiring->device_count) {
        *device = (RigDevice){.is_gpio = strcmp(entry->section, "gpio") == 0,
                              .id = UNSET,
                              .idle_ms = UNSET,
                              .line = entry->line};
        memcpy(device->name, name.text, sizeof device->name);
        wiring->device_count++;
    }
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

static void list_motor_keys(RigMotor *motor, bool is_slide, Keys *keys)
{
    keys_add(keys, "speed", &motor->speed, 1, MOTOR_SPEED_MAX, UNSET);
    keys_add(keys, "acceleration", &motor->acceleration, 1, MOTOR_ACCELERATION_MAX, UNSET);
    keys_add(keys, "homing_speed", &motor->homing_speed, 1, MOTOR_SPEED_MAX, UNSET);
    keys_add(keys, "home_offset", &motor->home_offset, -MOTOR_TRAVEL_MAX, MOTOR_TRAVEL_MAX, 0);
    if (!is_slide) {
        keys_add(keys, "steps_per_turn", &motor->steps_per_turn, 16, MOTOR_TRAVEL_MAX, UNSET);
        keys_add(keys, "backlash", &motor->backlash, 0, MOTOR_TRAVEL_MAX, 0);
        keys_add(keys, "overshoot", &motor->overshoot, 0, MOTOR_TRAVEL_MAX, 0);
        return;
    }
    keys_add(keys, "pwm_channel", &motor->pwm_channel, 0, 255, UNSET);
    for (int depth = 0; depth < DEPTH_COUNT; depth++) {
        char name[24] = "";
        text_append(name, sizeof name, "depth_%d", depth);
        keys_add(keys, name, &motor->depth[depth], 0, MOTOR_TRAVEL_MAX, UNSET);
    }
}

static bool set_motor(WiringDraft *wiring, const IniEntry *entry, Error *error)
{
    const bool is_slide = entry->section[0] == 's';
    const char *which = entry->section + 6;
    const Face face = which[1] ? FACE_COUNT : face_from_letter(toupper((unsigned char)*which));
    const Arm arm = face == FACE_COUNT ? ARM_COUNT : arm_at(face);
    if (arm == ARM_COUNT && strcmp(which, "all") != 0)
        return FAIL(error, ERROR_INPUT, "[%s] must name arm R, L, F or B, or all",
                    keys_quote(entry->section).text);
    MotorDraft *draft = &wiring->motors[2 * arm + is_slide];
    Keys keys = {0};
    list_motor_keys(&draft->motor, is_slide, &keys);
    if (!draft->motor.line) {
        draft->motor.line = entry->line;
        keys_mark_unset(&keys);
    }
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        if (strcmp(entry->key, MOTOR_PIN_KEYS[pin]) == 0 && (is_slide || pin != PIN_SERVO))
            return set_pin(&draft->motor.pins[pin], entry, error);
    if (strcmp(entry->key, "on") == 0) {
        draft->on_line = entry->line;
        return keys_set_text(draft->on, entry, error);
    }
    if (is_slide && strcmp(entry->key, "pwm_chip") == 0)
        return keys_set_text(draft->motor.pwm_chip, entry, error);
    return keys_set(&keys, entry,
                    is_slide
                        ? " on servo_pin pwm_chip step_pin dir_pin enable_pin home_pin fault_pin"
                        : " on step_pin dir_pin enable_pin home_pin fault_pin",
                    error);
}

bool wiring_set(Rig *rig, WiringDraft *draft, const IniEntry *entry, Error *error)
{
    return strchr("gb", entry->section[0]) ? set_device(&rig->wiring, entry, error)
                                           : set_motor(draft, entry, error);
}

static void inherit(MotorDraft *draft, MotorDraft *all, bool is_slide)
{
    Keys own = {0};
    Keys shared = {0};
    list_motor_keys(&draft->motor, is_slide, &own);
    list_motor_keys(&all->motor, is_slide, &shared);
    for (int i = 0; i < own.count && all->motor.line; i++)
        if (*own.keys[i].value == UNSET)
            *own.keys[i].value = *shared.keys[i].value;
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

static bool check_depths(const RigMotor *motor, Error *error)
{
    for (int depth = 0; depth < DEPTH_COUNT; depth++) {
        const int at = motor->depth[depth];
        if (at == UNSET)
            return FAIL(error, ERROR_INPUT, "needs depth_%d", depth);
        if (motor->is_servo && (at < SERVO_PULSE_US_LEAST || at > SERVO_PULSE_US_MOST))
            return FAIL(error, ERROR_INPUT, "depth_%d must be a pulse of %d to %d microseconds",
                        depth, SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
        if (depth &&
            (int64_t)(at - motor->depth[depth - 1]) * (motor->depth[1] - motor->depth[0]) <= 0)
            return FAIL(error, ERROR_INPUT, "depth_0 to depth_3 must all rise or all fall");
    }
    return true;
}

static bool check_servo(RigMotor *motor, bool on_gpio, Error *error)
{
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        if (motor->pins[pin].line && (pin != PIN_SERVO || on_gpio || motor->pins[pin].inverted))
            return FAIL(error, ERROR_INPUT, "is a servo, and cannot have the %s of line %d",
                        MOTOR_PIN_KEYS[pin], motor->pins[pin].line);
    if (on_gpio != (*motor->pwm_chip != '\0') || on_gpio != (motor->pwm_channel != UNSET))
        return FAIL(
            error, ERROR_INPUT,
            "a servo needs pwm_chip and pwm_channel on GPIO, and servo_pin alone on a board");
    motor->acceleration = 0;
    return true;
}

static bool check_motor(const Wiring *wiring, RigMotor *motor, bool is_slide, Error *error)
{
    motor->is_servo = is_slide && (motor->pins[PIN_SERVO].line || *motor->pwm_chip);
    if (motor->is_servo && !check_servo(motor, wiring->devices[motor->device].is_gpio, error))
        return false;
    for (int pin = PIN_STEP; pin <= PIN_ENABLE && !motor->is_servo; pin++)
        if (!motor->pins[pin].line)
            return FAIL(error, ERROR_INPUT, "needs %s", MOTOR_PIN_KEYS[pin]);
    if (motor->speed == UNSET || motor->acceleration == UNSET)
        return FAIL(error, ERROR_INPUT, "needs %s",
                    motor->speed == UNSET ? "speed" : "acceleration");
    if (motor->homing_speed == UNSET)
        motor->homing_speed = (motor->speed + 7) / 8;
    return wiring_check_values(motor, is_slide, error);
}

bool wiring_check_values(const RigMotor *motor, bool is_slide, Error *error)
{
    if (motor->homing_speed > motor->speed)
        return FAIL(error, ERROR_INPUT, "homing_speed is over speed");
    if (is_slide)
        return check_depths(motor, error);
    if (motor->steps_per_turn == UNSET || motor->steps_per_turn % 4)
        return FAIL(error, ERROR_INPUT, "needs a steps_per_turn that 4 divides");
    return 16 * wiring_steps_beyond(motor) <= motor->steps_per_turn ||
           FAIL(error, ERROR_INPUT,
                "half the backlash and the overshoot add up to over a sixteenth of a turn");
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
            if (other->id == device->id)
                return FAIL(error, ERROR_INPUT, "line %d: boards %s and %s have the same id",
                            device->line, other->name, device->name);
    }
    return true;
}

bool wiring_complete(Rig *rig, WiringDraft *draft, Error *error)
{
    Wiring *wiring = &rig->wiring;
    bool any = wiring->device_count > 0;
    for (int i = 0; i < ALL + 2; i++)
        any |= draft->motors[i].motor.line != 0;
    if (any && !wiring->device_count)
        return FAIL(error, ERROR_INPUT,
                    "motors need a [gpio] or a [board] section with a key in it");
    for (int joint = 0; any && joint < JOINT_COUNT; joint++) {
        MotorDraft *motor = &draft->motors[joint];
        const bool is_slide = joint_is_slide(joint);
        if (!motor->motor.line)
            return FAIL(error, ERROR_INPUT, "a rig with motors needs [%s]", joint_name(joint).text);
        inherit(motor, &draft->motors[ALL + is_slide], is_slide);
        if (!find_device(wiring, motor, error) ||
            !check_motor(wiring, &motor->motor, is_slide, error))
            return FAIL_IN(error, "line %d: [%s]", motor->motor.line, joint_name(joint).text);
        wiring->motors[joint] = motor->motor;
    }
    return complete_devices(wiring, error) && wiring_check_pins(wiring, error);
}

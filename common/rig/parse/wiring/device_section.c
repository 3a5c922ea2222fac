// Reads the sections of the devices that drive the motors.
#include "common/rig/parse/wiring/device_section.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/devices/boards.h"
#include "common/rig/keys/tables.h"
#include "common/rig/parse/entry.h"

#include <string.h>
#include <strings.h>

bool device_section_read(Wiring *wiring, const DeviceKind *kind, const IniEntry *entry,
                         Error *error)
{
    const char *space = strchr(entry->section, ' ');
    const TextExcerpt name = text_quote(space ? space + 1 : entry->section);
    const Section section = section_of_device(kind);
    int index = 0;
    while (index < wiring->device_count && strcmp(wiring->devices[index].name, name.text) != 0)
        index++;
    if (index == DEVICES_MAX)
        return FAIL(error, ERROR_INPUT, "too many boards: the limit is %d with [gpio]",
                    DEVICES_MAX);
    RigDevice *device = &wiring->devices[index];
    if (index == wiring->device_count) {
        memcpy(device->name, name.text, sizeof device->name);
        device->kind = kind;
        device->line = entry->line;
        section_clear(&section, device);
        wiring->device_count++;
    }
    if (device->kind != kind)
        return FAIL(error, ERROR_INPUT, "two devices are called %s", device->name);
    return !entry->key || entry_read(entry, &section, device, error);
}

static const DeviceKind *kind_without_port(void)
{
    const DeviceKind *kind = DEVICE_KIND_ROWS;
    while (kind->has_port)
        kind++;
    return kind;
}

void device_section_note_heading(RigDraft *draft, const IniEntry *heading)
{
    if (strcmp(heading->section, kind_without_port()->name) == 0)
        draft->gpio_line = heading->line;
}

bool device_section_add_empty(RigDraft *draft, Error *error)
{
    const DeviceKind *kind = kind_without_port();
    Wiring *wiring = &draft->rig.wiring;
    bool is_used = false;
    for (size_t i = 0; i < COUNT_OF(draft->motors.at); i++) {
        const MotorDraft *motor = &draft->motors.at[i];
        is_used |=
            (motor->motor.line && !wiring->device_count) || strcasecmp(motor->on, kind->name) == 0;
    }
    if (!draft->gpio_line || !is_used)
        return true;
    const IniEntry heading = {.line = draft->gpio_line, .section = kind->name};
    return device_section_read(wiring, kind, &heading, error);
}

static bool complete_light(RigDevice *device, Error *error)
{
    RigLight *light = &device->light;
    const Pin pin = device->pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT];
    if (!device->kind->has_pwm_servos)
        return true;
    const bool has_channel = light->pwm_channel != UNSET;
    if (has_channel != (*light->pwm_chip != '\0') || (has_channel && pin.line))
        return FAIL(error, ERROR_INPUT,
                    "line %d: the light needs either light_pin, or both light_pwm_chip and "
                    "light_pwm_channel",
                    device->line);
    if (!has_channel && !pin.line && light->percent < 100)
        return FAIL(error, ERROR_INPUT, "line %d: light_percent needs a light_pin", device->line);
    if (pin.line && light->percent < 100) {
        wiring_name_pwm_of_pin(pin, light->pwm_chip);
        light->pwm_channel = 0;
    }
    return true;
}

static void renumber_analogue_pins(Pin *pins, int count, const BoardModel *model)
{
    for (Pin *pin = pins; pin < pins + count; pin++)
        if (pin->style == 'A')
            pin->number += model->first_analogue - BOARD_FIRST_ANALOG_PIN;
}

static bool complete_board(Wiring *wiring, int index, Error *error)
{
    RigDevice *device = &wiring->devices[index];
    const BoardModel *model = board_model_of(device);
    const Shield *shield = board_shield_of(device);
    if (shield && !(shield->models >> (model - BOARD_MODELS) & 1))
        return FAIL(error, ERROR_INPUT,
                    "line %d: shield %s does not fit on %s. Correct the model, or leave the shield "
                    "out and give each motor's pins",
                    device->line, shield->name, model->noun);
    renumber_analogue_pins(device->pins, DEVICE_PINS, model);
    for (RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++)
        if (motor->device == index)
            renumber_analogue_pins(motor->pins, MOTOR_PINS, model);
    return true;
}

bool device_section_complete(Wiring *wiring, Error *error)
{
    for (int i = 0; i < wiring->device_count; i++) {
        RigDevice *device = &wiring->devices[i];
        const Section section = section_of_device(device->kind);
        section_fill_defaults(&section, device);
        if (!complete_light(device, error))
            return false;
        if (device->kind->has_port && !*device->where)
            return FAIL(error, ERROR_INPUT, "line %d: board %s needs a port", device->line,
                        device->name) ||
                   FAIL_SUGGESTING(error, "to list the ports,", "devices");
        if (device->kind->has_models && !complete_board(wiring, i, error))
            return false;
        for (const RigDevice *other = wiring->devices; other < device; other++)
            if (device->kind->has_id && other->id == device->id)
                return FAIL(error, ERROR_INPUT,
                            "line %d: boards %s and %s have the same id; give one another id, here "
                            "and with fourfold flash --id",
                            device->line, other->name, device->name);
    }
    return true;
}

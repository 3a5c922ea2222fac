// Puts a rig's wiring into words, and reads such words back.
#include "common/rig/names/wiring_names.h"

#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/devices/boards.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static const char *const OUTPUT_NAMES[] = {"armed_lamp", "solved_lamp", "fault_lamp",
                                           "buzzer",     "timer",       "light"};
_Static_assert(COUNT_OF(OUTPUT_NAMES) == SIGNAL_COUNT, "each signal has a name");

__attribute__((format(printf, 1, 2))) static WiringName named(const char *format, ...)
{
    WiringName name;
    va_list values;
    va_start(values, format);
    vsnprintf(name.text, sizeof name.text, format, values);
    va_end(values);
    return name;
}

static WiringName name_pin(const RigDevice *device, Pin pin)
{
    const PinName name = pin_name(device, pin);
    return named("%s%s", isdigit((unsigned char)*name.text) ? "channel " : "", name.text);
}

WiringName wiring_name_device(const RigDevice *device)
{
    if (!device->kind->has_port)
        return named("%s", device->kind->noun);
    if (spelling_is_same(device->name, device->kind->name))
        return named("the %s", device->name);
    return named("%s %s", device->kind->name, device->name);
}

// A pin of the computer's own says so by its name.
static WiringName on_device(WiringName pins, const RigDevice *device)
{
    return device->kind->has_port ? named("%s on %s", pins.text, wiring_name_device(device).text)
                                  : pins;
}

WiringName wiring_name_motor_place(const Wiring *wiring, int joint)
{
    const RigMotor *motor = &wiring->motors[joint];
    const RigDevice *device = &wiring->devices[motor->device];
    if (motor->pins[PIN_STEP].line)
        return on_device(named("step %s, direction %s",
                               name_pin(device, motor->pins[PIN_STEP]).text,
                               name_pin(device, motor->pins[PIN_DIR]).text),
                         device);
    if (motor->pins[PIN_SERVO].line)
        return on_device(name_pin(device, motor->pins[PIN_SERVO]), device);
    if (*motor->pwm_chip)
        return named("channel %d of PWM chip %s", motor->pwm_channel, motor->pwm_chip);
    return named("simulated");
}

const char *wiring_name_output(Signal signal)
{
    return OUTPUT_NAMES[signal];
}

WiringName wiring_name_output_place(const Wiring *wiring, Signal signal)
{
    WiringName place = {""};
    for (const RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++) {
        const Pin pin = device->pins[PIN_FIRST_SIGNAL + signal];
        if (signal == SIGNAL_LIGHT && !pin.line && *device->light.pwm_chip)
            text_append(place.text, sizeof place.text, "%schannel %d of PWM chip %s",
                        *place.text ? " and " : "", device->light.pwm_channel,
                        device->light.pwm_chip);
        if (pin.line)
            text_append(place.text, sizeof place.text, "%s%s", *place.text ? " and " : "",
                        on_device(name_pin(device, pin), device).text);
    }
    return place;
}

// Returns the device's different fault pins, or an empty text.
static WiringName fault_pins(const Wiring *wiring, int device)
{
    WiringName pins = {""};
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        const Pin pin = motor->pins[PIN_FAULT];
        bool is_new = pin.line && motor->device == device;
        for (const RigMotor *other = wiring->motors; other < motor; other++)
            is_new &= other->device != device || !other->pins[PIN_FAULT].line ||
                      other->pins[PIN_FAULT].number != pin.number;
        if (is_new)
            text_append(pins.text, sizeof pins.text, "%s%s", *pins.text ? " or " : "",
                        name_pin(&wiring->devices[device], pin).text);
    }
    return pins;
}

static int list_inputs_of(const Wiring *wiring, int index, RigInput *inputs)
{
    const RigDevice *device = &wiring->devices[index];
    const Pin *pins = device->pins;
    int count = 0;
    if (pins[PIN_STOP].line)
        inputs[count++] = (RigInput){INPUT_STOP,
                                     index,
                                     0,
                                     named("emergency stop"),
                                     on_device(name_pin(device, pins[PIN_STOP]), device),
                                     false};
    if (pins[PIN_START].line)
        inputs[count++] = (RigInput){INPUT_START,
                                     index,
                                     0,
                                     named("start button"),
                                     on_device(name_pin(device, pins[PIN_START]), device),
                                     pins[PIN_START].threshold != 0};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &wiring->motors[joint];
        if (motor->device == index && motor->pins[PIN_HOME].line)
            inputs[count++] = (RigInput){INPUT_HOME,
                                         index,
                                         joint,
                                         named("home sensor of %s", joint_name(joint).text),
                                         on_device(name_pin(device, motor->pins[PIN_HOME]), device),
                                         motor->pins[PIN_HOME].threshold != 0};
    }
    const WiringName faults = fault_pins(wiring, index);
    if (*faults.text)
        inputs[count++] = (RigInput){
            INPUT_FAULT, index, 0, named("driver fault"), on_device(faults, device), false};
    return count;
}

int wiring_list_inputs(const Wiring *wiring, RigInput inputs[RIG_INPUTS_MAX])
{
    int count = 0;
    for (int device = 0; device < wiring->device_count; device++)
        count += list_inputs_of(wiring, device, inputs + count);
    return count;
}

static bool is_name_of(const Kinematics *kinematics, int joint, const char *name)
{
    const char letter = arm_letter(joint_arm(joint));
    const char *kind = joint_is_slide(joint) ? "slide" : "wrist";
    const char *part = kinematics->arms[joint_arm(joint)].part.name;
    const WiringName spellings[] = {named("%s%c", kind, letter), named("%c%s", letter, kind),
                                    named("%c", letter), named("%s", part),
                                    named("%s%c", part, letter)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spelling_is_same(name, spellings[i].text))
            return true;
    return false;
}

bool wiring_find_motor(const Kinematics *kinematics, const char *name, int *joint, Error *error)
{
    int matches = 0;
    EACH_JOINT (each, kinematics)
        if (name && is_name_of(kinematics, each, name)) {
            *joint = each;
            matches++;
        }
    if (matches == 1)
        return true;
    if (!name || matches)
        error_record(error, ERROR_INPUT, "name one motor");
    else
        error_record(error, ERROR_INPUT, "the rig file has no motor \"%s\"", text_quote(name).text);
    const char *before = "; it has ";
    EACH_JOINT (each, kinematics) {
        error_append(error, "%s%s", before, joint_name(each).text);
        before = ", ";
    }
    if (*before == ';')
        error_append(error, "; add a section such as [wrist R] to the rig file, with its pins");
    return false;
}

bool wiring_find_output(const Wiring *wiring, const char *name, Signal *signal, Error *error)
{
    Error wired = {0};
    Error known = {0};
    for (Signal each = 0; each < SIGNAL_COUNT; each++) {
        const char *own = OUTPUT_NAMES[each];
        error_append(&known, "%s%s_pin", each ? ", " : "", own);
        if (!*wiring_name_output_place(wiring, each).text)
            continue;
        error_append(&wired, "%s%s", *wired.message ? ", " : "", own);
        if (name &&
            (spelling_is_same(name, own) || spelling_is_same(name, named("%s_pin", own).text))) {
            *signal = each;
            return true;
        }
    }
    if (!*wired.message)
        return FAIL(error, ERROR_INPUT,
                    "the rig file has no outputs; give one of these keys to a device: %s",
                    known.message);
    if (!name)
        return FAIL(error, ERROR_INPUT, "name one output; the rig file has %s", wired.message);
    return FAIL(error, ERROR_INPUT, "the rig file has no output \"%s\"; it has %s",
                text_quote(name).text, wired.message);
}

// Makes a sketch the device of a rig's joints. Their steps count only the quarter turns that
// commands have made.
#include "common/rig/parse/sketch/sketch_wiring.h"

#include "common/base/io/text.h"
#include "common/rig/parse/wiring/device_section.h"
#include "common/rig/parse/wiring/pins/pin_check.h"

enum { QUARTER_STEPS = 800, NO_TOP_SPEED = 1000000000 };

static const DeviceKind *kind_that_takes_moves(void)
{
    const DeviceKind *kind = DEVICE_KIND_ROWS;
    while (!kind->takes_moves)
        kind++;
    return kind;
}

static bool add_device(Wiring *wiring, const TextDraft *port, Error *error)
{
    if (!*port->text && wiring->device_count)
        return FAIL(error, ERROR_INPUT, "[sketch] needs a port, such as /dev/ttyACM0 or unix:PATH");
    if (!*port->text)
        return true;
    if (wiring->device_count == DEVICES_MAX)
        return FAIL(error, ERROR_INPUT, "too many devices: the limit is %d", DEVICES_MAX);
    RigDevice *device = &wiring->devices[wiring->device_count++];
    *device = (RigDevice){.kind = kind_that_takes_moves(), .line = port->line};
    text_append(device->name, sizeof device->name, "%s", device->kind->name);
    text_append(device->where, sizeof device->where, "%s", port->text);
    return true;
}

// The quickest move stands for all of them where one time is wanted, as for an animation's speed.
static void set_times(Kinematics *kinematics)
{
    int least_ms = INT32_MAX;
    EACH_LISTED_MOVE (move, &kinematics->sketch)
        if (kinematics->sketch.at[move].ms < least_ms)
            least_ms = kinematics->sketch.at[move].ms;
    for (int layers = 1; layers <= kinematics->size; layers++)
        kinematics->turn_ms[layers][1] = kinematics->turn_ms[layers][2] = least_ms;
    kinematics->slide_settle_ms = kinematics->turn_settle_ms = kinematics->handover_margin_ms = 0;
}

bool sketch_wiring_complete(RigDraft *draft, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    Wiring *wiring = &draft->rig.wiring;
    if (!device_section_complete(wiring, error))
        return false;
    const int device = wiring->device_count;
    if (!add_device(wiring, &draft->sketch.port, error))
        return false;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        wiring->motors[joint].device = kinematics->device_of[joint] = NO_DEVICE;
    EACH_JOINT (joint, kinematics) {
        wiring->motors[joint] = (RigMotor){.device = device,
                                           .steps_per_turn = 4 * QUARTER_STEPS,
                                           .speed = NO_TOP_SPEED,
                                           .homing_speed = NO_TOP_SPEED};
        kinematics->device_of[joint] = device;
        kinematics->profiles[joint].quarter_steps = QUARTER_STEPS;
    }
    kinematics->has_motors = wiring->device_count > 0;
    set_times(kinematics);
    return pin_check_wiring(wiring, error);
}

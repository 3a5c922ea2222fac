// Opens the devices that a rig's wiring names, to run its motors or to switch them off.
#include "common/base/memory.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/link/open_ports.h"

#define DECLARE_DRIVER(name, ...) extern const DeviceDriver name##_DRIVER;
DEVICE_KINDS(DECLARE_DRIVER)

#define DRIVER_OF_ROW(name, ...) &name##_DRIVER,
static const DeviceDriver *const DRIVERS[] = {DEVICE_KINDS(DRIVER_OF_ROW)};

static const DeviceDriver *driver_of(const DeviceKind *kind)
{
    return DRIVERS[kind - DEVICE_KIND_ROWS];
}

// Opens the devices of either the kinds that have ids, or the others.
static bool open_kinds(DeviceRequest *request, bool with_ids, Device *devices[DEVICES_MAX],
                       Error *error)
{
    for (size_t row = 0; row < COUNT_OF(DRIVERS); row++) {
        const DeviceKind *kind = &DEVICE_KIND_ROWS[row];
        if (kind->has_id != with_ids)
            continue;
        request->devices = 0;
        for (int i = 0; i < request->wiring->device_count; i++)
            if (request->wiring->devices[i].kind == kind)
                request->devices |= 1U << i;
        if (!request->devices)
            continue;
        if (!DRIVERS[row]->open(request, devices, error))
            return false;
    }
    return true;
}

static bool open_devices(const Rig *rig, Clock *clock, Device *devices[DEVICES_MAX], Error *error)
{
    DeviceRequest request = {.wiring = &rig->wiring,
                             .kinematics = &rig->kinematics,
                             .clock = clock,
                             .ports = &(OpenPorts){0}};
    // Those with ids come last, since their lists of ports must not take another device's.
    if (!open_kinds(&request, false, devices, error))
        return false;
    return open_kinds(&request, true, devices, error);
}

Hardware *hardware_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error)
{
    if (!rig->wiring.device_count) {
        error_record(error, ERROR_INPUT, "rig %s has no motors", rig->kinematics.name);
        return NULL;
    }
    Device *devices[DEVICES_MAX] = {0};
    if (open_devices(rig, clock, devices, error))
        return hardware_open_on_devices(rig, clock, signal, devices, error);
    for (int i = 0; i < DEVICES_MAX; i++)
        if (devices[i])
            devices[i]->free(devices[i]);
    return NULL;
}

// Opens and closes a rig that has only this device, which makes its outputs inactive.
static bool open_alone(const Wiring *wiring, int device, Error *error)
{
    Rig alone = {.wiring = *wiring};
    alone.wiring.device_count = 1;
    alone.wiring.devices[0] = wiring->devices[device];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        alone.wiring.motors[joint].device = wiring->motors[joint].device == device ? 0 : NO_DEVICE;
    Clock clock;
    clock_init(&clock, false);
    Hardware *hardware = hardware_open(&alone, &clock, NULL, error);
    if (!hardware)
        return false;
    hardware_free(hardware);
    return true;
}

bool hardware_disable(const Wiring *wiring, Error *error)
{
    bool ok = true;
    Error later; // for failures after the first
    // Those that must be told come first, since nothing else would ever switch them off.
    for (int i = 0; i < wiring->device_count; i++) {
        const DeviceDriver *driver = driver_of(wiring->devices[i].kind);
        if (driver->make_safe)
            ok &= driver->make_safe(wiring, i, ok ? error : &later);
    }
    for (int i = 0; i < wiring->device_count; i++)
        if (!driver_of(wiring->devices[i].kind)->make_safe)
            ok &= open_alone(wiring, i, ok ? error : &later);
    return ok;
}

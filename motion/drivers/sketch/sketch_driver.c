// Opens the serial port or the Unix socket of a builder's own sketch.
#include "motion/drivers/link/open_ports.h"
#include "motion/drivers/link/serial_port.h"
#include "motion/drivers/link/socket_port.h"
#include "motion/drivers/sketch/sketch_device.h"

static Port *open_serial_port(const DeviceRequest *request, const RigDevice *named, Error *error)
{
    Port *ports[PORTS_MAX];
    int count = 0; // at most one, since a sketch's `port` may name no more
    if (!open_ports_take(request->ports, named, ports, &count, error))
        return NULL;
    if (!count) {
        error_record(error, ERROR_FAILED, "sketch: %s is gone, or is another device's port",
                     named->where);
        return NULL;
    }
    if (serial_port_adapt(ports[0], request->wiring->sketch.baud,
                          request->kinematics->sketch.resets_on_open, error))
        return ports[0];
    error_append(error, "; check baud in [sketch]");
    ports[0]->free(ports[0]);
    return NULL;
}

static bool open_sketch(const DeviceRequest *request, Device *devices[DEVICES_MAX], Error *error)
{
    const int index = __builtin_ctz(request->devices); // a rig has at most one
    const RigDevice *named = &request->wiring->devices[index];
    const char *socket = wiring_socket_path(named);
    Port *port = socket ? socket_port_open(socket, error) : open_serial_port(request, named, error);
    if (!port)
        return false;
    devices[index] = sketch_device_new(&request->kinematics->sketch, &request->wiring->sketch, port,
                                       request->clock, error);
    if (!devices[index])
        return FAIL_IN(error, "%s", named->name);
    return true;
}

// Only the sketch knows its pins, and opening its port could restart it and move its motors.
static bool leave_alone(const Wiring *wiring, int device, Error *error)
{
    (void)wiring, (void)device, (void)error;
    return true;
}

const DeviceDriver SKETCH_DRIVER = {.open = open_sketch, .make_safe = leave_alone};

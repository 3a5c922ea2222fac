// Opens the ports that a rig's wiring names, to run its motors or to switch them off.
#include "motion/drivers/gpio/gpio_port.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/link/port_names.h"
#include "motion/drivers/link/serial_port.h"
#include "motion/drivers/maestro/maestro_port.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { PORTS_MAX = 16 };

typedef struct {
    int count;
    Port *ports[PORTS_MAX];
    char paths[PORTS_MAX][PATH_MAX]; // with links resolved
} OpenPorts;

// Opens the port with this name, unless it has gone or is open already. Several boards may name the
// same ports, and one port may have several names.
static bool open_board_port(const RigDevice *device, const char *name, const Clock *clock,
                            OpenPorts *open, Error *error)
{
    if (open->count == PORTS_MAX)
        return FAIL(error, ERROR_INPUT, "%s names too many ports: the limit is %d", device->where,
                    PORTS_MAX);
    char *path = open->paths[open->count];
    if (!realpath(name, path))
        return true;
    for (int other = 0; other < open->count; other++)
        if (strcmp(open->paths[other], path) == 0)
            return true;
    Port *port = serial_port_open(name, error);
    if (port && device->is_maestro)
        port = maestro_port_open(port, device->id, clock, error);
    if (!port)
        return FAIL_IN(error, "board %s", device->name);
    open->ports[open->count++] = port;
    return true;
}

static bool open_board_ports(const RigDevice *device, const Clock *clock, OpenPorts *open,
                             Error *error)
{
    glob_t names;
    bool ok = port_names_find("", device, &names, error);
    if (!ok)
        error_add_context(error, "board %s", device->name);
    for (size_t i = 0; ok && i < names.gl_pathc; i++)
        ok = open_board_port(device, names.gl_pathv[i], clock, open, error);
    globfree(&names);
    return ok;
}

// Opens the ports of either the Maestros or the other boards.
static bool open_boards(const Wiring *wiring, bool maestros, const Clock *clock, OpenPorts *open,
                        Error *error)
{
    for (int i = 0; i < wiring->device_count; i++) {
        const RigDevice *device = &wiring->devices[i];
        if (device->is_gpio)
            continue;
        if (device->is_maestro != maestros)
            continue;
        if (!open_board_ports(device, clock, open, error))
            return false;
    }
    return true;
}

static bool open_all_ports(const Wiring *wiring, const Clock *clock, OpenPorts *open, Error *error)
{
    for (int i = 0; i < wiring->device_count; i++) {
        if (!wiring->devices[i].is_gpio)
            continue;
        Port *port = gpio_port_open(wiring, i, error);
        if (!port)
            return false;
        open->ports[open->count++] = port;
    }
    // Maestros first, so that a board's list never takes their ports.
    if (!open_boards(wiring, true, clock, open, error))
        return false;
    return open_boards(wiring, false, clock, open, error);
}

Hardware *hardware_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error)
{
    if (!rig->wiring.device_count) {
        error_record(error, ERROR_INPUT, "rig %s has no motors", rig->kinematics.name);
        return NULL;
    }
    OpenPorts open = {0};
    if (open_all_ports(&rig->wiring, clock, &open, error))
        return hardware_open_on_ports(rig, clock, signal, open.ports, open.count, error);
    while (open.count-- > 0)
        open.ports[open.count]->free(open.ports[open.count]);
    return NULL;
}

// Connecting makes a board's outputs inactive, so this opens a rig that has only that board.
static bool disable_board(const Wiring *wiring, int device, Error *error)
{
    Rig alone = {.wiring = *wiring};
    alone.wiring.device_count = 1;
    alone.wiring.devices[0] = wiring->devices[device];
    for (int joint = 0; joint < JOINT_COUNT; joint++) // device 1 does not exist
        alone.wiring.motors[joint].device = wiring->motors[joint].device == device ? 0 : 1;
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
    // GPIO first, since nothing else would ever switch it off.
    for (int i = 0; i < wiring->device_count; i++)
        if (wiring->devices[i].is_gpio)
            ok &= gpio_port_disable(wiring, i, ok ? error : &later);
    for (int i = 0; i < wiring->device_count; i++)
        if (!wiring->devices[i].is_gpio)
            ok &= disable_board(wiring, i, ok ? error : &later);
    return ok;
}

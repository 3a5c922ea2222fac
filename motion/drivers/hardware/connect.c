// Opens the rig's ports, and asks each which board it is: two boards of one make can swap ports.
#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "motion/drivers/gpio/gpio_port.h"
#include "motion/drivers/link/port_names.h"
#include "motion/drivers/hardware/state.h"
#include "motion/drivers/maestro/maestro_port.h"

#include <glob.h>
#include <limits.h>
#include <string.h>

enum { SYNC_MS = 1500, SETTLE_INPUTS_MS = 50 };

static int id_of(const RigDevice *device)
{
    return device->is_gpio ? 0 : device->id;
}

static Link *link_with_id(Link *links, int count, int id)
{
    for (Link *link = links; link < links + count; link++)
        if (link->has_status && link->status.id == id)
            return link;
    return NULL;
}

static void greet(const Hardware *machine, Link *links, int count)
{
    const Wiring *wiring = &machine->rig->wiring;
    for (int silent = count, found = 0;
         silent > 0 && found < wiring->device_count && cancel_check(NULL);) {
        clock_wait_until(machine->clock, clock_now_ns(machine->clock) + NS_PER_MS);
        silent = found = 0;
        for (int i = 0; i < count; i++)
            silent += link_service(&links[i], clock_now_ns(machine->clock)) && !links[i].has_status;
        for (int i = 0; i < wiring->device_count; i++)
            found += link_with_id(links, count, id_of(&wiring->devices[i])) != NULL;
    }
}

static bool claim(const RigDevice *device, Link *links, int count, Link *claimed, Error *error)
{
    Link *link = link_with_id(links, count, id_of(device));
    if (link && link->status.version != PROTOCOL_VERSION)
        return FAIL(
            error, ERROR_FAILED,
            "board %s on %s has firmware version %d, not %d; run make flash BOARD_ID=%d PORT=%s",
            device->name, link->port->name, link->status.version, PROTOCOL_VERSION, device->id,
            link->port->name);
    if (link && link_with_id(link + 1, (int)(links + count - link - 1), id_of(device)))
        return FAIL(error, ERROR_FAILED,
                    "two boards have id %d; give one another with make flash BOARD_ID=N",
                    device->id);
    if (link) {
        *claimed = *link;
        *link = (Link){0};
        return true;
    }
    error_record(error, ERROR_FAILED, "board %s, with id %d, was not found", device->name,
                 device->id);
    for (link = links; link < links + count; link++)
        if (link->has_status)
            error_append(error, "; %s has id %d", link->port->name, link->status.id);
        else if (link->port)
            error_append(error, "; %s", link->lost.message);
    if (!device->is_maestro)
        error_append(error, ". Check the cable, or run make flash BOARD_ID=%d PORT=...",
                     device->id);
    return false;
}

static bool configure(Hardware *machine, Error *error)
{
    const Wiring *wiring = &machine->rig->wiring;
    for (int i = 0; i < wiring->device_count; i++) {
        Device *device = &machine->devices[i];
        device->setup = requests_device_setup(wiring, i);
        device->sent = device->link.status.done;
        link_send(&device->link,
                  &(Message){.type = MESSAGE_CONFIGURE, .config = device->setup.config});
    }
    // The clocks' rates must be measured before devices can move together.
    for (int ms = 0, busy = 1;
         machine->fault.kind == ERROR_NONE &&
         (busy || ms < (wiring->device_count > 1 ? SYNC_MS : SETTLE_INPUTS_MS));
         ms++) {
        machine_idle(machine);
        busy = 0;
        for (int i = 0; i < wiring->device_count; i++)
            busy += !link_is_delivered(&machine->devices[i].link);
    }
    *error = machine->fault;
    for (int i = 0; i < wiring->device_count && error->kind == ERROR_NONE; i++)
        if (machine->devices[i].link.status.state != BOARD_POSITIONS_UNSET)
            error_record(error, ERROR_FAILED, "%s did not take its pins", wiring->devices[i].name);
    return error->kind == ERROR_NONE;
}

bool machine_connect(Hardware *machine, Port **ports, int count, Error *error)
{
    Link *links = memory_new((size_t)count, sizeof *links, error);
    for (int i = 0; i < count; i++)
        if (links)
            link_init(&links[i], ports[i], clock_now_ns(machine->clock));
        else
            ports[i]->free(ports[i]);
    if (!links)
        return false;
    greet(machine, links, count);
    bool ok = cancel_check(error);
    for (int i = 0; ok && i < machine->rig->wiring.device_count; i++)
        ok =
            claim(&machine->rig->wiring.devices[i], links, count, &machine->devices[i].link, error);
    for (int i = 0; i < count; i++)
        if (links[i].port)
            links[i].port->free(links[i].port);
    free(links);
    return ok && configure(machine, error);
}

typedef struct {
    int count;
    Port *ports[PORTS_MAX];
    char paths[PORTS_MAX][PATH_MAX];
} OpenPorts;

// Several boards may name the same ports, and one port may have several names.
static bool open_board_ports(const RigDevice *device, const Clock *clock, OpenPorts *open,
                             Error *error)
{
    glob_t matches;
    bool ok =
        port_names_find("", device, &matches, error) || FAIL_IN(error, "board %s", device->name);
    for (size_t i = 0; ok && i < matches.gl_pathc; i++) {
        if (open->count == PORTS_MAX) {
            ok = FAIL(error, ERROR_INPUT, "%s names too many ports: the limit is %d", device->where,
                      PORTS_MAX);
            break;
        }
        char *path = open->paths[open->count];
        bool known = !realpath(matches.gl_pathv[i], path);
        for (int other = 0; other < open->count; other++)
            known = known || strcmp(open->paths[other], path) == 0;
        if (known)
            continue;
        Port *port = serial_port_open(matches.gl_pathv[i], error);
        if (port && device->is_maestro)
            port = maestro_port_open(port, device->id, clock, error);
        ok = (open->ports[open->count] = port) || FAIL_IN(error, "board %s", device->name);
        open->count += ok;
    }
    globfree(&matches);
    return ok;
}

Hardware *hardware_open(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error)
{
    const Wiring *wiring = &rig->wiring;
    OpenPorts open = {0};
    bool ok = wiring->device_count ||
              FAIL(error, ERROR_INPUT, "rig %s has no motors", rig->kinematics.name);
    for (int i = 0; ok && i < wiring->device_count; i++)
        if (wiring->devices[i].is_gpio)
            open.count += ok = (open.ports[open.count] = gpio_port_open(wiring, i, error)) != NULL;
    // Maestros first, so that a board's list never takes their ports.
    for (int maestros = 1; maestros >= 0; maestros--)
        for (const RigDevice *device = wiring->devices;
             ok && device < wiring->devices + wiring->device_count; device++)
            ok = device->is_gpio || device->is_maestro != maestros ||
                 open_board_ports(device, clock, &open, error);
    if (ok)
        return hardware_open_on_ports(rig, clock, signal, open.ports, open.count, error);
    while (open.count-- > 0)
        open.ports[open.count]->free(open.ports[open.count]);
    return NULL;
}

// Connecting makes a board's outputs inactive.
static bool disable_board(const Wiring *wiring, int device, Error *error)
{
    Rig alone = {.wiring = *wiring};
    alone.wiring.device_count = 1;
    alone.wiring.devices[0] = wiring->devices[device];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        alone.wiring.motors[joint].device = wiring->motors[joint].device != device;
    Clock clock;
    clock_init(&clock, false);
    Hardware *machine = hardware_open(&alone, &clock, NULL, error);
    const bool ok = machine != NULL;
    hardware_free(machine);
    return ok;
}

bool hardware_disable(const Wiring *wiring, Error *error)
{
    bool ok = true;
    Error later;
    // GPIO first, since nothing else would ever switch it off. Each board has a try of its own.
    for (int gpio = 1; gpio >= 0; gpio--)
        for (int i = 0; i < wiring->device_count; i++)
            if (wiring->devices[i].is_gpio == gpio)
                ok &= (gpio ? gpio_port_disable : disable_board)(wiring, i, ok ? error : &later);
    return ok;
}

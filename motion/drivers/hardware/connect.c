// Asks each port which board it is, since two boards of one make can swap ports, and then tells
// each board its pins.
#include "motion/drivers/hardware/connect.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "motion/drivers/hardware/dispatch.h"

// How long to wait after configuring. Several devices must have their clocks' rates measured before
// they can move together. A single one need only debounce its inputs.
enum { SYNC_MS = 1500, SETTLE_INPUTS_MS = 50 };

static int id_of(const RigDevice *device)
{
    return device->is_gpio ? 0 : device->id;
}

static BoardLink *link_with_id(BoardLink *links, int count, int id)
{
    for (BoardLink *link = links; link < links + count; link++)
        if (link->has_status && link->status.id == id)
            return link;
    return NULL;
}

// Services the links until every device has answered its hello, or no link is left that might.
static void await_answers(const Hardware *hardware, BoardLink *links, int count)
{
    const Wiring *wiring = &hardware->rig->wiring;
    for (int silent = count, found = 0; silent > 0 && found < wiring->device_count;) {
        if (!cancel_check(NULL))
            return;
        clock_wait_until(hardware->clock, clock_now_ns(hardware->clock) + NS_PER_MS);
        silent = found = 0;
        for (BoardLink *link = links; link < links + count; link++) {
            if (!link_service(link, clock_now_ns(hardware->clock)))
                continue;
            silent += !link->has_status;
        }
        for (int i = 0; i < wiring->device_count; i++)
            found += link_with_id(links, count, id_of(&wiring->devices[i])) != NULL;
    }
}

static bool fail_for_missing(const RigDevice *device, const BoardLink *links, int count,
                             Error *error)
{
    error_record(error, ERROR_FAILED, "board %s, with id %d, was not found", device->name,
                 device->id);
    for (const BoardLink *link = links; link < links + count; link++)
        if (link->has_status)
            error_append(error, "; %s has id %d", link->port->name, link->status.id);
        else if (link->port)
            error_append(error, "; %s", link->lost.message);
    if (!device->is_maestro)
        error_append(error, ". Check the cable, or run make flash BOARD_ID=%d PORT=...",
                     device->id);
    return false;
}

// Moves the device's link out of `links` and into `claimed`.
static bool claim(const RigDevice *device, BoardLink *links, int count, BoardLink *claimed,
                  Error *error)
{
    BoardLink *link = link_with_id(links, count, id_of(device));
    if (!link)
        return fail_for_missing(device, links, count, error);
    if (link->status.version != PROTOCOL_VERSION)
        return FAIL(
            error, ERROR_FAILED,
            "board %s on %s has firmware version %d, not %d; run make flash BOARD_ID=%d PORT=%s",
            device->name, link->port->name, link->status.version, PROTOCOL_VERSION, device->id,
            link->port->name);
    if (link_with_id(link + 1, (int)(links + count - link - 1), id_of(device)))
        return FAIL(error, ERROR_FAILED,
                    "two boards have id %d; give one another with make flash BOARD_ID=N",
                    device->id);
    *claimed = *link;
    *link = (BoardLink){0};
    return true;
}

static bool identify(Hardware *hardware, BoardLink *links, int count, Error *error)
{
    const Wiring *wiring = &hardware->rig->wiring;
    await_answers(hardware, links, count);
    if (!cancel_check(error))
        return false;
    for (int i = 0; i < wiring->device_count; i++)
        if (!claim(&wiring->devices[i], links, count, &hardware->devices[i].link, error))
            return false;
    return true;
}

static bool are_all_delivered(const Hardware *hardware)
{
    for (int i = 0; i < hardware->rig->wiring.device_count; i++)
        if (!link_is_delivered(&hardware->devices[i].link))
            return false;
    return true;
}

static bool configure(Hardware *hardware, Error *error)
{
    const Wiring *wiring = &hardware->rig->wiring;
    for (int i = 0; i < wiring->device_count; i++) {
        DeviceState *device = &hardware->devices[i];
        device->setup = requests_device_setup(wiring, i);
        device->sent = device->link.status.done;
        link_send(&device->link,
                  &(Message){.type = MESSAGE_CONFIGURE, .config = device->setup.config});
    }
    const int least_ms = wiring->device_count > 1 ? SYNC_MS : SETTLE_INPUTS_MS;
    for (int ms = 0; ms < least_ms || !are_all_delivered(hardware); ms++) {
        if (hardware_is_halted(hardware))
            break;
        dispatch_idle(hardware);
    }
    *error = hardware->fault;
    if (hardware_is_halted(hardware))
        return false;
    for (int i = 0; i < wiring->device_count; i++)
        if (hardware->devices[i].link.status.state != BOARD_POSITIONS_UNSET)
            return FAIL(error, ERROR_FAILED, "%s did not take its pins", wiring->devices[i].name);
    return true;
}

bool connect_devices(Hardware *hardware, Port **ports, int count, Error *error)
{
    BoardLink *links = memory_new((size_t)count, sizeof *links, error);
    if (!links) {
        for (int i = 0; i < count; i++)
            ports[i]->free(ports[i]);
        return false;
    }
    for (int i = 0; i < count; i++)
        link_init(&links[i], ports[i], clock_now_ns(hardware->clock));
    const bool has_every_device = identify(hardware, links, count, error);
    for (int i = 0; i < count; i++)
        if (links[i].port)
            links[i].port->free(links[i].port);
    free(links);
    if (!has_every_device)
        return false;
    return configure(hardware, error);
}

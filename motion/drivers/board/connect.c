// Asks each port which board it is, since two boards of one make can swap ports, and then tells
// each board its pins.
#include "motion/drivers/board/connect.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/rig/devices/boards.h"
#include "motion/drivers/board/board_device.h"
#include "motion/drivers/link/open_ports.h"

#include <string.h>

#define EACH_REQUESTED(index, request)                                                             \
    for (int(index) = 0; (index) < DEVICES_MAX; (index)++)                                         \
        if ((request)->devices >> (index)&1)

static BoardLink *link_with_id(BoardLink *links, int count, int id)
{
    for (BoardLink *link = links; link < links + count; link++)
        if (link->has_status && link->status.id == id)
            return link;
    return NULL;
}

// Returns the time after a millisecond's wait.
static int64_t pause_briefly(Clock *clock)
{
    clock_wait_until(clock, clock_now_ns(clock) + NS_PER_MS);
    return clock_now_ns(clock);
}

// Services the links until every device has answered its hello, or no link is left that might.
static bool await_answers(const DeviceRequest *request, BoardLink *links, int count, Error *error)
{
    for (int silent = count, missing = 1; silent > 0 && missing > 0;) {
        if (!cancel_check(error))
            return false;
        const int64_t now_ns = pause_briefly(request->clock);
        silent = missing = 0;
        for (BoardLink *link = links; link < links + count; link++)
            if (link_service(link, now_ns))
                silent += !link->has_status;
        EACH_REQUESTED (index, request)
            missing += !link_with_id(links, count, request->wiring->devices[index].id);
    }
    return true;
}

// Suggests the command that gives a board its firmware and its id.
static void suggest_flashing(const RigDevice *device, const char *port, const char *advice,
                             Error *error)
{
    error_suggest(error, advice, "flash --port %s --model %s --id %d", port,
                  board_model_of(device)->name, device->id);
}

static bool fail_for_missing(const RigDevice *device, const BoardLink *links, int count,
                             Error *error)
{
    if (!device->kind->has_id)
        return FAIL(error, ERROR_FAILED, "%s: %s", device->name, links->lost.message);
    error_record(error, ERROR_FAILED, "board %s, with id %d, was not found", device->name,
                 device->id);
    for (const BoardLink *link = links; link < links + count; link++)
        if (link->has_status)
            error_append(error, "; %s has id %d", link->port->name, link->status.id);
        else if (link->port)
            error_append(error, "; %s", link->lost.message);
    suggest_flashing(device, count == 1 && links->port ? links->port->name : "PORT",
                     "check the cable. If the board has another sketch or another id,", error);
    return false;
}

static bool check_firmware(const RigDevice *device, const BoardLink *link, Error *error)
{
    static const char *const CHIPS[] = {
        [CHIP_ATMEGA328P] = "atmega328p", [CHIP_ATMEGA2560] = "atmega2560"};
    const BoardStatus *status = &link->status;
    if (status->version != PROTOCOL_VERSION) {
        error_record(error, ERROR_FAILED, "board %s on %s has firmware version %d, not %d",
                     device->name, link->port->name, status->version, PROTOCOL_VERSION);
        suggest_flashing(device, link->port->name, "to reflash it,", error);
        return false;
    }
    if (status->chip == CHIP_HOST)
        return true;
    const BoardModel *model = board_model_of(device);
    const char *chip = status->chip < COUNT_OF(CHIPS) ? CHIPS[status->chip] : "unknown chip";
    if (strcmp(chip, model->chip) != 0)
        return FAIL(error, ERROR_FAILED,
                    "board %s on %s has an %s, but the rig file makes it %s, which has an %s; "
                    "correct model in [board %s]",
                    device->name, link->port->name, chip, model->noun, model->chip, device->name);
    return true;
}

// Takes the device's link out of `links`. Returns its Device, or NULL.
static Device *claim(const Wiring *wiring, int index, BoardLink *links, int count, Error *error)
{
    const RigDevice *named = &wiring->devices[index];
    BoardLink *link = link_with_id(links, count, named->id);
    if (!link) {
        fail_for_missing(named, links, count, error);
        return NULL;
    }
    if (!check_firmware(named, link, error))
        return NULL;
    if (link_with_id(link + 1, (int)(links + count - link - 1), named->id)) {
        error_record(error, ERROR_FAILED, "two boards have id %d", named->id);
        error_suggest(error, "to give one another id,", "flash --port PORT --id N");
        return NULL;
    }
    Device *device = board_device_new(link, wiring, index, error);
    if (device)
        *link = (BoardLink){0};
    return device;
}

static bool identify(const DeviceRequest *request, BoardLink *links, int count,
                     Device *devices[DEVICES_MAX], Error *error)
{
    if (!await_answers(request, links, count, error))
        return false;
    EACH_REQUESTED (index, request) {
        devices[index] = claim(request->wiring, index, links, count, error);
        if (!devices[index])
            return false;
    }
    return true;
}

// Services the devices until each has taken its pins.
static bool configure(const DeviceRequest *request, Device *devices[DEVICES_MAX], Error *error)
{
    for (int waiting = 1; waiting > 0;) {
        const int64_t now_ns = pause_briefly(request->clock);
        waiting = 0;
        EACH_REQUESTED (index, request) {
            const RigDevice *named = &request->wiring->devices[index];
            Device *device = devices[index];
            device->service(device, now_ns);
            if (device->status.fault.kind != ERROR_NONE)
                return FAIL(error, ERROR_FAILED, "%s%s: %s", named->kind->has_id ? "board " : "",
                            named->name, device->status.fault.message);
            waiting += !board_device_has_answered(device);
        }
    }
    return true;
}

static void free_ports(Port **ports, int count)
{
    for (int i = 0; i < count; i++)
        ports[i]->free(ports[i]);
}

bool board_devices_connect(const DeviceRequest *request, Port **ports, int count,
                           Device *devices[DEVICES_MAX], Error *error)
{
    BoardLink *links = memory_new((size_t)count, sizeof *links, error);
    if (!links) {
        free_ports(ports, count);
        return false;
    }
    for (int i = 0; i < count; i++)
        link_init(&links[i], ports[i], clock_now_ns(request->clock));
    const bool has_every_device = identify(request, links, count, devices, error);
    for (int i = 0; i < count; i++)
        if (links[i].port)
            links[i].port->free(links[i].port);
    free(links);
    if (!has_every_device)
        return false;
    return configure(request, devices, error);
}

static bool open_boards(const DeviceRequest *request, Device *devices[DEVICES_MAX], Error *error)
{
    Port *ports[PORTS_MAX];
    int count = 0;
    EACH_REQUESTED (index, request) {
        const RigDevice *named = &request->wiring->devices[index];
        if (!open_ports_take(request->ports, named, ports, &count, error)) {
            free_ports(ports, count);
            return false;
        }
    }
    return board_devices_connect(request, ports, count, devices, error);
}

// Configuring a board makes its outputs inactive, so opening it makes it safe.
const DeviceDriver BOARD_DRIVER = {.open = open_boards};

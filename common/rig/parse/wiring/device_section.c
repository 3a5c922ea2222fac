// Reads the sections of the devices that drive the motors.
#include "common/rig/parse/wiring/device_section.h"

#include "common/base/io/text.h"
#include "common/rig/keys/tables.h"
#include "common/rig/parse/entry.h"

#include <string.h>

static const Section *section_of(const RigDevice *device)
{
    if (device->is_gpio)
        return &GPIO_SECTION;
    return device->is_maestro ? &MAESTRO_SECTION : &BOARD_SECTION;
}

bool device_section_read(Wiring *wiring, const Section *section, const IniEntry *entry,
                         Error *error)
{
    const char *space = strchr(entry->section, ' ');
    const TextExcerpt name = text_quote(space ? space + 1 : entry->section);
    const bool is_maestro = section == &MAESTRO_SECTION;
    int index = 0;
    while (index < wiring->device_count && strcmp(wiring->devices[index].name, name.text) != 0)
        index++;
    if (index == DEVICES_MAX)
        return FAIL(error, ERROR_INPUT, "too many boards: the limit is %d with [gpio]",
                    DEVICES_MAX);
    RigDevice *device = &wiring->devices[index];
    if (index == wiring->device_count) {
        memcpy(device->name, name.text, sizeof device->name);
        device->is_gpio = section == &GPIO_SECTION;
        device->is_maestro = is_maestro;
        device->id = is_maestro ? 0 : UNSET; // GPIO keeps UNSET, which is no board's id
        device->line = entry->line;
        section_clear(section, device);
        wiring->device_count++;
    }
    if (device->is_maestro != is_maestro)
        return FAIL(error, ERROR_INPUT, "two devices are called %s", device->name);
    return entry_read(entry, section_of(device), device, error);
}

static bool is_id_taken(const Wiring *wiring, int id)
{
    for (int i = 0; i < wiring->device_count; i++)
        if (wiring->devices[i].id == id)
            return true;
    return false;
}

// Gives each Maestro the lowest id that no other device has.
static void number_maestros(Wiring *wiring)
{
    int id = 1;
    for (int i = 0; i < wiring->device_count; i++) {
        while (is_id_taken(wiring, id))
            id++;
        if (wiring->devices[i].is_maestro)
            wiring->devices[i].id = id;
    }
}

bool device_section_complete(Wiring *wiring, Error *error)
{
    for (int i = 0; i < wiring->device_count; i++) {
        RigDevice *device = &wiring->devices[i];
        section_fill_defaults(section_of(device), device);
        if (!device->is_gpio && !*device->where)
            return FAIL(error, ERROR_INPUT, "line %d: board %s needs a port", device->line,
                        device->name);
        for (const RigDevice *other = wiring->devices; other < device; other++)
            if (other->id == device->id && !device->is_maestro)
                return FAIL(error, ERROR_INPUT, "line %d: boards %s and %s have the same id",
                            device->line, other->name, device->name);
    }
    number_maestros(wiring);
    return true;
}

// Reads the sections of the devices that drive the motors.
#include "common/rig/parse/wiring/device_section.h"

#include "common/base/io/text.h"
#include "common/rig/keys/tables.h"
#include "common/rig/parse/entry.h"

#include <string.h>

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
    return entry_read(entry, &section, device, error);
}

bool device_section_complete(Wiring *wiring, Error *error)
{
    for (int i = 0; i < wiring->device_count; i++) {
        RigDevice *device = &wiring->devices[i];
        const Section section = section_of_device(device->kind);
        section_fill_defaults(&section, device);
        if (device->kind->has_port && !*device->where)
            return FAIL(error, ERROR_INPUT, "line %d: board %s needs a port", device->line,
                        device->name);
        for (const RigDevice *other = wiring->devices; other < device; other++)
            if (device->kind->has_id && other->id == device->id)
                return FAIL(error, ERROR_INPUT, "line %d: boards %s and %s have the same id",
                            device->line, other->name, device->name);
    }
    return true;
}

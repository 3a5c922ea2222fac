// Opens serial ports by a device's `port` key, and remembers which are open.
#include "motion/drivers/link/open_ports.h"

#include "motion/drivers/link/port_names.h"
#include "motion/drivers/link/serial_port.h"

#include <stdlib.h>
#include <string.h>

// Opens the port with this name, unless it has gone or is open already.
static bool take_port(OpenPorts *open, const char *name, Port *ports[PORTS_MAX], int *count,
                      Error *error)
{
    if (open->count == PORTS_MAX)
        return FAIL(error, ERROR_INPUT, "the rig names too many ports: the limit is %d", PORTS_MAX);
    char *path = open->paths[open->count];
    if (!realpath(name, path))
        return true;
    for (int other = 0; other < open->count; other++)
        if (strcmp(open->paths[other], path) == 0)
            return true;
    Port *port = serial_port_open(name, error);
    if (!port)
        return false;
    open->count++;
    ports[(*count)++] = port;
    return true;
}

bool open_ports_take(OpenPorts *open, const RigDevice *device, Port *ports[PORTS_MAX], int *count,
                     Error *error)
{
    glob_t names;
    bool ok = port_names_find("", device, &names, error);
    for (size_t i = 0; ok && i < names.gl_pathc; i++)
        ok = take_port(open, names.gl_pathv[i], ports, count, error);
    globfree(&names);
    if (!ok)
        return FAIL_IN(error, "%s%s", device->kind->takes_moves ? "" : "board ", device->name);
    return true;
}

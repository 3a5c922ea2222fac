// Lists USB serial devices from sysfs and udev's links, and decides which ones a rig file names.
#include "motion/drivers/link/port_names.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ATTRIBUTE_MAX = 128 };

// What udev makes a by-id name from.
typedef struct {
    char folder[PATH_MAX]; // of the USB device, which may have several ports
    char vendor[ATTRIBUTE_MAX], model[ATTRIBUTE_MAX], product[ATTRIBUTE_MAX], serial[ATTRIBUTE_MAX];
} UsbIdentity;

static void read_attribute(const char *folder, const char *name, char value[ATTRIBUTE_MAX])
{
    char path[PATH_MAX];
    Error ignored;
    char *text =
        file_join_path(path, folder, name, &ignored) ? file_read_text(path, 4096, &ignored) : NULL;
    snprintf(value, ATTRIBUTE_MAX, "%s", text ? text_trim(text) : "");
    free(text);
}

// `terminal` is a folder in /sys/class/tty, which lies somewhere below its USB device's.
static UsbIdentity identity_of(const char *terminal)
{
    UsbIdentity identity = {0};
    if (!realpath(terminal, identity.folder))
        return (UsbIdentity){0};
    for (char *end = NULL; !*identity.vendor && (end = strrchr(identity.folder, '/'));) {
        *end = '\0';
        read_attribute(identity.folder, "idVendor", identity.vendor);
    }
    read_attribute(identity.folder, "idProduct", identity.model);
    read_attribute(identity.folder, "product", identity.product);
    read_attribute(identity.folder, "serial", identity.serial);
    return identity;
}

// Returns whether these are two devices to which udev gives the same by-id name.
static bool are_look_alikes(const UsbIdentity *a, const UsbIdentity *b)
{
    return strcmp(a->folder, b->folder) != 0 && strcmp(a->vendor, b->vendor) == 0 &&
           strcmp(a->model, b->model) == 0 && strcmp(a->product, b->product) == 0 &&
           strcmp(a->serial, b->serial) == 0;
}

static glob_t find_below(const char *root, const char *pattern)
{
    char path[PATH_MAX];
    glob_t found = {0};
    snprintf(path, sizeof path, "%s%s", root, pattern);
    glob(path, GLOB_BRACE, NULL, &found);
    return found;
}

bool port_names_lead_to(const char *path, const UsbPort *port)
{
    char target[PATH_MAX];
    char node[PATH_MAX];
    if (!realpath(path, target))
        return false;
    if (!realpath(port->node, node))
        return false;
    return strcmp(target, node) == 0;
}

// Names the port after the first of the links that leads to it.
static void choose_name(const char *root, const char *links, UsbPort *port)
{
    glob_t found = find_below(root, links);
    const char *name = port->node;
    for (size_t i = found.gl_pathc; i-- > 0;)
        if (port_names_lead_to(found.gl_pathv[i], port))
            name = found.gl_pathv[i];
    memcpy(port->name, name, strlen(name) + 1);
    globfree(&found);
}

// This reads sysfs itself, because libserialport's own list opens some of the ports.
int port_names_list(const char *root, void (*found)(void *context, const UsbPort *port),
                    void *context)
{
    glob_t terminals = find_below(root, "/sys/class/tty/tty{ACM,USB}*");
    for (size_t i = 0; i < terminals.gl_pathc; i++) {
        const UsbIdentity identity = identity_of(terminals.gl_pathv[i]);
        UsbPort port = {0};
        for (size_t j = 0; j < terminals.gl_pathc; j++) {
            const UsbIdentity other = identity_of(terminals.gl_pathv[j]);
            port.shares_id |= are_look_alikes(&identity, &other);
        }
        snprintf(port.node, sizeof port.node, "%s/dev%s", root,
                 strrchr(terminals.gl_pathv[i], '/'));
        snprintf(port.product, sizeof port.product, "%s",
                 *identity.product ? identity.product : "a USB serial device");
        // Every CH340 has the same by-id name, for want of a serial number.
        const bool is_unique = *identity.serial && !port.shares_id;
        choose_name(root, is_unique ? "/dev/serial/by-{id,path}/*" : "/dev/serial/by-path/*",
                    &port);
        found(context, &port);
    }
    const int count = (int)terminals.gl_pathc;
    globfree(&terminals);
    return count;
}

static void append_choice(void *error, const UsbPort *port)
{
    error_append(error, "; port = %s (%s)", port->name, port->product);
}

// Ends the message with the names that the user can choose from.
static bool fail_with_choices(const char *root, Error *error)
{
    port_names_list(root, append_choice, error);
    return FAIL_SUGGESTING(
        error, "check the cable, and name the board's port in the rig file. To list the ports,",
        "devices");
}

typedef struct {
    const char *path;
    bool is_shared;
} SharedIdCheck;

static void note_if_shared(void *context, const UsbPort *port)
{
    SharedIdCheck *link = context;
    link->is_shared |= port->shares_id && port_names_lead_to(link->path, port);
}

// Returns whether `path` is a by-id name that several devices have. Such a link leads to whichever
// of them udev saw last.
static bool is_shared_id(const char *root, const char *path)
{
    SharedIdCheck link = {path, false};
    if (strstr(path, "/serial/by-id/"))
        port_names_list(root, note_if_shared, &link);
    return link.is_shared;
}

bool port_names_find(const char *root, const RigDevice *device, glob_t *paths, Error *error)
{
    *paths = (glob_t){0};
    if (glob(device->where, GLOB_BRACE, NULL, paths) != 0) {
        error_record(error, ERROR_FAILED, "there is no port %s", device->where);
        return fail_with_choices(root, error);
    }
    // A device without an id cannot be asked which one it is.
    if (!device->kind->has_id && paths->gl_pathc > 1)
        return FAIL(error, ERROR_INPUT, "%s matches %zu ports", device->where, paths->gl_pathc) ||
               FAIL_ADVISING(error, "name only its command port");
    // A single match may be a 3D printer too, while the robot is unplugged. Only a maker's mark
    // in its by-id name proves what it is.
    const char *mark = device->kind->port_mark;
    const bool is_proven = mark && strstr(paths->gl_pathv[0], mark);
    if (glob_pattern_p(device->where, true) && !is_proven) {
        error_record(error, ERROR_FAILED,
                     "%s is a pattern, so no port was opened: that could reset another device",
                     device->where);
        return fail_with_choices(root, error);
    }
    for (size_t i = 0; i < paths->gl_pathc; i++)
        if (is_shared_id(root, paths->gl_pathv[i])) {
            error_record(error, ERROR_FAILED,
                         "several devices have the name %s, so none was opened",
                         paths->gl_pathv[i]);
            return fail_with_choices(root, error);
        }
    return true;
}

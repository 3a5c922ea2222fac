// Lists serial ports, GPIO and PWM chips, cameras and framebuffers.
#include "controller/doctor/host/inventory.h"

#include "common/base/io/text.h"
#include "controller/doctor/host/sysfs.h"
#include "motion/drivers/gpio/lines.h"
#include "motion/drivers/link/port_names.h"
#include "motion/drivers/pwm/pwm_chip.h"
#include "vision/cameras/live/sensor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The listing of one kind.
typedef struct {
    const char *root;
    InventoryCallback *found;
    void *context;
    const char *kind;
    int count;
} Inventory;

static void add(Inventory *inventory, const char *key, const char *value, const char *detail)
{
    char setting[PATH_MAX] = "";
    if (key)
        text_append(setting, sizeof setting, "%s = %s", key, value);
    inventory->found(inventory->context, &(InventoryItem){inventory->kind, setting, detail});
    inventory->count++;
}

static void add_port(void *inventory, const UsbPort *port)
{
    char detail[256] = "";
    text_append(detail, sizeof detail, "%s, now %s", port->product, strrchr(port->node, '/') + 1);
    add(inventory, "port", port->name, detail);
}

static void list_ports(Inventory *inventory)
{
    port_names_list(inventory->root, add_port, inventory);
}

static void add_each(Inventory *inventory, const char *pattern,
                     void (*add_one)(Inventory *inventory, const char *path))
{
    char whole[PATH_MAX] = "";
    text_append(whole, sizeof whole, "%s%s", inventory->root, pattern);
    glob_t paths = {0};
    glob(whole, 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        add_one(inventory, paths.gl_pathv[i]);
    globfree(&paths);
}

static void add_gpio_chip(Inventory *inventory, const char *path)
{
    char label[64];
    if (lines_chip_label(path, label, sizeof label)) {
        add(inventory, "chip", label, path);
        return;
    }
    Error why;
    error_record(&why, ERROR_FAILED, "%s: %s%s", path, strerror(errno),
                 errno == EACCES ? "; run sudo adduser $USER gpio, and log in again" : "");
    add(inventory, NULL, NULL, why.message);
}

static void list_gpio_chips(Inventory *inventory)
{
    add_each(inventory, "/dev/gpiochip*", add_gpio_chip);
}

static void add_pwm_chip(Inventory *inventory, const char *folder)
{
    char link[PATH_MAX] = "";
    char device[PATH_MAX];
    text_append(link, sizeof link, "%s/device", folder);
    if (!realpath(link, device))
        return;
    if (pwm_chip_gpio_line(device) >= 0) {
        char pin[16] = "";
        text_append(pin, sizeof pin, "GPIO%d", pwm_chip_gpio_line(device));
        add(inventory, "servo_pin", pin, "pwm-gpio, for a servo or a dimmed light");
        return;
    }
    const TextExcerpt name = sysfs_read(device, "name");
    char detail[256] = "";
    text_append(detail, sizeof detail, "%s%s%s channels", name.text, *name.text ? ", " : "",
                sysfs_read(folder, "npwm").text);
    add(inventory, "pwm_chip", strrchr(device, '/') + 1, detail);
}

static void list_pwm_chips(Inventory *inventory)
{
    add_each(inventory, "/sys/class/pwm/pwmchip*", add_pwm_chip);
}

static void add_camera(void *inventory, const char *id, const char *model)
{
    add(inventory, "device", id, model);
}

static void list_cameras(Inventory *inventory)
{
    Error why;
    if (!sensor_list(add_camera, inventory, &why))
        add(inventory, NULL, NULL, why.message);
}

static void add_screen(Inventory *inventory, const char *folder)
{
    char node[PATH_MAX] = "";
    char detail[256] = "";
    text_append(node, sizeof node, "/dev%s", strrchr(folder, '/'));
    text_append(detail, sizeof detail, "%s, %s pixels", sysfs_read(folder, "name").text,
                sysfs_read(folder, "virtual_size").text);
    add(inventory, "device", node, detail);
}

static void list_screens(Inventory *inventory)
{
    add_each(inventory, "/sys/class/graphics/fb[0-9]*", add_screen);
}

void inventory_list(const char *root, InventoryCallback *found, void *context)
{
    static const struct {
        const char *kind;
        void (*list)(Inventory *inventory);
        const char *if_none;
    } kinds[] = {
        {"port", list_ports, "none; a board needs a USB cable that carries data"},
        {"gpio", list_gpio_chips, "none; this computer has no GPIO pins"},
        {"pwm", list_pwm_chips, "none; a PWM chip needs its dtoverlay in config.txt"},
        {"camera", list_cameras, "none; check its cable, and that you are in the group video"},
        {"screen", list_screens, "none; a small screen needs its dtoverlay in config.txt"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        Inventory inventory = {root, found, context, kinds[i].kind, 0};
        kinds[i].list(&inventory);
        if (!inventory.count)
            add(&inventory, NULL, NULL, kinds[i].if_none);
    }
}

// Tests which serial ports are listed and opened, on a model of sysfs and of udev's
// 60-serial.rules.
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "controller/doctor/port_checks.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/link/port_names.h"
#include "motion/drivers/link/serial_port.h"
#include "tests/support/support.h"

#include <unistd.h>

typedef struct {
    const char *terminal, *vendor, *product, *serial, *id;
} UsbGadget;

static const UsbGadget UNO = {"ttyACM0", "2341", "Uno", "7563", "usb-Arduino_Uno_7563-if00"};
static const UsbGadget MAESTRO = {"ttyACM1", "1ffb", "Maestro", "42",
                                  "usb-Pololu_Micro_Maestro_6-Servo_Controller_42-if00"};
static const UsbGadget OTHER_POLOLU = {"ttyACM2", "1ffb", "A-Star", "9",
                                       "usb-Pololu_A-Star_9-if00"};
static const UsbGadget CLONE = {"ttyUSB0", "1a86", "USB Serial", NULL,
                                "usb-1a86_USB_Serial-if00-port0"};
static const UsbGadget PRINTER = {"ttyUSB1", "1a86", "USB Serial", NULL,
                                  "usb-1a86_USB_Serial-if00-port0"};

static const char *root;
static int opened;

static int read_nothing(Port *port, uint8_t *bytes, size_t room, Error *said)
{
    memset(bytes, 0, room);
    error_record(said, ERROR_FAILED, "%s is silent", port->name);
    return -1;
}

static bool write_nothing(Port *port, const uint8_t *bytes, size_t count, Error *said)
{
    (void)port, (void)bytes, (void)count, (void)said;
    return true;
}

static void free_port(Port *port)
{
    free(port);
}

#pragma GCC diagnostic ignored "-Wshadow" // the header names the parameter `error`
// Replaces the program's own, to count the devices that would be reset.
Port *serial_port_open(const char *path, Error *error)
{
    Port *port = memory_new(1, sizeof *port, error);
    *port = (Port){.read = read_nothing, .write = write_nothing, .free = free_port};
    snprintf(port->name, sizeof port->name, "%s", strrchr(path, '/') + 1);
    opened++;
    return port;
}

// No sketch is opened here, but the real one would bring the real serial_port_open with it.
bool serial_port_adapt(Port *port, int baud, bool resets, Error *error)
{
    (void)baud, (void)resets;
    return FAIL(error, ERROR_FAILED, "%s is only a model", port->name);
}

static void put(const char *folder, const char *name, const char *text)
{
    assert_ok(file_make_folders(folder, &error));
    if (text)
        write_file(folder, name, text, strlen(text));
}

// Replaces a link of the same name, as udev does.
static void link_in(const char *below, const char *name, const char *target)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    assert_ok(file_join_path(folder, root, below, &error) && file_make_folders(folder, &error) &&
              file_join_path(path, folder, name, &error));
    unlink(path);
    assert_int_equal(symlink(target, path), 0);
}

static void plug_in(const UsbGadget *gadget, int socket)
{
    char path[PATH_MAX] = "";
    text_append(path, sizeof path, "%s/sys/devices/usb1/1-%d", root, socket);
    put(path, "idVendor", gadget->vendor);
    put(path, "idProduct", "0001");
    put(path, "product", gadget->product);
    put(path, "serial", gadget->serial);
    text_append(path, sizeof path, "/1-%d:1.0/tty/%s", socket, gadget->terminal);
    put(path, NULL, NULL);
    link_in("sys/class/tty", gadget->terminal, path);
    snprintf(path, sizeof path, "%s/dev", root);
    put(path, gadget->terminal, "");
    text_append(path, sizeof path, "/%s", gadget->terminal);
    link_in("dev/serial/by-id", gadget->id, path);
    char name[64];
    snprintf(name, sizeof name, "platform-xhci-usb-0:%d:1.0", socket);
    link_in("dev/serial/by-path", name, path);
}

static Rig rig_on(const char *example, const char *port)
{
    Rig rig = rig_named(example);
    snprintf(rig.wiring.devices[0].where, WIRING_TEXT_MAX, "%s/dev/%s", root, port);
    return rig;
}

static int count_opened(const char *example, const char *port)
{
    const Rig rig = rig_on(example, port);
    Clock clock;
    clock_init(&clock, true);
    opened = 0;
    assert_null(hardware_open(&rig, &clock, NULL, &error));
    return opened;
}

TEST(only_ports_that_the_rig_file_names_are_opened)
{
    root = scratch_folder();
    plug_in(&PRINTER, 1);
    assert_int_equal(count_opened("rigs/uno.ini", "serial/by-id/*"), 0);
    plug_in(&UNO, 2);
    const char *const patterns[] = {"serial/by-id/*", "tty*", "ttyUSB?", "ttyUSB[0-9]",
                                    "{ttyACM0,ttyUSB*}"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        assert_int_equal(count_opened("rigs/uno.ini", patterns[i]), 0);
        assert_non_null(strstr(error.message, "no port was opened"));
    }
    assert_int_equal(count_opened("rigs/uno.ini", "serial/by-id/usb-Arduino_Uno_7563-if00"), 1);
    assert_int_equal(count_opened("rigs/uno.ini", "{ttyACM0,ttyUSB1,ttyUSB7}"), 2);
}

TEST(a_pattern_may_find_the_only_maestro_and_nothing_else)
{
    root = scratch_folder();
    plug_in(&OTHER_POLOLU, 1);
    assert_int_equal(count_opened("rigs/maestro.ini", "serial/by-id/usb-Pololu*-if00"), 0);
    plug_in(&MAESTRO, 2);
    assert_int_equal(count_opened("rigs/maestro.ini", "serial/by-id/usb-Pololu*-if00"), 0);
    assert_int_equal(count_opened("rigs/maestro.ini", "serial/by-id/*Maestro*-if00"), 1);
    assert_int_equal(count_opened("rigs/uno.ini", "serial/by-id/*Maestro*-if00"), 0);
}

TEST(each_example_names_one_port)
{
    glob_t examples;
    assert_int_equal(glob("rigs/*.ini", 0, NULL, &examples), 0);
    for (size_t i = 0; i < examples.gl_pathc; i++) {
        const Rig rig = rig_named(examples.gl_pathv[i]);
        for (int device = 0; device < rig.wiring.device_count; device++)
            assert_null(strpbrk(rig.wiring.devices[device].where, "*?[{"));
    }
    globfree(&examples);
}

static void note_finding(void *notes, const Finding *finding)
{
    const char letter = "oswf"[finding->status];
    text_append(notes, 4096, "%c %s | %s\n", letter, finding->detail, finding->remedy);
}

// What the doctor says about a board on that port, or with NULL its list. Valid until the next
// call.
static const char *doctor_on(const char *port)
{
    static char notes[4096];
    const Doctor doctor = {note_finding, notes};
    *notes = '\0';
    if (port) {
        const Rig rig = rig_on("rigs/uno.ini", port);
        const bool usable = doctor_check_port(&doctor, root, rig.wiring.devices);
        assert_int_equal(usable, *notes != 'f');
    } else {
        doctor_list_ports(&doctor, root);
    }
    return notes;
}

TEST(the_doctor_lists_a_name_for_each_device_that_no_other_can_get)
{
    root = scratch_folder();
    opened = 0;
    assert_int_equal(*doctor_on(NULL), 's');
    plug_in(&UNO, 1);
    plug_in(&CLONE, 2);
    assert_non_null(strstr(doctor_on(NULL), "by-id/usb-Arduino_Uno_7563-if00 (Uno, now ttyACM0)"));
    assert_non_null(strstr(doctor_on(NULL), "usb-0:2:1.0 (USB Serial, now ttyUSB0)"));
    assert_int_equal(*doctor_on("serial/by-id/usb-Arduino_Uno_7563-if00"), 'o');
    assert_int_equal(*doctor_on("serial/by-path/platform-xhci-usb-0:1:1.0"), 'o');
    assert_int_equal(*doctor_on("ttyACM0"), 'w');
    assert_int_equal(*doctor_on("serial/by-id/usb-1a86_USB_Serial-if00-port0"), 'w');
    assert_non_null(strstr(doctor_on("ttyUSB0"), "by-path/platform-xhci-usb-0:2:1.0\n"));
    assert_non_null(strstr(doctor_on("serial/by-id/*"), "usb-Arduino_Uno_7563-if00 (Uno)"));
    assert_int_equal(opened, 0);
}

TEST(a_by_id_name_that_two_devices_share_is_refused)
{
    // Many clones have no serial number, and some all have the same.
    for (int has_serial = 0; has_serial < 2; has_serial++) {
        UsbGadget pair[] = {CLONE, PRINTER};
        root = scratch_folder();
        for (int i = 0; i < 2; i++) {
            pair[i].serial = has_serial ? "0001" : NULL;
            plug_in(&pair[i], 1 + i);
        }
        const char *said = doctor_on("serial/by-id/usb-1a86_USB_Serial-if00-port0");
        assert_true(*said == 'f' && strstr(said, "several devices have the name"));
        assert_true(strstr(said, "usb-0:1:1.0 (") && strstr(said, "usb-0:2:1.0 ("));
        assert_int_equal(*doctor_on("serial/by-path/platform-xhci-usb-0:1:1.0"), 'o');
    }
}

RUN_TESTS(CASE(only_ports_that_the_rig_file_names_are_opened),
          CASE(a_pattern_may_find_the_only_maestro_and_nothing_else),
          CASE(each_example_names_one_port),
          CASE(the_doctor_lists_a_name_for_each_device_that_no_other_can_get),
          CASE(a_by_id_name_that_two_devices_share_is_refused))

// The GPIO device: it joins the lines, the PWM channels and the stepping thread. Servos are set
// from the reader's thread, since a PWM chip on I2C takes up to 2 ms to answer.
#include "motion/drivers/gpio/gpio_port.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "motion/drivers/board/connect.h"
#include "motion/drivers/gpio/lines.h"
#include "motion/drivers/gpio/stepping.h"
#include "motion/drivers/pwm/pwm.h"

typedef struct {
    Port port;
    Lines *lines;
    Stepping *stepping;
    PwmServos servos;
    int64_t refreshed_ns;
    Error light_failure; // which the next read reports
} GpioPort;

static bool write_pins(void *lines, PinSet levels)
{
    return lines_write(lines, levels);
}

static bool read_pins(void *lines, PinSet *levels)
{
    return lines_read(lines, levels);
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *error)
{
    GpioPort *self = (GpioPort *)port;
    if (self->light_failure.kind != ERROR_NONE) {
        *error = self->light_failure;
        return -1;
    }
    const int count = stepping_receive(self->stepping, bytes, room, error);
    // The servos are refreshed at intervals, and also before any status is passed on, so that a
    // motion's end is never known before its last pulse is set.
    if (count == 0 && clock_real_ns() - self->refreshed_ns < PWM_REFRESH_MS * NS_PER_MS)
        return count;
    self->refreshed_ns = clock_real_ns();
    int pulses_us[BOARD_CHANNELS];
    stepping_take_servo_pulses(self->stepping, pulses_us);
    if (!pwm_refresh(&self->servos, pulses_us, error))
        return -1;
    stepping_note_servos_set(self->stepping);
    return count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *error)
{
    (void)error;
    stepping_send(((GpioPort *)port)->stepping, bytes, count);
    return true;
}

static void switch_light(Port *port, bool is_on)
{
    GpioPort *self = (GpioPort *)port;
    pwm_switch_light(&self->servos, is_on, &self->light_failure);
}

static void free_port(Port *port)
{
    GpioPort *self = (GpioPort *)port;
    stepping_free(self->stepping, NULL);
    lines_free(self->lines);
    free(self);
}

static bool is_alive(Port *port)
{
    return stepping_is_alive(((GpioPort *)port)->stepping);
}

// Makes every output inactive and the light dark, and leaves the servos alone. Fails if the lines
// are in use.
static bool make_safe(const Wiring *wiring, int device, Error *error)
{
    const DeviceSetup setup = requests_device_setup(wiring, device);
    char chip[PATH_MAX];
    if (!lines_find_chip(wiring->devices[device].where, chip, error))
        return false;
    Lines *lines = lines_open(chip, &setup, error);
    if (!lines)
        return FAIL_IN(error, "%s", chip);
    lines_free(lines); // opening them has made the outputs inactive
    return pwm_darken("/sys", wiring, error);
}

static bool start(GpioPort *self, const Wiring *wiring, int device, Error *error)
{
    const DeviceSetup setup = requests_device_setup(wiring, device);
    char chip[PATH_MAX];
    if (!lines_find_chip(wiring->devices[device].where, chip, error))
        return false;
    if (!pwm_open(&self->servos, "/sys", wiring, error))
        return false;
    self->lines = lines_open(chip, &setup, error);
    if (!self->lines)
        return FAIL_IN(error, "%s", chip);
    const SteppingPins pins = {write_pins, read_pins, self->lines,
                               wiring_most_pwm_delay_ms(wiring)};
    self->stepping = stepping_start(&pins, setup.config.inverted, error);
    return self->stepping != NULL;
}

// Takes the device's lines and PWM channels, and starts the stepping thread. Returns a Port that
// answers as a board with id 0, or NULL.
static Port *open_port(const Wiring *wiring, int device, Error *error)
{
    GpioPort *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->port = (Port){.read = read_bytes,
                        .write = write_bytes,
                        .free = free_port,
                        .is_alive = is_alive,
                        .switch_light = switch_light,
                        .name = "GPIO"};
    if (start(self, wiring, device, error))
        return &self->port;
    free_port(&self->port);
    return NULL;
}

// A rig has at most one GPIO device.
static bool open_gpio(const DeviceRequest *request, Device *devices[DEVICES_MAX], Error *error)
{
    Port *port = open_port(request->wiring, __builtin_ctz(request->devices), error);
    if (!port)
        return false;
    return board_devices_connect(request, &port, 1, devices, error);
}

const DeviceDriver GPIO_DRIVER = {.open = open_gpio, .make_safe = make_safe};

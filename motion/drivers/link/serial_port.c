// A serial port, through libserialport.
#include "motion/drivers/link/serial_port.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "motion/firmware/protocol.h"

#include <errno.h>
#include <libserialport.h>
#include <limits.h>
#include <linux/serial.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>

typedef struct {
    Port port;
    struct sp_port *serial;
    bool is_open;
} SerialPort;

static bool succeeded(const SerialPort *self, enum sp_return result, Error *error)
{
    if (result >= SP_OK)
        return true;
    return FAIL(error, ERROR_FAILED, "%s: %s", self->port.name,
                result == SP_ERR_FAIL ? strerror(sp_last_error_code()) : "not a serial port");
}

// Says what to do about a port that cannot be opened. `cause` is an errno.
static void advise(int cause, Error *error)
{
    if (cause == EACCES || cause == EPERM)
        error_advise(error, "run sudo adduser $USER dialout, and log in again");
    else if (cause == EBUSY || cause == EAGAIN)
        error_advise(
            error,
            "close the program that has it, such as a serial monitor or the fourfold service");
    else
        error_suggest(error, "check the cable. To list the ports,", "devices");
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *error)
{
    SerialPort *self = (SerialPort *)port;
    const enum sp_return count = sp_nonblocking_read(self->serial, bytes, room);
    return succeeded(self, count, error) ? count : -1;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *error)
{
    SerialPort *self = (SerialPort *)port;
    const enum sp_return result = sp_nonblocking_write(self->serial, bytes, count);
    const bool is_full = result == SP_ERR_FAIL && sp_last_error_code() == EAGAIN;
    if (is_full) // the link will send it again
        return true;
    return succeeded(self, result, error);
}

static void free_port(Port *port)
{
    SerialPort *self = (SerialPort *)port;
    if (self->is_open)
        sp_close(self->serial);
    if (self->serial)
        sp_free_port(self->serial);
    free(self);
}

// An FTDI chip holds a short reply back for 16 ms, or with this flag for 1 ms. Setting it needs no
// privilege. Other drivers ignore or refuse it, and the link works either way.
static void ask_for_low_latency(const SerialPort *self)
{
    int file = -1;
    struct serial_struct settings = {0};
    if (sp_get_port_handle(self->serial, &file) != SP_OK)
        return;
    if (ioctl(file, TIOCGSERIAL, &settings) != 0)
        return;
    settings.flags |= (int)ASYNC_LOW_LATENCY;
    ioctl(file, TIOCSSERIAL, &settings);
}

// `fourfold flash` takes the same lock.
static bool lock(const SerialPort *self, Error *error)
{
    int file = -1;
    if (!succeeded(self, sp_get_port_handle(self->serial, &file), error))
        return false;
    if (flock(file, LOCK_EX | LOCK_NB) != 0)
        return FAIL(error, ERROR_FAILED, "%s is in use", self->port.name) ||
               FAIL_ADVISING(error, "close the other program that has it");
    return true;
}

static bool open_path(SerialPort *self, const char *path, Error *error)
{
    char real[PATH_MAX]; // libserialport 0.1.1 does not follow links
    if (!realpath(path, real))
        return succeeded(self, SP_ERR_FAIL, error);
    if (!succeeded(self, sp_get_port_by_name(real, &self->serial), error))
        return false;
    self->is_open = succeeded(self, sp_open(self->serial, SP_MODE_READ_WRITE), error);
    return self->is_open;
}

static bool configure(SerialPort *self, Error *error)
{
    if (!succeeded(self, sp_set_baudrate(self->serial, BOARD_BAUD), error))
        return false;
    if (!succeeded(self, sp_set_bits(self->serial, 8), error))
        return false;
    if (!succeeded(self, sp_set_parity(self->serial, SP_PARITY_NONE), error))
        return false;
    if (!succeeded(self, sp_set_stopbits(self->serial, 1), error))
        return false;
    return succeeded(self, sp_set_flowcontrol(self->serial, SP_FLOWCONTROL_NONE), error);
}

Port *serial_port_open(const char *path, Error *error)
{
    SerialPort *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->port = (Port){.read = read_bytes,
                        .write = write_bytes,
                        .free = free_port,
                        .byte_ns = 10 * NS_PER_SECOND / BOARD_BAUD};
    snprintf(self->port.name, sizeof self->port.name, "%s", path);
    if (!open_path(self, path, error)) {
        advise(errno, error);
        goto fail;
    }
    if (!lock(self, error))
        goto fail;
    if (!configure(self, error))
        goto fail;
    ask_for_low_latency(self);
    return &self->port;
fail:
    free_port(&self->port);
    return NULL;
}

bool serial_port_adapt(Port *port, int baud, bool resets, Error *error)
{
    const SerialPort *self = (SerialPort *)port;
    if (sp_set_baudrate(self->serial, baud) != SP_OK)
        return FAIL(error, ERROR_FAILED, "%s cannot run at %d baud", port->name, baud);
    port->byte_ns = 10 * NS_PER_SECOND / baud;
    if (resets)
        return true;
    int file = -1;
    struct termios settings; // libserialport has no call for this flag
    if (!succeeded(self, sp_get_port_handle(self->serial, &file), error))
        return false;
    if (tcgetattr(file, &settings) != 0)
        return succeeded(self, SP_ERR_FAIL, error);
    settings.c_cflag &= ~(tcflag_t)HUPCL;
    return tcsetattr(file, TCSANOW, &settings) == 0 || succeeded(self, SP_ERR_FAIL, error);
}

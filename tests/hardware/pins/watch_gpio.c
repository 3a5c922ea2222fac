// Connects the twin to the guest's simulated GPIO chip and PCA9685, until SIGTERM. It follows the
// kernel's own trace of GPIO and PWM writes, sets gpio-sim's inputs, and checks each servo pulse
// against the PCA9685's registers.
// usage: watch_gpio RIG SCRAMBLE FIRST_GPIO SIM_FOLDER
#include "common/base/workers.h"
#include "tests/hardware/pins/twin_stand.h"

#include <fcntl.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PCA9685_ADDRESS = 0x40, PCA9685_OFF = 8, PCA9685_PRESCALE = 0xfe, READ_BACK_AFTER = 50 };

static TwinStand stand;

static int read_register(int bus, int number)
{
    union i2c_smbus_data data = {0};
    ioctl(bus, I2C_SMBUS,
          &(struct i2c_smbus_ioctl_data){I2C_SMBUS_READ, (uint8_t)number, I2C_SMBUS_BYTE_DATA,
                                         &data});
    return data.byte;
}

// How many servos that have been set show another pulse in the chip than the robot has.
static int count_wrong_servos(int bus, unsigned set)
{
    const double count_us = (read_register(bus, PCA9685_PRESCALE) + 1) / 25.0;
    int wrong = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int first = PCA9685_OFF + 4 * stand.rig.wiring.motors[joint].pwm_channel;
        wrong += set >> joint & 1 &&
                 fabs((read_register(bus, first) + 256 * read_register(bus, first + 1)) * count_us -
                      stand.robot.position[joint]) > 12;
    }
    return wrong;
}

static long number_after(const char *line, const char *mark)
{
    const char *at = line ? strstr(line, mark) : NULL;
    return at ? strtol(at + strlen(mark), NULL, 10) : -1;
}

// The stepping thread shares a processor with this one, which outranks it. So a sensor has always
// answered one step before the next is made, however the emulated processors are held up.
static void keep_on_first_processor(pid_t thread)
{
    cpu_set_t first;
    CPU_ZERO(&first);
    CPU_SET(0, &first);
    if ((sched_getscheduler(thread) & ~SCHED_RESET_ON_FORK) == SCHED_FIFO)
        sched_setaffinity(thread, sizeof first, &first);
}

// Returns the servo that it set, as a bit.
static unsigned take_event(const char *line, long first_gpio)
{
    const long gpio = number_after(line, "gpio_value: ") - first_gpio;
    if (gpio >= 0 && gpio < 64) {
        keep_on_first_processor((pid_t)number_after(line, "-")); // the line starts NAME-THREAD
        pin_robot_set_pin(&stand.robot, 0, (int)gpio, number_after(line, " set ") == 1);
    }
    const long channel = number_after(strstr(line, "pwm_apply: pwmchip"), ".");
    const long duty_ns = number_after(line, "duty_cycle=");
    for (int joint = 0; joint < JOINT_COUNT && duty_ns > 0; joint++)
        if (*stand.rig.wiring.motors[joint].pwm_chip &&
            stand.rig.wiring.motors[joint].pwm_channel == channel) {
            pin_robot_set_servo(&stand.robot, joint, (double)duty_ns / 1000);
            return 1U << joint;
        }
    return 0;
}

// Applies the trace's new events to the robot. Returns false if there were none.
static bool take_events(int trace, long first_gpio, unsigned *servos)
{
    static char text[65536];
    const ssize_t got = read(trace, text, sizeof text - 1); // it gives whole lines
    text[got > 0 ? got : 0] = '\0';
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n"));)
        *servos |= take_event(line, first_gpio);
    return got > 0;
}

static void sense(const char *folder)
{
    static int shown[64];
    stand.robot.emergency_stop_is_open = twin_stand_emergency_stop_is_open();
    for (int gpio = 0; gpio < 28; gpio++) {
        const int level = pin_robot_input(&stand.robot, 0, gpio) ? 1 : -1;
        // Taking a line with a pull-up overrides the simulated level, so a low one is set again.
        if (level == -1 || (shown[gpio] == -1 && level == 1)) {
            char path[512];
            snprintf(path, sizeof path, "%s/sim_gpio%d/pull", folder, gpio);
            const int file = open(path, O_WRONLY);
            dprintf(file, level > 0 ? "pull-up" : "pull-down");
            close(file);
        }
        shown[gpio] = level;
    }
}

int main(int count, char **words)
{
    const int trace = open("/sys/kernel/tracing/trace_pipe", O_RDONLY | O_NONBLOCK);
    const int bus = open("/dev/i2c-0", O_RDWR);
    if (count != 5 || trace < 0 || bus < 0 || ioctl(bus, I2C_SLAVE_FORCE, PCA9685_ADDRESS) != 0)
        return 2;
    twin_stand_open(&stand, words[1], words[2]);
    if (!workers_make_realtime(REALTIME_PRIORITY_MOST + 1))
        return 2;
    keep_on_first_processor(0);
    const long first_gpio = strtol(words[3], NULL, 10);
    unsigned servos = 0;
    int quiet = 0;
    int right = 0;
    int wrong = 0;
    puts("watching");
    fflush(stdout);
    for (bool busy = false; twin_stand_is_running() || busy;) {
        poll(&(struct pollfd){trace, POLLIN, 0}, 1, 4);
        busy = take_events(trace, first_gpio, &servos);
        quiet = busy ? 0 : quiet + 1;
        if (quiet == READ_BACK_AFTER && servos) {
            const bool same = count_wrong_servos(bus, servos) == 0;
            usleep(same ? 0 : 20000);
            right += same;
            wrong += !same && !take_events(trace, first_gpio, &servos); // else it has just moved on
        }
        sense(words[4]);
    }
    printf("{\"read_back_right\": %d, \"read_back_wrong\": %d, \"prescale\": %d}\n", right, wrong,
           read_register(bus, PCA9685_PRESCALE));
    twin_stand_close(&stand);
    return 0;
}

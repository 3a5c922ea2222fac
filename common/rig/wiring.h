// Which motors a rig has, and where they are connected. docs/reference/rig-file.md has the keys.
#pragma once

#include "common/base/error.h"
#include "common/rig/devices/device_kinds.h"
#include "common/rig/kinematics.h"
#include "common/rig/sketch/protocol.h"

enum {
    WIRING_TEXT_MAX = 192,
    NO_DEVICE = -1,
    // How far apart two devices may start or stop, and how often a servo is told where to be.
    DEVICE_SKEW_MS = 10,
    STOP_RELAY_MS = 10,
    SERVO_PERIOD_MS = 20, // unless its device has a servo_hz
    // The time between the refreshes of servos on GPIO, and the most that each one's write takes,
    // on I2C at 100 kHz.
    PWM_REFRESH_MS = 10,
    PWM_WRITE_MS = 2,
    PWM_WRITES = 4, // that a refresh has time for, however few servos move
    MOTOR_SPEED_MAX = 15000,
    MOTOR_TRAVEL_MAX = 51200,
    MOTOR_ACCELERATION_MAX = 100000000,
    SERVO_PULSE_US_LEAST = 400,
    SERVO_PULSE_US_MOST = 2600,
    ANALOGUE_LEVEL_MOST = 1023,
};

// The resistor that holds an input's level while nothing drives it.
typedef enum { PULL_UNSAID, PULL_UP, PULL_DOWN, PULL_NONE } Pull;

typedef struct {
    int line; // in the rig file; 0 if there is no such pin
    int number; // a GPIO line; a board's pin as the Arduino software numbers it; a Maestro's
                // channel
    bool inverted; // active when low
    char style; // as written: D or A, G for GPIO, or 0 for a bare number
    Pull pull; // as written; see pin_pull
    int threshold; // the least level at which an analogue input is high; 0 for any other pin
} Pin;

typedef enum { PIN_STEP, PIN_DIR, PIN_ENABLE, PIN_SERVO, PIN_HOME, PIN_FAULT, MOTOR_PINS } MotorPin;
// The outputs that no motor has. Most tell bystanders what the robot is doing.
typedef enum {
    SIGNAL_ARMED,
    SIGNAL_SOLVED,
    SIGNAL_FAULT,
    SIGNAL_BUZZER,
    SIGNAL_TIMER,
    SIGNAL_LIGHT, // the scan light
    SIGNAL_COUNT
} Signal;
typedef enum {
    PIN_STOP,
    PIN_START,
    PIN_FIRST_SIGNAL,
    DEVICE_PINS = PIN_FIRST_SIGNAL + SIGNAL_COUNT
} DevicePin;

// A scan light on one of the kernel's PWM channels.
typedef struct {
    char pwm_chip[WIRING_TEXT_MAX]; // empty if there is no such light
    int pwm_channel;
    int percent; // of full brightness
} RigLight;

// A device that drives motors, such as the computer's GPIO or a board.
typedef struct {
    char name[48]; // gpio, or the board's
    const DeviceKind *kind;
    char where[WIRING_TEXT_MAX]; // the GPIO chip's label, or a pattern of serial ports
    int id; // that the board was flashed with; 0 for a kind that has no id
    int model, shield; // of a board; boards.h has the functions that read them
    int servo_hz; // 0 for a kind that has no such key
    int idle_ms;
    Pin pins[DEVICE_PINS];
    RigLight light; // the kernel then drives any light pin
    int line; // of its first key in the rig file
} RigDevice;

// One joint's motor. Positions are in steps, or for a servo in microseconds of pulse. A servo
// wrist's positions count from its pulse at 0 degrees, which is its home offset, and fall if its
// direction is inverted.
typedef struct {
    int device; // NO_DEVICE for a joint that the rig lacks
    int channel; // its number among the motors of its device
    bool is_servo;
    bool is_shared; // by two joints; see shared_servo.h
    Pin pins[MOTOR_PINS];
    char pwm_chip[WIRING_TEXT_MAX]; // for a servo on GPIO; the kernel then drives any servo pin
    int pwm_channel;
    int steps_per_turn;
    int layers; // of a slide
    int depth[DEPTH_COUNT]; // a slide's position at each depth; past `layers`, the last repeats
    int speed, acceleration, homing_speed;
    int home_offset;
    int backlash; // of a wrist: the slack between its motor and its fingers
    int overshoot; // of a wrist: how far a layer lags behind its fingers
    int line; // of its first key in the rig file
} RigMotor;

typedef struct {
    int device_count; // 0 for a rig without motors
    RigDevice devices[DEVICES_MAX];
    RigMotor motors[JOINT_COUNT]; // by joint; ideal ones if there is no device
    SketchProtocol sketch; // of a robot that keeps its own
} Wiring;

// Returns the path of the Unix socket that is the device's port, or NULL if it has no such port.
// The path stays the device's.
const char *wiring_socket_path(const RigDevice *device);

// Fails unless a motor's values fit together, and fit its arm.
bool wiring_check_motor(const RigMotor *motor, const RigArm *arm, Error *error);

// Returns an input's pull. Unless the rig file says otherwise, a digital input has a pull-up.
static inline Pull pin_pull(Pin pin)
{
    if (pin.pull != PULL_UNSAID)
        return pin.pull;
    return pin.threshold ? PULL_NONE : PULL_UP;
}
// Returns the time from one pulse of a servo on this device to its next.
static inline int device_servo_frame_us(const RigDevice *device)
{
    return device->servo_hz > 0 ? 1000000 / device->servo_hz : 1000 * SERVO_PERIOD_MS;
}
// Returns the longest that a servo on this device takes to learn its place, in milliseconds.
int device_servo_delay_ms(const RigDevice *device);
// Returns how much later a servo on GPIO can learn its place than one on a board, or 0 if there is
// no such servo. With `only_wrists`, that is 0 unless one of them is a wrist.
int wiring_pwm_delay_ms(const Wiring *wiring, const Kinematics *kinematics, bool only_wrists);
// Returns that delay for when all of the servos on PWM chips move at once.
int wiring_most_pwm_delay_ms(const Wiring *wiring);
// Returns whether the rig's motors are on more than one device.
bool wiring_has_several_devices(const Wiring *wiring, const Kinematics *kinematics);
// Returns the most acceleration for a joint's move between these steps. That is its motor's, but
// for a stepper slide that draws back to the depth that holds the cube, on a rig with several
// devices. If its device fails, that slide coasts, and friction alone must stop it in time.
double wiring_acceleration(const Wiring *wiring, const Kinematics *kinematics, int joint,
                           int from_steps, int to_steps);
// Gives the name of the kernel's `pwm-gpio` chip on a GPIO pin, as a pwm_chip. That is GPIO17 for
// line 17.
void wiring_name_pwm_of_pin(Pin pin, char chip[WIRING_TEXT_MAX]);
// Returns the GPIO line that a pwm_chip names in that way, or -1 if it names a chip otherwise.
int wiring_pin_of_pwm(const char *chip);
// Returns the devices that have a scan light, as bits.
unsigned wiring_devices_with_light(const Wiring *wiring);
// Returns the steps that a wrist goes past its target, to take up its slack.
static inline int wiring_take_up_steps(const RigMotor *motor)
{
    return motor->backlash / 2 + motor->overshoot;
}
// Returns the least travel of a slide between two neighbouring depths, with its sign.
static inline int wiring_least_layer(const RigMotor *motor)
{
    int least = motor->depth[1] - motor->depth[0];
    for (int depth = 2; depth <= motor->layers; depth++) {
        const int layer = motor->depth[depth] - motor->depth[depth - 1];
        least = (layer < least) == (least > 0) ? layer : least;
    }
    return least;
}
// Returns a slide's depth in layers at that position. It interpolates between the motor's depths,
// and extrapolates beyond them.
static inline double wiring_depth_at(const RigMotor *motor, int steps)
{
    int depth = 0;
    while (depth < motor->layers - 1 &&
           (steps > motor->depth[depth + 1]) == (motor->depth[1] > motor->depth[0]))
        depth++;
    return depth +
           (double)(steps - motor->depth[depth]) / (motor->depth[depth + 1] - motor->depth[depth]);
}
// Returns the position that the device is sent for a motor's position in steps.
static inline int wiring_to_device(const RigMotor *motor, int steps)
{
    return motor->is_servo && !motor->layers
               ? motor->home_offset + (motor->pins[PIN_DIR].inverted ? -steps : steps)
               : steps;
}
// Returns a motor's position in steps for a position that its device reports.
static inline int wiring_from_device(const RigMotor *motor, int position)
{
    const int steps = position - wiring_to_device(motor, 0);
    return wiring_to_device(motor, 1) > wiring_to_device(motor, 0) ? steps : -steps;
}

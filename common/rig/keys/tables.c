// Every key of a rig file, with its name, field, type, bounds and default. The rig file's reader
// and the calibration file's both work from these tables.
//
// To add a key:
// 1. Add a field to the struct that it belongs to, such as Kinematics, RigMotor or RigCamera.
// 2. Add a row to its section's table below.
// 3. Add a row to that section's table in docs/reference/rig-file.md. A test checks this.
// To let a calibration change a motor's or a camera's key, or a tolerance, give its row the next
// free `.calibration.place`. The key is then saved, checked and applied with the others.
//
// Messages list a section's keys in the order of the rows.
#include "common/rig/keys/tables.h"

#include "common/rig/devices/boards.h"
#include "common/rig/keys/drafts.h"
#include "common/rig/kinds/table.h"

_Static_assert(SIZE_LARGEST == 4, "a larger cube needs rows for its depths and its layers");

// A row's field, in each kind of draft.
#define FIELD(type, field) .offset = offsetof(type, field), .size = sizeof((type *)0)->field
#define DRAFT(field) FIELD(RigDraft, field)
#define KINEMATICS(field) FIELD(RigDraft, rig.kinematics.field)
#define ARM(field) FIELD(ArmDraft, field)
#define CAMERA(field) FIELD(CameraDraft, field)
#define DEVICE(field) FIELD(RigDevice, field)
#define MOTOR(field) FIELD(MotorDraft, field)

// A row's type, bounds and default. A default of UNSET is worked out from other keys, in parse/.
#define NUMBER(low, high, usual)                                                                   \
    .type = KEY_NUMBER, .least = (low), .most = (high), .fallback = (usual)
#define HUNDREDTHS(low, high, usual)                                                               \
    .type = KEY_HUNDREDTHS, .least = (low), .most = (high), .fallback = (usual)
#define CHOICE(words, usual) .type = KEY_CHOICE, .choices = (words), .fallback = (usual)
#define NO_OR_YES(usual) CHOICE("no|yes", usual)
#define SIDES .type = KEY_ARMS, .fallback = UNSET
#define DURATION NUMBER(1, TIME_MS_MAX, UNSET)
#define WAIT NUMBER(0, TIME_MS_MAX, UNSET)
#define POSITION NUMBER(0, MOTOR_TRAVEL_MAX, UNSET), .only = IN_SLIDE

// Keeps the key's line number, for a fault that shows only once the whole file has been read.
#define LINE(field) .line_offset = offsetof(RigDraft, field)
// A key that stands in for motors.
#define IDEAL(field, low, high)                                                                    \
    DRAFT(ideal_motors.field), NUMBER(low, high, 0), LINE(ideal_motors.line)
// The place and the limits in a calibration of a slide's position at one depth.
#define CALIBRATED_DEPTH(depth)                                                                    \
    .calibration = {.place = 2 + (depth), .least_layers = (depth), .may_be_negative = true}

static const Key RIG_KEYS[] = {
    {"name", DRAFT(name), .type = KEY_RIG_NAME},
    {"puzzle", DRAFT(file_size), .type = KEY_PUZZLE, .fallback = UNSET},
    {"version", DRAFT(version), NUMBER(1, INT32_MAX, RIG_VERSION)},
    {"start_depth", DRAFT(arms.start_depth), NUMBER(1, DEPTH_COUNT - 1, UNSET)},
    {"mechanism", DRAFT(arms.mechanism), CHOICE(MECHANISM_WORDS, 0)},
    {"arms", DRAFT(arms.arms), SIDES, LINE(arms.line)},
    {"holders", DRAFT(arms.holders), SIDES, LINE(arms.line)},
    {"flipper", DRAFT(arms.flipper), SIDES, LINE(arms.line)},
    {"hold_depth", KINEMATICS(hold_depth), NUMBER(1, DEPTH_COUNT - 1, 1)},
    {"holds_alone", DRAFT(arms.holds_alone), NO_OR_YES(false), LINE(arms.line)},
    {"flipper_on_cover", DRAFT(arms.flipper_on_cover), NO_OR_YES(false), LINE(arms.line)},
    {0},
};

static const Key SLIDE_TIME_KEYS[] = {
    {"layer_ms", DRAFT(layer_ms), DURATION},
    {"settle_ms", KINEMATICS(slide_settle_ms), WAIT, LINE(margin_lines.slide_settle)},
    {"handover_margin_ms", KINEMATICS(handover_margin_ms), WAIT, LINE(margin_lines.handover)},
    {"overlap", DRAFT(overlap), NO_OR_YES(true)},
    {"wiggle_degrees", KINEMATICS(wiggle_degrees), NUMBER(0, 10, 0)},
    {"wiggle_ms", KINEMATICS(wiggle_ms), NUMBER(2, TIME_MS_MAX, 0)},
    {"tolerance_percent", KINEMATICS(slide_tolerance_hundredths), HUNDREDTHS(0, 30, 0),
     .calibration.place = 1},
    {"depth_1_steps", IDEAL(stops[1], 1, MOTOR_TRAVEL_MAX)},
    {"depth_2_steps", IDEAL(stops[2], 1, MOTOR_TRAVEL_MAX)},
    {"depth_3_steps", IDEAL(stops[3], 1, MOTOR_TRAVEL_MAX)},
    {"acceleration", IDEAL(slide_acceleration, 1, MOTOR_ACCELERATION_MAX)},
    {"from_0_to_1_ms", KINEMATICS(slide_ms[0][1]), DURATION},
    {"from_0_to_2_ms", KINEMATICS(slide_ms[0][2]), DURATION},
    {"from_0_to_3_ms", KINEMATICS(slide_ms[0][3]), DURATION},
    {"from_1_to_0_ms", KINEMATICS(slide_ms[1][0]), DURATION},
    {"from_1_to_2_ms", KINEMATICS(slide_ms[1][2]), DURATION},
    {"from_1_to_3_ms", KINEMATICS(slide_ms[1][3]), DURATION},
    {"from_2_to_0_ms", KINEMATICS(slide_ms[2][0]), DURATION},
    {"from_2_to_1_ms", KINEMATICS(slide_ms[2][1]), DURATION},
    {"from_2_to_3_ms", KINEMATICS(slide_ms[2][3]), DURATION},
    {"from_3_to_0_ms", KINEMATICS(slide_ms[3][0]), DURATION},
    {"from_3_to_1_ms", KINEMATICS(slide_ms[3][1]), DURATION},
    {"from_3_to_2_ms", KINEMATICS(slide_ms[3][2]), DURATION},
    {0},
};

static const Key TURN_KEYS[] = {
    {"quarter_ms", DRAFT(turn_ms[1]), DURATION},
    {"half_ms", DRAFT(turn_ms[2]), DURATION},
    {"settle_ms", KINEMATICS(turn_settle_ms), WAIT, LINE(margin_lines.turn_settle)},
    {"tolerance_degrees", KINEMATICS(turn_tolerance_hundredths), HUNDREDTHS(0, 30, 0),
     .calibration.place = 1},
    {"reverse_tolerance_degrees", KINEMATICS(reverse_tolerance_hundredths),
     HUNDREDTHS(0, 30, 30 * 100), LINE(reverse_tolerance_line), .calibration.place = 2},
    {"quarter_steps", IDEAL(quarter_steps, 4, MOTOR_TRAVEL_MAX / 4)},
    {"acceleration", IDEAL(turn_acceleration, 1, MOTOR_ACCELERATION_MAX)},
    {"layers_1_quarter_ms", KINEMATICS(turn_ms[1][1]), DURATION},
    {"layers_1_half_ms", KINEMATICS(turn_ms[1][2]), DURATION},
    {"layers_2_quarter_ms", KINEMATICS(turn_ms[2][1]), DURATION},
    {"layers_2_half_ms", KINEMATICS(turn_ms[2][2]), DURATION},
    {"layers_3_quarter_ms", KINEMATICS(turn_ms[3][1]), DURATION},
    {"layers_3_half_ms", KINEMATICS(turn_ms[3][2]), DURATION},
    {"layers_4_quarter_ms", KINEMATICS(turn_ms[4][1]), DURATION},
    {"layers_4_half_ms", KINEMATICS(turn_ms[4][2]), DURATION},
    {0},
};

static const Key SQUARING_KEYS[] = {
    {"every_turns", KINEMATICS(square_every), NUMBER(1, 20, 0)},
    {"pause_ms", KINEMATICS(square_ms), NUMBER(0, TIME_MS_MAX, 0)},
    {0},
};

static const Key TWIN_KEYS[] = {
    {"slip_degrees", DRAFT(rig.twin.slip_hundredths), HUNDREDTHS(0, 45, 0)},
    {"jam_degrees", DRAFT(rig.twin.jam_hundredths), HUNDREDTHS(0, 45, 10 * 100)},
    {"corner_cut_degrees", DRAFT(rig.twin.corner_cut_hundredths), HUNDREDTHS(0, 44, UNSET)},
    {"reverse_cut_degrees", DRAFT(rig.twin.reverse_cut_hundredths), HUNDREDTHS(0, 44, UNSET)},
    {"clearance_percent", DRAFT(rig.twin.clearance_hundredths), HUNDREDTHS(0, 45, UNSET)},
    {"pictures", DRAFT(rig.twin.is_realistic), CHOICE("plain|realistic", 0)},
    {"cube_body", DRAFT(rig.twin.cube_body), CHOICE("stickerless|black|white", 0)},
    {"finger_colour", DRAFT(rig.twin.finger_colour),
     CHOICE("white|red|green|yellow|orange|blue|grey|black", UNSET)},
    {"camera_fault", DRAFT(rig.twin.camera_fault),
     CHOICE("none|dark|bright|blurred|mirrored|covered|moved", 0)},
    {0},
};

static const Key ATTEMPT_KEYS[] = {
    {"think_ms", DRAFT(rig.attempt.think_ms), NUMBER(0, TIME_MS_MAX, RIG_AUTOMATIC)},
    {"countdown_s", DRAFT(rig.attempt.countdown_s), NUMBER(0, COUNTDOWN_S_MAX, 0)},
    {"recoveries", DRAFT(rig.attempt.recoveries), NUMBER(0, 5, 2)},
    {"keep_learning", DRAFT(rig.attempt.keeps_learning), NO_OR_YES(1)},
    {0},
};

static const Key HISTORY_KEYS[] = {
    {"frames_mb", DRAFT(rig.attempt.frames_mb), NUMBER(0, 1000000, 500)},
    {0},
};

static const Key CONSOLE_KEYS[] = {
    {"listen", DRAFT(rig.console.listen), .type = KEY_ADDRESS},
    {"names", DRAFT(rig.console.names), .type = KEY_TEXT},
    {"token", DRAFT(rig.console.always_token), CHOICE("remote|always", 0)},
    {0},
};

static const Key DISPLAY_KEYS[] = {
    {"device", DRAFT(rig.display.device), .type = KEY_TEXT},
    {"rotation", DRAFT(rig.display.rotation), NUMBER(0, 3, 0)},
    {0},
};

static const Key ARM_KEYS[] = {
    {"layers", ARM(layers), NUMBER(1, DEPTH_COUNT - 1, UNSET)},
    {"start_depth", ARM(start_depth), NUMBER(0, DEPTH_COUNT - 1, UNSET)},
    {"layer_ms", ARM(layer_ms), DURATION},
    {"least_degrees", ARM(least_degrees), NUMBER(-WRIST_DEGREES_MAX, 0, UNSET)},
    {"most_degrees", ARM(most_degrees), NUMBER(0, WRIST_DEGREES_MAX, UNSET)},
    {"clash", ARM(clash), CHOICE("never|sideways|always", UNSET)},
    {0},
};

static const Key CAMERA_KEYS[] = {
    {"device", CAMERA(camera.device), .type = KEY_TEXT},
    {"format", CAMERA(camera.format), .type = KEY_PIXEL_FORMAT},
    {"face", CAMERA(faces), .type = KEY_FACES},
    {"finger_r", CAMERA(fingers[ARM_R]), .type = KEY_FINGER},
    {"finger_l", CAMERA(fingers[ARM_L]), .type = KEY_FINGER},
    {"finger_f", CAMERA(fingers[ARM_F]), .type = KEY_FINGER},
    {"finger_b", CAMERA(fingers[ARM_B]), .type = KEY_FINGER},
    {"finger_u", CAMERA(fingers[ARM_U]), .type = KEY_FINGER},
    {"finger_d", CAMERA(fingers[ARM_D]), .type = KEY_FINGER},
    {"width", CAMERA(camera.width), NUMBER(160, 4096, 320)},
    {"height", CAMERA(camera.height), NUMBER(120, 4096, 240)},
    {"rotation", CAMERA(camera.rotation), NUMBER(0, 3, 0)},
    {"fps", CAMERA(camera.fps), NUMBER(1, 1000, 30)},
    {"exposure_ms", CAMERA(camera.exposure_ms), NUMBER(1, 1000, 8), .calibration.place = 1},
    {"settle_ms", CAMERA(camera.settle_ms), NUMBER(0, TIME_MS_MAX, 0), .calibration.place = 2},
    {"span_percent", CAMERA(camera.span_percent), NUMBER(10, 70, 0)},
    {"gain", CAMERA(camera.gain), HUNDREDTHS(1, 64, RIG_AUTOMATIC), .calibration.place = 3},
    {"red_gain", CAMERA(camera.red_gain), HUNDREDTHS(0, 32, RIG_AUTOMATIC), .calibration.place = 4},
    {"blue_gain", CAMERA(camera.blue_gain), HUNDREDTHS(0, 32, RIG_AUTOMATIC),
     .calibration.place = 5},
    {"focus_dioptres", CAMERA(camera.focus_dioptres), HUNDREDTHS(0, 32, RIG_AUTOMATIC),
     .calibration.place = 6},
    {0},
};

static const Key DEVICE_KEYS[] = {
    {"chip", DEVICE(where), .type = KEY_TEXT, .only = WITH_CHIP},
    {"port", DEVICE(where), .type = KEY_TEXT, .only = WITH_PORT},
    {"stop_pin", DEVICE(pins[PIN_STOP]), .type = KEY_PIN},
    {"start_pin", DEVICE(pins[PIN_START]), .type = KEY_PIN},
    {"armed_lamp_pin", DEVICE(pins[PIN_FIRST_SIGNAL + SIGNAL_ARMED]), .type = KEY_PIN},
    {"solved_lamp_pin", DEVICE(pins[PIN_FIRST_SIGNAL + SIGNAL_SOLVED]), .type = KEY_PIN},
    {"fault_lamp_pin", DEVICE(pins[PIN_FIRST_SIGNAL + SIGNAL_FAULT]), .type = KEY_PIN},
    {"buzzer_pin", DEVICE(pins[PIN_FIRST_SIGNAL + SIGNAL_BUZZER]), .type = KEY_PIN},
    {"timer_pin", DEVICE(pins[PIN_FIRST_SIGNAL + SIGNAL_TIMER]), .type = KEY_PIN},
    {"light_pin", DEVICE(pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT]), .type = KEY_PIN},
    {"light_pwm_chip", DEVICE(light.pwm_chip), .type = KEY_TEXT, .only = WITH_CHIP},
    {"light_pwm_channel", DEVICE(light.pwm_channel), NUMBER(0, 255, UNSET), .only = WITH_CHIP},
    {"light_percent", DEVICE(light.percent), NUMBER(1, 100, 100), .only = WITH_CHIP},
    {"idle_ms", DEVICE(idle_ms), NUMBER(100, 3600000, 30000)},
    {"id", DEVICE(id), NUMBER(1, 255, 1), .only = WITH_ID},
    {"model", DEVICE(model), CHOICE(BOARD_MODEL_WORDS, UNSET), .only = WITH_MODEL},
    {"shield", DEVICE(shield), CHOICE(SHIELD_WORDS, 0), .only = WITH_MODEL},
    {"servo_hz", DEVICE(servo_hz), NUMBER(40, 333, 1000 / SERVO_PERIOD_MS),
     .only = WITH_MODEL | WITH_CHIP},
    {0},
};

static const Key MOTOR_KEYS[] = {
    {"on", MOTOR(on), .type = KEY_TEXT, .line_offset = offsetof(MotorDraft, on_line)},
    {"servo_pin", MOTOR(motor.pins[PIN_SERVO]), .type = KEY_PIN},
    {"pwm_chip", MOTOR(motor.pwm_chip), .type = KEY_TEXT},
    {"socket", MOTOR(socket), CHOICE(SOCKET_WORDS, UNSET),
     .line_offset = offsetof(MotorDraft, socket_line)},
    {"reverse", MOTOR(reverse), NO_OR_YES(false)},
    {"step_pin", MOTOR(motor.pins[PIN_STEP]), .type = KEY_PIN},
    {"dir_pin", MOTOR(motor.pins[PIN_DIR]), .type = KEY_PIN,
     .calibration = {.place = 7, .except = SERVO_SLIDES}},
    {"enable_pin", MOTOR(motor.pins[PIN_ENABLE]), .type = KEY_PIN},
    {"home_pin", MOTOR(motor.pins[PIN_HOME]), .type = KEY_PIN},
    {"fault_pin", MOTOR(motor.pins[PIN_FAULT]), .type = KEY_PIN},
    {"speed", MOTOR(motor.speed), NUMBER(1, MOTOR_SPEED_MAX, UNSET), .calibration.place = 1},
    {"acceleration", MOTOR(motor.acceleration), NUMBER(1, MOTOR_ACCELERATION_MAX, UNSET),
     .calibration = {.place = 6, .except = SERVO_WRISTS | SERVO_SLIDES}},
    {"homing_speed", MOTOR(motor.homing_speed), NUMBER(1, MOTOR_SPEED_MAX, UNSET)},
    {"home_offset", MOTOR(motor.home_offset), NUMBER(-MOTOR_TRAVEL_MAX, MOTOR_TRAVEL_MAX, 0),
     .calibration = {.place = 8, .except = SERVO_SLIDES}},
    {"pwm_channel", MOTOR(motor.pwm_channel), NUMBER(0, 255, UNSET)},

    {"steps_per_turn", MOTOR(motor.steps_per_turn), NUMBER(16, MOTOR_TRAVEL_MAX, UNSET),
     .only = IN_WRIST, .calibration.place = 9},
    {"backlash", MOTOR(motor.backlash), NUMBER(0, MOTOR_TRAVEL_MAX, 0), .only = IN_WRIST,
     .calibration.place = 10},
    {"overshoot", MOTOR(motor.overshoot), NUMBER(0, MOTOR_TRAVEL_MAX, 0), .only = IN_WRIST,
     .calibration.place = 11},
    {"pulse_0", MOTOR(pulse_0), NUMBER(SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST, UNSET),
     .only = IN_WRIST},
    {"pulse_90", MOTOR(pulse_90), NUMBER(0, 2 * SERVO_PULSE_US_MOST, UNSET), .only = IN_WRIST},

    {"depth_0", MOTOR(motor.depth[0]), POSITION, CALIBRATED_DEPTH(0)},
    {"depth_1", MOTOR(motor.depth[1]), POSITION, CALIBRATED_DEPTH(1)},
    {"depth_2", MOTOR(motor.depth[2]), POSITION, CALIBRATED_DEPTH(2)},
    {"depth_3", MOTOR(motor.depth[3]), POSITION, CALIBRATED_DEPTH(3)},
    {"depth_0_2x2x2", MOTOR(depths_of[2][0]), POSITION},
    {"depth_1_2x2x2", MOTOR(depths_of[2][1]), POSITION},
    {"depth_0_3x3x3", MOTOR(depths_of[3][0]), POSITION},
    {"depth_1_3x3x3", MOTOR(depths_of[3][1]), POSITION},
    {"depth_2_3x3x3", MOTOR(depths_of[3][2]), POSITION},
    {"depth_0_4x4x4", MOTOR(depths_of[4][0]), POSITION},
    {"depth_1_4x4x4", MOTOR(depths_of[4][1]), POSITION},
    {"depth_2_4x4x4", MOTOR(depths_of[4][2]), POSITION},
    {"depth_3_4x4x4", MOTOR(depths_of[4][3]), POSITION},
    {0},
};

const Section SINGLE_SECTIONS[] = {
    {"rig", .keys = RIG_KEYS},         {"slide", .keys = SLIDE_TIME_KEYS},
    {"turn", .keys = TURN_KEYS},       {"squaring", .keys = SQUARING_KEYS},
    {"twin", .keys = TWIN_KEYS},       {"attempt", .keys = ATTEMPT_KEYS},
    {"history", .keys = HISTORY_KEYS}, {"console", .keys = CONSOLE_KEYS},
    {"display", .keys = DISPLAY_KEYS}, {0},
};
const Section TURN_SECTION = {"turn", .keys = TURN_KEYS};
const Section SLIDE_TIME_SECTION = {"slide", .keys = SLIDE_TIME_KEYS};
const Section ARM_SECTION = {"arm", .keys = ARM_KEYS};
const Section CAMERA_SECTION = {"camera", .keys = CAMERA_KEYS};
const Section WRIST_SECTION = {"wrist", MOTOR_KEYS, IN_WRIST};
const Section SLIDE_SECTION = {"slide", MOTOR_KEYS, IN_SLIDE};

Section section_of_device(const DeviceKind *kind)
{
    const unsigned keys = (kind->has_port ? WITH_PORT : WITH_CHIP) | (kind->has_id ? WITH_ID : 0) |
                          (kind->has_models ? WITH_MODEL : 0);
    return (Section){kind->name, DEVICE_KEYS, keys};
}

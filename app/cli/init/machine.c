// Writes a machine's rig file, section by section. Its speeds and positions are cautious guesses.
#include "app/cli/init/machine.h"

#include "common/puzzle/text/names.h"
#include "common/rig/cameras/visibility.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPPER_SPEED_MAX = 4000, SERVO_SPEED = 1500, COVER_REST_US = 1250 };

bool machine_shares_servo(const Machine *machine, int joint)
{
    return machine->kinematics.flipper_on_cover &&
           machine->kinematics.arms[joint_arm(joint)].part.tips_cube;
}

bool machine_is_servo(const Machine *machine, int joint)
{
    return joint_is_slide(joint) ? machine->has_servo_slides : machine->has_servo_wrists;
}

static void write_rig_section(const Machine *machine, FILE *out)
{
    const char *word = machine->mechanism->choice.words;
    fprintf(out,
            "; The rig file of %s, written by fourfold init. A line that begins with ; is a "
            "comment.\n"
            "; docs/reference/rig-file.md explains every key. The sides R, L, F, B, U and D are "
            "the\n; right, left, front, back, top and bottom of the cube as you load it.\n\n"
            "[rig]\nversion = %d\nname = %s\npuzzle = %s\nmechanism = %.*s\n%s",
            machine->name, RIG_VERSION, machine->name, puzzle_name((Puzzle)machine->size),
            (int)strcspn(word, "|"), word, machine->build->keys);
}

static void write_port(const Machine *machine, FILE *out)
{
    fprintf(out, "; fourfold devices lists the ports.\nport = %s\n", machine->port);
}

static void write_device(const Machine *machine, FILE *out)
{
    const ControllerOffer *controller = machine->controller;
    fprintf(out,
            "\n; The device that drives the motors. A ! before a pin means active when low.\n");
    if (controller->model)
        fprintf(out, "[%s %s]\nmodel = %s\n", controller->kind, controller->model,
                controller->model);
    else
        fprintf(out, "[%s]\n", controller->kind);
    if (controller->remark)
        fprintf(out, "; %s\n", controller->remark);
    if (machine->layout->shield)
        fprintf(out, "shield = %s\n", machine->layout->shield);
    if (controller_offer_kind(controller)->has_port)
        write_port(machine, out);
    fprintf(out, "; The emergency stop: a switch that connects this pin to ground until it is "
                 "pressed.\n");
    if (*machine->stop.text)
        fprintf(out, "stop_pin = %s\n", machine->stop.text);
    else
        fprintf(out, "; stop_pin =\n");
    fprintf(out, "; You can also add start_pin, armed_lamp_pin, light_pin and buzzer_pin.\n");
}

static bool has_joints(const Machine *machine, bool slides)
{
    EACH_JOINT (joint, &machine->kinematics)
        if (joint_is_slide(joint) == slides)
            return true;
    return false;
}

static void write_stepper_keys(const Machine *machine, FILE *out)
{
    const int two_turns = 2 * machine->steps_per_turn;
    const int speed = two_turns < STEPPER_SPEED_MAX ? two_turns : STEPPER_SPEED_MAX;
    fprintf(out,
            "; In steps a second, and steps a second a second. These are slow. Raise them when\n"
            "; the robot works: fourfold calibrate speed finds the limit.\n"
            "speed = %d\nacceleration = %d\n",
            speed, 20 * speed);
    if (*machine->enable.text)
        fprintf(out, "; Most drivers are on while this pin is low.\nenable_pin = %s\n",
                machine->enable.text);
}

static void write_servo_keys(const Machine *machine, FILE *out)
{
    fprintf(out,
            "; In microseconds of pulse a second. The servo must keep up with it.\nspeed = %d\n",
            SERVO_SPEED);
    if (machine->has_pca9685)
        fprintf(out, "; Add dtoverlay=i2c-pwm-pca9685a to /boot/firmware/config.txt.\n"
                     "pwm_chip = pca9685\n");
}

static void write_all_wrists(const Machine *machine, FILE *out)
{
    static const struct {
        int least_degrees, most_degrees, pulse_0, pulse_90;
    } ranges[] = {[1] = {0, 90, 1000, 1900}, {-90, 90, 1500, 2200}, {-90, 180, 1250, 1750}};
    const int quarters = machine->wrist_quarters;
    if (machine->has_servo_wrists)
        fprintf(out,
                "\n; How far a wrist can turn.\n[arm all]\nleast_degrees = %d\nmost_degrees = %d\n",
                ranges[quarters].least_degrees, ranges[quarters].most_degrees);
    fprintf(out,
            "\n; A wrist is a motor that turns. These keys are for every wrist.\n[wrist all]\n");
    if (!machine->has_servo_wrists) {
        fprintf(out, "; With microsteps and gears.\nsteps_per_turn = %d\n",
                machine->steps_per_turn);
        write_stepper_keys(machine, out);
        return;
    }
    fprintf(out,
            "; GUESSES: the pulses at 0 and at 90 degrees clockwise, in microseconds.\n"
            "; Find yours with fourfold servo.\npulse_0 = %d\npulse_90 = %d\n",
            ranges[quarters].pulse_0, ranges[quarters].pulse_90);
    write_servo_keys(machine, out);
}

static void write_all_slides(const Machine *machine, FILE *out)
{
    fprintf(out,
            "\n; A slide is a motor that moves in and out. These keys are for every slide.\n"
            "; Its depth_0 is clear of the cube, and its depth_1 covers one layer.\n"
            "; The depths below are GUESSES, in %s. Find yours with fourfold %s.\n[slide all]\n",
            machine->has_servo_slides ? "microseconds of pulse" : "steps",
            machine->has_servo_slides ? "servo" : "motor");
    if (machine->has_servo_slides)
        write_servo_keys(machine, out);
    else
        write_stepper_keys(machine, out);
}

// `mark` comes before each line.
static void write_depths(const Machine *machine, int joint, const char *mark, FILE *out)
{
    const int layers = machine->kinematics.arms[joint_arm(joint)].layers;
    int first = 0;
    int stride = machine->steps_per_turn / 4;
    if (machine->kinematics.flipper_on_cover) {
        first = COVER_REST_US;
        stride = machine_shares_servo(machine, joint) ? -200 : 300 / layers;
    } else if (machine->has_servo_slides) {
        first = 1000;
        stride = layers > 1 ? 900 / layers : 600;
    }
    for (int depth = machine_shares_servo(machine, joint); depth <= layers; depth++)
        fprintf(out, "%sdepth_%d = %d\n", mark, depth, first + depth * stride);
}

static void write_pins(const Machine *machine, int joint, const char *mark, FILE *out)
{
    const MachineMotor *motor = &machine->motors[joint];
    const bool is_on_gpio = controller_offer_kind(machine->controller)->has_pwm_servos;
    if (machine_is_servo(machine, joint) && is_on_gpio && !machine->has_pca9685 && !*mark)
        fprintf(out, "; Add dtoverlay=pwm-gpio,gpio=%s to /boot/firmware/config.txt.\n",
                motor->pins[0].text + strcspn(motor->pins[0].text, "0123456789"));
    if (machine_is_servo(machine, joint))
        fprintf(out, "%s%s = %s\n", mark, machine->has_pca9685 ? "pwm_channel" : "servo_pin",
                motor->pins[0].text);
    else if (*motor->socket.text)
        fprintf(out, "socket = %s\n", motor->socket.text);
    else
        fprintf(out, "%sstep_pin = %s\n%sdir_pin = %s\n", mark, motor->pins[0].text, mark,
                motor->pins[1].text);
    if (*motor->home.text)
        fprintf(out, "home_pin = %s\n", motor->home.text);
}

static void write_motor(const Machine *machine, int joint, FILE *out)
{
    const bool is_shared = machine_shares_servo(machine, joint);
    const MachineMotor *motor = &machine->motors[is_shared ? joint_of_slide(ARM_U) : joint];
    const bool is_wired = *motor->socket.text || *motor->pins[0].text;
    const char *mark = is_wired ? "" : "; ";
    fprintf(out, "\n; The %s at %c", machine->kinematics.arms[joint_arm(joint)].part.name,
            arm_letter(joint_arm(joint)));
    if (!is_wired)
        fprintf(out, ". When it is wired, fill in its pins, and remove each ; below.\n");
    else if (is_shared)
        fprintf(out, ", which the servo of [slide U] moves.\n");
    else if (machine_is_servo(machine, joint))
        fprintf(out, ".\n");
    else
        fprintf(out, ". If it goes the wrong way, add reverse = yes.\n");
    fprintf(out, "%s[%s]\n", mark, joint_name(joint).text);
    if (!is_shared)
        write_pins(machine, joint, mark, out);
    if (joint_is_slide(joint))
        write_depths(machine, joint, mark, out);
}

static void write_motors(const Machine *machine, FILE *out)
{
    write_device(machine, out);
    for (int slides = 0; slides <= 1; slides++) {
        if (!has_joints(machine, slides))
            continue;
        (slides ? write_all_slides : write_all_wrists)(machine, out);
        EACH_JOINT (joint, &machine->kinematics)
            if (joint_is_slide(joint) == slides)
                write_motor(machine, joint, out);
    }
}

static void write_sketch(const Machine *machine, FILE *out)
{
    const MachineSketch *sketch = &machine->sketch;
    fprintf(out, "\n; How to talk to your own program. docs/reference/sketch.md has more keys.\n"
                 "[sketch]\n");
    write_port(machine, out);
    if (sketch->baud)
        fprintf(out, "baud = %d\n", sketch->baud);
    fprintf(out,
            "; One move on a line, or all of them.\nsend = %s\n"
            "; How it says that it has finished: word, echo or none.\nanswer = %s\n",
            sketch->takes_whole_solution ? "all" : "move", sketch->answer);
    if (*sketch->word)
        fprintf(out, "word = %s\n", sketch->word);
    fprintf(out, "\n; Only these moves are sent. Each has its time in milliseconds; R also stands "
                 "for R'.\n[move_ms]\n");
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        for (int layers = 1; sketch->faces >> face & 1 && layers <= machine->size / 2; layers++)
            fprintf(out, "%c%s = %d\n%c%s2 = %d\n", FACE_LETTERS[face], layers > 1 ? "w" : "",
                    sketch->quarter_ms, FACE_LETTERS[face], layers > 1 ? "w" : "",
                    2 * sketch->quarter_ms);
}

static void write_fingers(const Machine *machine, Face face, FILE *out)
{
    const char *comment = "; GUESSES: the row or column that each finger hides, counted from 0.\n";
    EACH_ARM (arm, &machine->kinematics) {
        const RigArm *own = &machine->kinematics.arms[arm];
        if (!own->layers || !own->turns || !arms_are_neighbours(arm, arm_at(face)))
            continue;
        fprintf(out, "%sfinger_%c = %s %d\n", comment, tolower(arm_letter(arm)),
                camera_finger_is_in_row(&(RigCamera){.face = face}, arm) ? "row" : "column",
                (machine->size - 1 + (int)arm % 2) / 2);
        comment = "";
    }
}

static void write_cameras(const Machine *machine, FILE *out)
{
    static const Face faces[] = {
        [CAMERA_BELOW] = FACE_D, [CAMERA_ABOVE] = FACE_U, [CAMERA_SIDE] = FACE_B};
    static const char keys[] = "width = 640\nheight = 480\n";
    if (machine->camera == CAMERA_NONE) {
        fprintf(out,
                "\n; There is no [camera], so give fourfold run a state, a scramble or photos.\n");
        return;
    }
    fprintf(out, "\n; To choose between cameras, add a device line from fourfold devices.\n");
    if (machine->camera == CAMERA_BY_HAND) {
        fprintf(out, "[camera]\nface = hand\n%s", keys);
        return;
    }
    fprintf(out, "; fourfold calibrate camera finds the stickers in the picture.\n");
    if (machine->camera == CAMERA_CORNERS) {
        fprintf(out,
                "[camera upper]\nface = UFR\nspan_percent = 48\n%s\n"
                "[camera lower]\nface = DLB\nspan_percent = 48\n%s",
                keys, keys);
        return;
    }
    fprintf(out, "[camera]\nface = %c\n%s", FACE_LETTERS[faces[machine->camera]], keys);
    write_fingers(machine, faces[machine->camera], out);
}

char *machine_rig_text(const Machine *machine, Error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        write_rig_section(machine, out);
        if (machine->controller)
            write_motors(machine, out);
        else if (machine->mechanism->has_own_program)
            write_sketch(machine, out);
        else // any times will do, to learn which joints there are
            fprintf(out, "[slide]\nlayer_ms = 1\n[turn]\nquarter_ms = 1\n");
        write_cameras(machine, out);
    }
    if (out && fclose(out) == 0)
        return text;
    free(text);
    error_record(error, ERROR_FAILED, "out of memory");
    return NULL;
}

// The person has not seen the file yet.
static void drop_line_numbers(Error *error)
{
    char *reference = strstr(error->message, "; see line ");
    const char *colon = strstr(error->message, ": ");
    if (reference)
        *reference = '\0';
    if (colon && strncmp(error->message, "line ", strlen("line ")) == 0)
        memmove(error->message, colon + 2, strlen(colon + 2) + 1);
}

// The comments are most of the text, and reading takes milliseconds.
static char *drop_comments(char *text)
{
    char *out = text;
    bool is_comment = false;
    for (const char *at = text; *at; at++) {
        is_comment = *at == ';' || (is_comment && *at != '\n');
        if (!is_comment)
            *out++ = *at;
    }
    *out = '\0';
    return text;
}

bool machine_to_rig(const Machine *machine, Rig *rig, Error *lack, Error *error)
{
    char *text = machine_rig_text(machine, error);
    const bool ok =
        text && rig_parse_unfinished(drop_comments(text), machine->name, 0, rig, lack, error);
    free(text);
    drop_line_numbers(ok ? lack : error);
    return ok;
}

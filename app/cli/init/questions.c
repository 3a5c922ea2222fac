// Asks about the mechanism, the device or the sketch, the kinds of motor, and the camera.
#include "app/cli/init/questions.h"

#include "app/cli/init/pin_questions.h"
#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "motion/drivers/link/port_names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { PORTS_LISTED_MAX = 9 };

// Makes the last question come again, after an answer that the later ones cannot work with.
static bool refuse_last_answer(Interview *interview, const char *why)
{
    fprintf(stderr, "That does not work: %s.\n", why);
    interview->count = interview->used - 1;
    interview->goes_back = true;
    return false;
}

static bool ask_mechanism(Interview *interview, Machine *machine)
{
    AskChoice choices[MECHANISM_OFFERS];
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        choices[i] = MECHANISM_OFFER_ROWS[i].choice;
    int row = 0;
    int build = 0;
    if (!ask_choice(interview, "How does your robot turn the cube?", choices, COUNT_OF(choices),
                    &row))
        return false;
    const MechanismOffer *offer = machine->mechanism = &MECHANISM_OFFER_ROWS[row];
    if (offer->question &&
        !ask_choice(interview, offer->question, offer->build_choices, offer->count, &build))
        return false;
    machine->build = &offer->builds[build];
    return true;
}

static bool ask_puzzle(Interview *interview, Machine *machine)
{
    static const AskChoice choices[] = {{"2x2x2|2|2x2|222|two|pocket", "the Pocket Cube"},
                                        {"3x3x3|3|3x3|333|three", "the usual cube"},
                                        {"4x4x4|4|4x4|444|four|revenge", "Rubik's Revenge"}};
    int chosen = machine->mechanism->usual_size - SIZE_SMALLEST;
    if (!ask_choice(interview, "Which cube does it solve?", choices, COUNT_OF(choices), &chosen))
        return false;
    machine->size = SIZE_SMALLEST + chosen;
    if (machine->mechanism->has_own_program)
        return true;
    Rig rig;
    Error why;
    if (!machine_to_rig(machine, &rig, &why, &why) || why.kind != ERROR_NONE)
        return refuse_last_answer(interview, why.message);
    machine->kinematics = rig.kinematics;
    return true;
}

typedef struct {
    Interview *interview;
    char *port;
    int count;
    char names[PORTS_LISTED_MAX][REPLY_BYTES];
} PortQuestion;

static void list_port(void *context, const UsbPort *port)
{
    PortQuestion *question = context;
    if (question->count == PORTS_LISTED_MAX || strlen(port->name) >= REPLY_BYTES)
        return;
    text_append(question->names[question->count++], REPLY_BYTES, "%s", port->name);
    ask_explain(question->interview, "  %d  %s (%s)", question->count, port->name, port->product);
}

// A rig file would take these characters for a comment or for quotes.
static bool check_is_plain(const char *reply, Error *why)
{
    return !strpbrk(reply, ";#\"") || FAIL(why, ERROR_INPUT, "leave out the characters ; # and \"");
}

static bool read_port(void *context, const char *reply, Error *why)
{
    PortQuestion *question = context;
    if (strncasecmp(reply, "port", strlen("port")) == 0)
        reply += strlen("port") + strspn(reply + strlen("port"), " =");
    const char *before = strncmp(reply, "tty", strlen("tty")) == 0 ? "/dev/" : "";
    if (*reply >= '1' && *reply < '1' + question->count && !reply[1])
        reply = question->names[*reply - '1'];
    else if (spelling_is_one_of(reply, "later|none|skip"))
        reply = "/dev/serial/by-id/YOUR_BOARD";
    else if (!*before && *reply != '/' && strncmp(reply, "unix:/", strlen("unix:/")) != 0)
        return FAIL(why, ERROR_INPUT,
                    "type a number from the list, a path such as /dev/ttyACM0, or later");
    const char *remark = strstr(reply, " (");
    snprintf(question->port, REPLY_BYTES, "%s%.*s", before,
             remark ? (int)(remark - reply) : REPLY_BYTES - 8, reply);
    text_trim(question->port);
    return check_is_plain(question->port, why);
}

static bool ask_port(Interview *interview, Machine *machine, const char *text)
{
    PortQuestion question = {.interview = interview, .port = machine->port};
    ask_explain(interview, "\n%s", text);
    if (!port_names_list("", list_port, &question))
        ask_explain(interview, "  No USB serial device is plugged in.");
    return ask_text(interview, "Your answer", question.count ? "1" : "later", read_port, &question);
}

static bool ask_controller(Interview *interview, Machine *machine)
{
    AskChoice choices[CONTROLLER_OFFERS];
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        choices[i] = CONTROLLER_OFFER_ROWS[i].choice;
    int row = 0;
    bool has_shield = false;
    if (!ask_choice(interview, "What drives the motors?", choices, COUNT_OF(choices), &row))
        return false;
    const ControllerOffer *offer = machine->controller = &CONTROLLER_OFFER_ROWS[row];
    const DeviceKind *kind = controller_offer_kind(offer);
    if (!kind->has_steppers && kinematics_fixes_centres(&machine->kinematics))
        return refuse_last_answer(interview, "motors on the centres must be steppers");
    if (offer->shield_question && !ask_yes_or_no(interview, offer->shield_question, &has_shield))
        return false;
    machine->layout = has_shield ? &offer->shielded : &offer->bare;
    return !kind->has_port || ask_port(interview, machine, "Which port is it on?");
}

static bool ask_is_servo(Interview *interview, const char *question, bool *is_servo)
{
    static const AskChoice choices[] = {{"steppers|stepper", "with step and direction drivers"},
                                        {"servos|servo", "hobby servos"}};
    int chosen = *is_servo;
    if (!ask_choice(interview, question, choices, COUNT_OF(choices), &chosen))
        return false;
    *is_servo = chosen;
    return true;
}

static bool ask_kinds_of_motor(Interview *interview, Machine *machine)
{
    const bool has_steppers = controller_offer_kind(machine->controller)->has_steppers;
    if (kinematics_fixes_centres(&machine->kinematics))
        return true;
    machine->has_servo_wrists = !has_steppers || machine->mechanism->usually_has_servo_wrists;
    machine->has_servo_slides = true;
    if (!has_steppers)
        return true;
    if (!ask_is_servo(interview, "Which motors turn the cube? These are the wrists.",
                      &machine->has_servo_wrists))
        return false;
    return machine->kinematics.flipper_on_cover ||
           ask_is_servo(interview, "Which motors move in and out? These are the slides.",
                        &machine->has_servo_slides);
}

static bool ask_motor_details(Interview *interview, Machine *machine)
{
    static const AskChoice ranges[] = {{"90", "degrees: a quarter turn"},
                                       {"180", "degrees: a quarter turn each way"},
                                       {"270", "degrees: three quarter turns"}};
    const bool has_slides = !kinematics_fixes_centres(&machine->kinematics);
    int range = 1;
    if (machine->has_servo_wrists &&
        !ask_choice(interview, "How far can a wrist turn?", ranges, COUNT_OF(ranges), &range))
        return false;
    machine->wrist_quarters = range + 1;
    if ((machine->has_servo_wrists || machine->has_servo_slides) &&
        controller_offer_kind(machine->controller)->has_pwm_servos &&
        !ask_yes_or_no(interview, "Are the servos on a PCA9685?", &machine->has_pca9685))
        return false;
    if (machine->has_servo_wrists && (machine->has_servo_slides || !has_slides))
        return true;
    machine->steps_per_turn = 200;
    ask_explain(interview, "\nMost steppers make 200 steps a turn, or 3200 with 1/16 microsteps.");
    if (!ask_number(interview, "How many steps does a turn take?", 16, MOTOR_TRAVEL_MAX,
                    &machine->steps_per_turn))
        return false;
    return machine->steps_per_turn % 4 == 0 ||
           refuse_last_answer(interview, "a quarter turn must be a whole number of steps");
}

static bool read_word(void *word, const char *reply, Error *why)
{
    snprintf(word, REPLY_BYTES, "%s", reply);
    return check_is_plain(reply, why);
}

static bool read_faces(void *context, const char *reply, Error *why)
{
    Machine *machine = context;
    const bool is_all = spelling_is_one_of(reply, "all|six|6");
    machine->sketch.faces = is_all ? (1U << FACE_COUNT) - 1 : 0;
    for (const char *at = is_all ? "" : reply; *at; at++) {
        const Face face = face_from_letter(toupper((unsigned char)*at));
        if (face != FACE_COUNT)
            machine->sketch.faces |= 1U << face;
        else if (!strchr(" ,", *at))
            return FAIL(why, ERROR_INPUT, "type some of the letters U R F D L B, or all");
    }
    Rig rig;
    return machine_to_rig(machine, &rig, why, why) && why->kind == ERROR_NONE;
}

static bool ask_sketch(Interview *interview, Machine *machine)
{
    static const AskChoice answers[] = {
        {"word|ok|done", "it sends a word, such as ok"},
        {"echo|repeat", "it sends the same text back"},
        {"none|nothing|wait|no", "it says nothing, so fourfold waits"}};
    static const char *const answer_keys[] = {"word", "echo", "none"};
    MachineSketch *sketch = &machine->sketch;
    int answer = 0;
    if (!ask_port(interview, machine,
                  "Which port is it on? For a program on this computer, type unix:/PATH."))
        return false;
    sketch->baud = *machine->port == '/' ? 9600 : 0;
    if (sketch->baud &&
        !ask_number(interview, "What is its baud rate?", 300, 2000000, &sketch->baud))
        return false;
    if (!ask_yes_or_no(interview, "Does it want the whole solution on one line?",
                       &sketch->takes_whole_solution))
        return false;
    if (!ask_choice(interview, "How does it say that it has finished?", answers, COUNT_OF(answers),
                    &answer))
        return false;
    sketch->answer = answer_keys[answer];
    if (answer == 0 && !ask_exact_text(interview, "Which word?", "ok", read_word, sketch->word))
        return false;
    sketch->quarter_ms = 500;
    if (!ask_number(interview, "How many milliseconds does a quarter turn take?", 1, 5000,
                    &sketch->quarter_ms))
        return false;
    return ask_text(interview, "Which faces can it turn?", "U R F D L B", read_faces, machine);
}

static bool ask_camera(Interview *interview, Machine *machine)
{
    static const AskChoice choices[] = {
        [CAMERA_NONE] = {"none|no|n|without", "you give the cube's state, or photos"},
        [CAMERA_BELOW] = {"below|under|underneath|bottom", "one, which sees the bottom face"},
        [CAMERA_ABOVE] = {"above|over|top", "one, which sees the top face"},
        [CAMERA_SIDE] = {"side|behind", "one, which sees the back face"},
        [CAMERA_CORNERS] = {"corners|corner|two",
                            "two at opposite corners, which see three faces each"},
        [CAMERA_BY_HAND] = {"hand", "one outside the robot, to which you show each face"}};
    int chosen = (int)machine->build->usual_camera;
    if (!ask_choice(interview, "Where is its camera?", choices, COUNT_OF(choices), &chosen))
        return false;
    machine->camera = (CameraPlace)chosen;
    Rig rig;
    Error why;
    return machine_to_rig(machine, &rig, &(Error){0}, &why) ||
           refuse_last_answer(interview, why.message);
}

static bool ask_motors(Interview *interview, Machine *machine)
{
    return ask_controller(interview, machine) && ask_kinds_of_motor(interview, machine) &&
           ask_motor_details(interview, machine) && pin_questions_ask(interview, machine);
}

bool questions_ask(Interview *interview, Machine *machine)
{
    return ask_mechanism(interview, machine) && ask_puzzle(interview, machine) &&
           (machine->mechanism->has_own_program ? ask_sketch : ask_motors)(interview, machine) &&
           ask_camera(interview, machine);
}

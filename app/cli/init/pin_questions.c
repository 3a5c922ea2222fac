// Reads pins as people type them, and tries each answer on the rig file's own reader.
#include "app/cli/init/pin_questions.h"

#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char NO_PIN[] = "none|no|n|later|skip|not yet|not wired";

typedef struct {
    Machine *machine;
    PinText *pins; // where the answer goes
    int count;
    PinText *socket; // where a socket goes, if one will do in place of the pins; or NULL
    const char *prefix; // for a bare number
    bool is_usually_low; // it gets a "!"
} PinQuestion;

// Copies the next run of letters or of digits, in upper case. Returns false at the end.
static bool take_token(const char **text, PinText *token)
{
    while (**text && !isalnum((unsigned char)**text))
        ++*text;
    const bool is_number = isdigit((unsigned char)**text);
    size_t length = 0;
    for (; isalnum((unsigned char)**text) && !isdigit((unsigned char)**text) != is_number; ++*text)
        if (length + 1 < sizeof token->text)
            token->text[length++] = (char)toupper((unsigned char)**text);
    token->text[length] = '\0';
    return length > 0;
}

// Reads the likes of "2 5", "d2, d5", "step 2 and dir 5" and "BCM 17".
static bool read_pins(const PinQuestion *question, const char *reply)
{
    const char *prefix = question->prefix;
    PinText letters;
    PinText token;
    int count = 0;
    for (const char *at = reply; take_token(&at, &token);) {
        if (spelling_is_one_of(token.text, "pin|pins|step|dir|direction|and|on|channel|ch"))
            continue;
        if (spelling_is_one_of(token.text, "gpio|bcm|gp|d|a")) {
            letters = strlen(token.text) > 1 ? (PinText){"GPIO"} : token;
            prefix = letters.text;
            continue;
        }
        if (!isdigit((unsigned char)*token.text) || strlen(token.text) > 3 ||
            count == question->count)
            return false;
        const bool is_low = question->is_usually_low || (question->count == 1 && *reply == '!');
        question->pins[count] = (PinText){""};
        text_append(question->pins[count++].text, sizeof token.text, "%s%s%s", is_low ? "!" : "",
                    prefix, token.text);
        prefix = question->prefix;
    }
    return count == question->count;
}

// Copies the list's first entry, and steps past it. Returns false at the end.
static bool take_entry(const char **list, PinText *entry)
{
    const int length = (int)strcspn(*list, " ");
    snprintf(entry->text, sizeof entry->text, "%.*s", length, *list);
    *list += length + ((*list)[length] == ' ');
    return length > 0;
}

static bool read_socket(const PinQuestion *question, const char *reply)
{
    PinText socket;
    for (const char *list = question->machine->layout->sockets;
         question->socket && take_entry(&list, &socket);) {
        char words[REPLY_BYTES] = "";
        text_append(words, sizeof words, "%s|socket %s|%s axis", socket.text, socket.text,
                    socket.text);
        if (spelling_is_one_of(reply, words)) {
            *question->socket = socket;
            return true;
        }
    }
    return false;
}

static void forget_answer(const PinQuestion *question)
{
    memset(question->pins, 0, (size_t)question->count * sizeof *question->pins);
    if (question->socket)
        *question->socket = (PinText){""};
}

// An analogue sensor is typed as in a rig file, such as "A0 below 100".
static bool read_threshold(const PinQuestion *question, const char *reply)
{
    if (question->count > 1 || !(strcasestr(reply, " below ") || strcasestr(reply, " above ")))
        return false;
    snprintf(question->pins->text, sizeof question->pins->text, "%.*s", (int)strcspn(reply, ";#"),
             reply);
    return true;
}

static bool read_reply(void *context, const char *reply, Error *why)
{
    const PinQuestion *question = context;
    Rig rig;
    forget_answer(question);
    if (spelling_is_one_of(reply, NO_PIN))
        return true;
    if (read_socket(question, reply) || read_threshold(question, reply) ||
        read_pins(question, reply))
        return machine_to_rig(question->machine, &rig, &(Error){0}, why);
    if (question->count == 1)
        return FAIL(why, ERROR_INPUT, "type one pin, such as %s5, or none", question->prefix);
    return FAIL(why, ERROR_INPUT,
                "type %sthe step pin and the direction pin, such as %s5 %s6, or later",
                question->socket ? "a socket, or " : "", question->prefix, question->prefix);
}

static bool is_taken(const Machine *machine, const PinText *entry)
{
    for (const MachineMotor *motor = machine->motors; motor < machine->motors + JOINT_COUNT;
         motor++) {
        const PinText *taken[] = {&motor->socket, &motor->pins[0], &motor->pins[1], &motor->home};
        for (size_t i = 0; i < COUNT_OF(taken); i++)
            if (strcmp(taken[i]->text + (*taken[i]->text == '!'), entry->text) == 0)
                return true;
    }
    return false;
}

// Gives the first entries of the list that are a good answer. Returns false if none are.
static bool suggest(PinQuestion *question, const char *list, int count, char usual[REPLY_BYTES])
{
    PinText first;
    PinText second = {""};
    while (take_entry(&list, &first)) {
        const char *rest = list;
        if (count > 1 && !take_entry(&rest, &second))
            return false;
        snprintf(usual, REPLY_BYTES, "%s%s%s", first.text, count > 1 ? " " : "", second.text);
        forget_answer(question);
        if (!is_taken(question->machine, &first) && read_reply(question, usual, &(Error){0}))
            return true;
    }
    return false;
}

static bool ask_motor(Interview *interview, Machine *machine, int joint)
{
    const PinLayout *layout = machine->layout;
    MachineMotor *motor = &machine->motors[joint];
    const bool is_servo = machine_is_servo(machine, joint);
    const bool has_channel = is_servo && machine->has_pca9685;
    PinQuestion question = {.machine = machine,
                            .pins = motor->pins,
                            .count = is_servo ? 1 : 2,
                            .socket = is_servo || !layout->shield ? NULL : &motor->socket,
                            .prefix = has_channel ? "" : machine->controller->pin_prefix};
    const char *servo_pins = has_channel ? PCA9685_CHANNEL_LIST : layout->servo_pins;
    const char *what =
        question.socket ? "socket, or step and direction pins" : "step and direction pins";
    if (is_servo)
        what = *question.prefix ? "pin" : "channel";
    char usual[REPLY_BYTES];
    const bool has_room = is_servo ? suggest(&question, servo_pins, 1, usual)
                                   : suggest(&question, layout->sockets, 1, usual) ||
                                         suggest(&question, layout->stepper_pins, 2, usual);
    if (!has_room)
        ask_explain(interview,
                    "This device has no room for %s. You can add a second one to the file.",
                    joint_name(joint).text);
    char text[REPLY_BYTES] = "";
    text_append(text, sizeof text, "%s (%s): its %s?", joint_name(joint).text,
                machine->kinematics.arms[joint_arm(joint)].part.name, what);
    return ask_text(interview, text, has_room ? usual : "later", read_reply, &question);
}

static bool ask_pin(Interview *interview, Machine *machine, const char *text, PinText *pin,
                    bool is_usually_low, const char *suggestions)
{
    PinQuestion question = {machine, pin, 1, NULL, machine->controller->pin_prefix, is_usually_low};
    char usual[REPLY_BYTES];
    return ask_text(interview, text, suggest(&question, suggestions, 1, usual) ? usual : "none",
                    read_reply, &question);
}

static bool is_wired_stepper(const Machine *machine, int joint)
{
    const MachineMotor *motor = &machine->motors[joint];
    return !machine_is_servo(machine, joint) && (*motor->socket.text || *motor->pins[0].text);
}

static bool ask_about_steppers(Interview *interview, Machine *machine)
{
    bool has_sensors = false;
    if (!machine->layout->shield &&
        !ask_pin(interview, machine, "Which pin enables the stepper drivers?", &machine->enable,
                 true, ""))
        return false;
    if (!ask_yes_or_no(interview, "Do any steppers have a home sensor?", &has_sensors))
        return false;
    EACH_JOINT (joint, &machine->kinematics) {
        char text[REPLY_BYTES] = "";
        text_append(text, sizeof text, "%s: its sensor's pin, or none?", joint_name(joint).text);
        if (has_sensors && is_wired_stepper(machine, joint) &&
            !ask_pin(interview, machine, text, &machine->motors[joint].home, true,
                     machine->layout->input_pins))
            return false;
    }
    return true;
}

bool pin_questions_ask(Interview *interview, Machine *machine)
{
    bool has_steppers = false;
    ask_explain(interview,
                "\nWhere is each motor connected? For one that is not wired yet, type "
                "later.\nR, L, F, B, U and D are right, left, front, back, up and down.");
    for (int slides = 0; slides <= 1; slides++)
        EACH_JOINT (joint, &machine->kinematics) {
            if (joint_is_slide(joint) != slides || machine_shares_servo(machine, joint))
                continue;
            if (!ask_motor(interview, machine, joint))
                return false;
            has_steppers |= is_wired_stepper(machine, joint);
        }
    if (has_steppers && !ask_about_steppers(interview, machine))
        return false;
    return ask_pin(interview, machine, "Which pin has the emergency stop?", &machine->stop, false,
                   "");
}

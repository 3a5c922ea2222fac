// The words of calibration's questions, and the asking of a person or a simulated operator.
#include "calibration/calibrator.h"

#include "calibration/motors/motor_words.h"
#include "common/base/io/text.h"

#include <stdarg.h>

static const struct {
    Prompt prompt;
    const char *text;
} QUESTIONS[] = {
    [ASK_TAKE_OUT] = {PROMPT_READY, "Hold the cube, if there is one, and take it out as the arms "
                                    "open. Pull stepper slides that have no sensor right back"},
    [ASK_HOLD] =
        {PROMPT_READY,
         "Hold a solved cube squarely between the arms, with your fingers above and below"},
    [ASK_SOLVED] = {PROMPT_YES_OR_NO, "Do the arms grip a solved cube?"},
    [ASK_PRESENT] = {PROMPT_YES_OR_NO,
                     "Next the arms turn a cube faster and faster until they lose steps, which can "
                     "break it. Will you stay by the stop switch?"},
    [ASK_PRESENT_FOR_JAM] =
        {PROMPT_YES_OR_NO,
         "Next the moves overlap more and more, until the cube jams or falls, which can "
         "break it. Will you stay by the stop switch?"},
    [ASK_JAMMED] = {PROMPT_YES_OR_NO,
                    "The robot has stopped. Did the cube jam, slip or fall? If anything else went "
                    "wrong, answer no"},
    [ASK_FREE] =
        {PROMPT_READY,
         "Free the cube, square its layers, and take it out as the arms open, if they can. "
         "Of the steppers that have no sensor, square the wrists and pull the slides "
         "right back. Every motor then finds its home"},
    [ASK_PUT_BACK] = {PROMPT_READY,
                      "Hold the cube squarely between the arms, with your fingers above and below"},
    [ASK_FORWARD] = {PROMPT_YES_OR_NO, "did it just"},
    [ASK_SQUARE] = {PROMPT_NUDGE, "nudge it until its fingers are square"},
    [ASK_FULL_TURN] = {PROMPT_NUDGE, "nudge it until it has made exactly one full turn"},
    [ASK_LAYER] = {PROMPT_NUDGE, "nudge it until the layers that it turns are square"},
    [ASK_DEPTH] = {PROMPT_NUDGE, "nudge it until "},
};

enum { QUESTION_BYTES = 768 };

bool calibrator_can_ask(const CalibrationOptions *options)
{
    return options->is_attended || options->simulate_answer;
}

static void word_depth(const Part *part, int depth, char text[QUESTION_BYTES])
{
    if (part->tips_cube)
        text_append(text, QUESTION_BYTES,
                    depth ? "it just tips the cube over" : "it is just clear of the cube");
    else if (!depth)
        text_append(text, QUESTION_BYTES, "it is just clear of the cube as that turns");
    else if (part->only_holds)
        text_append(text, QUESTION_BYTES, "it just holds the cube");
    else
        text_append(text, QUESTION_BYTES, "it covers just %d %s", depth,
                    depth > 1 ? "layers" : "layer");
}

static void word_question(const Rig *rig, const Question *question, char text[QUESTION_BYTES])
{
    const int joint = question->joint;
    if (question->count)
        text_append(text, QUESTION_BYTES, "[%d of %d] ", question->index, question->count);
    if (joint >= 0)
        text_append(text, QUESTION_BYTES, "Watch %s: ", motor_words_identify(rig, joint).text);
    text_append(text, QUESTION_BYTES, "%s%s", QUESTIONS[question->kind].text,
                question->detail ? question->detail : "");
    if (question->kind == ASK_FORWARD)
        text_append(text, QUESTION_BYTES,
                    joint_is_slide(joint) ? " move towards the cube?"
                                          : " turn clockwise, as seen from behind the motor?");
    if (question->kind == ASK_DEPTH)
        word_depth(&rig->kinematics.arms[joint_arm(joint)].part, question->depth, text);
    if (QUESTIONS[question->kind].prompt == PROMPT_NUDGE)
        text_append(text, QUESTION_BYTES, ". %s", motor_words_scale(rig, joint).text);
}

// A person cannot see a twin's hidden flaws, and so is told what its operator would answer.
static void add_simulated_answer(Prompt prompt, int answer, char text[QUESTION_BYTES])
{
    if (prompt == PROMPT_NUDGE)
        text_append(text, QUESTION_BYTES, " (the simulated operator would say %d)", answer);
    if (prompt == PROMPT_YES_OR_NO)
        text_append(text, QUESTION_BYTES, " (the simulated operator would say %s)",
                    answer ? "yes" : "no");
}

static bool is_offered(const Question *question, Wish wish)
{
    if (wish == WISH_REPEAT)
        return question->can_repeat;
    return wish == WISH_NONE || question->can_go_back;
}

bool calibrator_ask_fully(const Calibrator *calibrator, const Question *question, Answer *answer,
                          Error *error)
{
    const CalibrationOptions *options = calibrator->options;
    const Rig *rig = &calibrator->calibrated->rig;
    char text[QUESTION_BYTES] = "";
    PromptText prompt = {.prompt = QUESTIONS[question->kind].prompt,
                         .message = text,
                         .index = question->index,
                         .count = question->count,
                         .can_repeat = question->can_repeat,
                         .can_go_back = question->can_go_back};
    const JointName name = joint_name(question->joint < 0 ? 0 : question->joint);
    if (question->joint >= 0) {
        prompt.motor = name.text;
        prompt.unit = motor_words_unit(&rig->wiring.motors[question->joint]);
    }
    word_question(rig, question, text);
    if (!calibrator_can_ask(options))
        return FAIL(error, ERROR_FAILED, "this needs someone to attend: %s", text);
    *answer = (Answer){0};
    if (options->simulate_answer) {
        answer->value = options->simulate_answer(options->context, question);
        add_simulated_answer(prompt.prompt, answer->value, text);
    }
    if (!options->is_attended)
        return motion_check_continue(calibrator->motion, error);
    do {
        if (!motion_ask(calibrator->motion, prompt, answer, error))
            return false;
    } while (!is_offered(question, answer->wish));
    return true;
}

bool calibrator_ask(const Calibrator *calibrator, QuestionKind kind, int joint, int depth,
                    int *answer, Error *error)
{
    const Question question = {.kind = kind, .joint = joint, .depth = depth};
    Answer given;
    if (!calibrator_ask_fully(calibrator, &question, &given, error))
        return false;
    if (answer)
        *answer = given.value;
    return true;
}

bool calibrator_use_tolerances(const Calibrator *calibrator, const Tolerances *tolerances,
                               Error *error)
{
    tolerances_apply(tolerances, &calibrator->calibrated->rig.kinematics);
    return motion_renew_planner(calibrator->motion, error);
}

void calibrator_tell(const Calibrator *calibrator, const char *format, ...)
{
    char message[512];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    calibrator->options->on_progress(calibrator->options->context, message);
}

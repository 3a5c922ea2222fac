// The words of calibration's questions, and the asking of a person or a simulated operator.
#include "calibration/calibrator.h"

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
    [ASK_FORWARD] = {PROMPT_YES_OR_NO,
                     "did it just go clockwise as seen from its motor, or for a slide, inwards?"},
    [ASK_SQUARE] = {PROMPT_NUDGE, "nudge it until its fingers are square"},
    [ASK_FULL_TURN] = {PROMPT_NUDGE, "nudge it until it has made exactly one full turn"},
    [ASK_LAYER] = {PROMPT_NUDGE, "nudge it until the layers that it turns are square"},
    [ASK_DEPTH] = {PROMPT_NUDGE, "nudge it until its fingertips"},
};

enum { QUESTION_BYTES = 512 };

bool calibrator_can_ask(const CalibrationOptions *options)
{
    return options->is_attended || options->simulate_answer;
}

static void word_question(const Question *question, char text[QUESTION_BYTES])
{
    if (question->joint >= 0)
        text_append(text, QUESTION_BYTES, "Watch %s: ", joint_name(question->joint).text);
    text_append(text, QUESTION_BYTES, "%s", QUESTIONS[question->kind].text);
    if (question->kind != ASK_DEPTH)
        return;
    if (question->depth)
        text_append(text, QUESTION_BYTES, " cover just %d of the layers", question->depth);
    else
        text_append(text, QUESTION_BYTES, " are just clear of the cube as it turns");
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

bool calibrator_ask(const Calibrator *calibrator, QuestionKind kind, int joint, int depth,
                    int *answer, Error *error)
{
    const CalibrationOptions *options = calibrator->options;
    const Question question = {kind, joint, depth};
    const Prompt prompt = QUESTIONS[kind].prompt;
    char text[QUESTION_BYTES] = "";
    word_question(&question, text);
    if (!calibrator_can_ask(options))
        return FAIL(error, ERROR_FAILED, "this needs someone to attend: %s", text);
    Answer given = {0};
    if (options->simulate_answer) {
        given.value = options->simulate_answer(options->context, &question);
        add_simulated_answer(prompt, given.value, text);
    }
    const bool ok = options->is_attended
                        ? motion_ask(calibrator->motion,
                                     (PromptText){.prompt = prompt, .message = text}, &given, error)
                        : motion_check_continue(calibrator->motion, error);
    if (ok && answer)
        *answer = given.value;
    return ok;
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

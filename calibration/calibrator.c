// The words of each question.
#include "calibration/calibration.h"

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
    [ASK_FORWARD] = {PROMPT_YES_OR_NO,
                     "did it just go clockwise as seen from its motor, or for a slide, inwards?"},
    [ASK_SQUARE] = {PROMPT_NUDGE, "nudge it until its fingers are square"},
    [ASK_FULL_TURN] = {PROMPT_NUDGE, "nudge it until it has made exactly one full turn"},
    [ASK_LAYER] = {PROMPT_NUDGE, "nudge it until the layers that it turns are square"},
    [ASK_DEPTH] = {PROMPT_NUDGE, "nudge it until its fingertips"},
};

bool calibrator_ask(const Calibrator *calibrator, Ask ask, int joint, int depth, int *answer,
                    Error *error)
{
    Question question = {ask, joint, depth, QUESTIONS[ask].prompt, ""};
    if (joint >= 0)
        text_append(question.text, sizeof question.text, "Watch %s: ", joint_name(joint).text);
    text_append(question.text, sizeof question.text, "%s", QUESTIONS[ask].text);
    if (ask == ASK_DEPTH)
        text_append(question.text, sizeof question.text,
                    depth ? " cover just %d of the layers"
                          : " are just clear of the cube as it turns",
                    depth);
    if (!calibrator->ask)
        return FAIL(error, ERROR_FAILED, "this needs someone to attend: %s", question.text);
    return calibrator->ask(calibrator->context, &question, answer ? answer : &(int){0}, error);
}

void calibrator_tell(const Calibrator *calibrator, const char *format, ...)
{
    char message[512];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    calibrator->tell(calibrator->context, message);
}

// The questions that the robot can put to a person, and their answers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PROMPT_NONE,
    // These need no value, so the start button can answer them.
    PROMPT_START,
    PROMPT_RELEASE,
    PROMPT_GRIP,
    PROMPT_STEP,
    PROMPT_READY,
    // These need a value.
    PROMPT_YES_OR_NO, // 1 or 0
    PROMPT_NUDGE, // motor steps, or 0 when the joint is right
    PROMPT_CUBE // a state as text, or no text when the scan is right
} Prompt;

enum { ANSWER_BYTES = 256 };

// What a person may ask for in place of an answer, where the prompt offers it.
typedef enum { WISH_NONE, WISH_REPEAT, WISH_BACK } Wish;

typedef struct {
    int64_t at_ns; // when it was given, on the robot's clock
    int value;
    Wish wish;
    char text[ANSWER_BYTES];
} Answer;

// Returns whether a press of the start button answers this prompt.
static inline bool prompt_takes_button(Prompt prompt)
{
    return prompt < PROMPT_YES_OR_NO;
}

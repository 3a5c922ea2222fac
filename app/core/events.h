// Events, the JSON objects by which a running command tells of its progress, and prompts as JSON.
#pragma once

#include "controller/robot/prompt.h"

#include <jansson.h>

// Where events go.
typedef struct {
    // Borrows an event: an object whose "event" says what kind it is.
    void (*on_event)(void *context, const json_t *event);
    void *context;
} EventSink;

// Returns a prompt's name in events and in the status, or NULL for PROMPT_NONE.
const char *events_prompt_name(Prompt prompt);
// Returns the wish that a client's value stands for: "repeat", "back", or else none.
Wish events_read_wish(const json_t *value);
// Returns the answer that a client's value stands for: a boolean, a number or a text.
Answer events_read_answer(const json_t *value);

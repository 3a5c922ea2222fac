// Prompts and their answers as clients see them.
#include "app/core/events.h"

#include "common/base/io/text.h"

#include <string.h>

const char *events_prompt_name(Prompt prompt)
{
    static const char *const names[] = {NULL,    "start",     "release", "grip", "step",
                                        "ready", "yes_or_no", "nudge",   "cube"};
    return names[prompt];
}

Wish events_read_wish(const json_t *value)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    if (strcmp(text, "repeat") == 0)
        return WISH_REPEAT;
    return strcmp(text, "back") == 0 ? WISH_BACK : WISH_NONE;
}

Answer events_read_answer(const json_t *value)
{
    Answer answer = {.value = (int)(json_is_true(value) + json_integer_value(value)),
                     .wish = events_read_wish(value)};
    if (json_is_string(value))
        text_append(answer.text, sizeof answer.text, "%s", json_string_value(value));
    return answer;
}

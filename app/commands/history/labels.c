// Checks labels and notes, and tidies their spaces, so that the same words are the same label.
#include "app/commands/history/labels.h"

#include "app/core/request.h"
#include "common/base/io/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { LABEL_CHARACTERS_MAX = 60, NOTE_CHARACTERS_MAX = 500 };

const Parameter PARAMETER_LABEL = {
    .name = "label",
    .type = PARAMETER_TEXT,
    .value = "TEXT",
    .help = "names a change that the rig file does not show; each label has its own figures"};
const Parameter PARAMETER_NOTE = {
    .name = "note", .type = PARAMETER_TEXT, .value = "TEXT", .help = "a remark, to keep with it"};

// Turns each run of spaces and control characters into one space, in place, and drops those at the
// ends. Returns how many characters are left.
static int make_one_line(char *text)
{
    char *end = text;
    int characters = 0;
    bool needs_space = false;
    for (const char *next = text; *next;) {
        const char *start = next;
        const utf8proc_category_t category = utf8proc_category(text_next_character(&next));
        if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CC) {
            needs_space = end > text;
            continue;
        }
        if (needs_space)
            *end++ = ' ';
        characters += 1 + needs_space;
        needs_space = false;
        memmove(end, start, (size_t)(next - start));
        end += next - start;
    }
    *end = '\0';
    return characters;
}

static bool read_text(const json_t *parameters, const char *name, int most, json_t *texts,
                      Error *error)
{
    const char *typed = request_text(parameters, name);
    if (!typed)
        return true;
    char *decoded = text_decode(typed, strlen(typed), error);
    char *text = decoded ? (char *)utf8proc_NFC((const utf8proc_uint8_t *)decoded) : NULL;
    free(decoded);
    if (!text)
        return FAIL(error, ERROR_INPUT, "the %s is not text", name);
    const int characters = make_one_line(text);
    json_object_set_new(texts, name, json_string(text));
    free(text);
    if (characters > most)
        return FAIL(error, ERROR_INPUT, "the %s has %d characters, and the limit is %d", name,
                    characters, most);
    return true;
}

json_t *labels_read(const json_t *parameters, Error *error)
{
    json_t *texts = json_object();
    if (read_text(parameters, "label", LABEL_CHARACTERS_MAX, texts, error) &&
        read_text(parameters, "note", NOTE_CHARACTERS_MAX, texts, error))
        return texts;
    json_decref(texts);
    return NULL;
}

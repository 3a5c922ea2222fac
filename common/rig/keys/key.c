// Walks the key tables, and clears, inherits and defaults the fields that they name.
#include "common/rig/keys/key.h"

#include "common/rig/keys/drafts.h"

#include <string.h>

const Key *section_next_key(const Section *section, const Key *key)
{
    for (key = key ? key + 1 : section->keys; key->name; key++)
        if (!key->only || key->only & section->kind)
            return key;
    return NULL;
}

static bool is_kept_in_int(const Key *key)
{
    return key->type < KEY_TEXT;
}

static void set_int(const Key *key, void *draft, int value)
{
    memcpy((char *)draft + key->offset, &value, sizeof value);
}

bool key_is_given(const Key *key, const void *draft)
{
    const void *field = (const char *)draft + key->offset;
    switch (key->type) {
    case KEY_TEXT:
    case KEY_ADDRESS:
    case KEY_PIXEL_FORMAT:
        return *(const char *)field != '\0';
    case KEY_PIN:
        return ((const Pin *)field)->line != 0;
    case KEY_RIG_NAME:
        return ((const NameDraft *)field)->is_given;
    case KEY_FACES:
        return ((const FacesDraft *)field)->all != 0;
    case KEY_FINGER:
        return ((const FingerDraft *)field)->line != 0;
    default:
        return *(const int *)field != UNSET;
    }
}

void section_clear(const Section *section, void *draft)
{
    EACH_KEY (key, section)
        if (is_kept_in_int(key))
            set_int(key, draft, UNSET);
}

void section_inherit(const Section *section, void *draft, const void *shared)
{
    char *to = draft;
    const char *from = shared;
    EACH_KEY (key, section) {
        if (key_is_given(key, draft))
            continue;
        memcpy(to + key->offset, from + key->offset, key->size);
        if (key->line_offset)
            memcpy(to + key->line_offset, from + key->line_offset, sizeof(int));
    }
}

void section_fill_defaults(const Section *section, void *draft)
{
    EACH_KEY (key, section)
        if (is_kept_in_int(key) && !key_is_given(key, draft))
            set_int(key, draft, key->fallback);
}

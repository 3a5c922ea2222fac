// Reads values into keys, within their limits.
#include "common/rig/parse/keys.h"

#include <math.h>
#include <string.h>
#include <strings.h>

void keys_add(Keys *keys, const char *name, int *value, int least, int most, int fallback)
{
    text_append(keys->names[keys->count], sizeof keys->names[0], "%s", name);
    Key *key = &keys->keys[keys->count++];
    *key = (Key){NULL, least, most, fallback, 0};
    key->value = value;
}

void keys_mark_unset(const Keys *keys)
{
    for (int i = 0; i < keys->count; i++)
        *keys->keys[i].value = UNSET;
}

void keys_fill_unset(const Keys *keys)
{
    for (int i = 0; i < keys->count; i++)
        if (*keys->keys[i].value == UNSET)
            *keys->keys[i].value = keys->keys[i].fallback;
}

Excerpt keys_quote(const char *text)
{
    return text_excerpt(text, strlen(text));
}

bool keys_given_twice(const IniEntry *entry, Error *error)
{
    return FAIL(error, ERROR_INPUT, "%s is given twice in [%s]", entry->key,
                keys_quote(entry->section).text);
}

bool keys_set(const Keys *keys, const IniEntry *entry, const char *other_keys, Error *error)
{
    int i = 0;
    while (i < keys->count && strcmp(keys->names[i], entry->key) != 0)
        i++;
    if (i == keys->count) {
        error_record(error, ERROR_INPUT, "[%s] has no key \"%s\"; it has%s",
                     keys_quote(entry->section).text, keys_quote(entry->key).text, other_keys);
        for (i = 0; i < keys->count; i++)
            error_append(error, " %s", keys->names[i]);
        return false;
    }
    const Key *key = &keys->keys[i];
    if (*key->value != UNSET)
        return keys_given_twice(entry, error);
    const bool is_time = strstr(entry->key, "_ms");
    char digits[INI_FILE_LINE_MAX + 1] = "";
    const int length = (int)strlen(entry->value);
    const bool has_unit = is_time && length > 2 && strcasecmp(entry->value + length - 2, "ms") == 0;
    text_append(digits, sizeof digits, "%.*s", length - 2 * has_unit, entry->value);
    double number = 0;
    if (!text_to_number(text_trim(digits), &number) || number < key->least || number > key->most ||
        (!is_time && !key->scale && number != floor(number)))
        return FAIL(error, ERROR_INPUT,
                    "%s is \"%s\", but must be a %snumber from %d to %d, with no thousands mark",
                    entry->key, keys_quote(entry->value).text,
                    is_time || key->scale ? "" : "whole ", key->least, key->most);
    *key->value = key->scale ? (int)lround(number * key->scale)
                             : (int)ceil(number); // a longer time is the safe side
    return true;
}

bool keys_set_text(char *text, const IniEntry *entry, Error *error)
{
    if (*text)
        return keys_given_twice(entry, error);
    text_append(text, INI_FILE_LINE_MAX + 1, "%s", entry->value);
    return true;
}

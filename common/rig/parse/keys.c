// Reads values into keys, within their limits.
#include "common/rig/parse/keys.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

void keys_add(Keys *keys, const char *name, int *value, int least, int most, int fallback)
{
    text_append(keys->names[keys->count], sizeof keys->names[0], "%s", name);
    Key *key = &keys->keys[keys->count++];
    *key = (Key){.least = least, .most = most, .fallback = fallback};
    key->value = value;
}

void keys_add_choice(Keys *keys, const char *name, int *value, const char *choices, int fallback)
{
    keys_add(keys, name, value, 0, 0, fallback);
    keys->keys[keys->count - 1].choices = choices;
}

void keys_add_arms(Keys *keys, const char *name, int *value)
{
    keys_add(keys, name, value, 0, 0, UNSET);
    keys->keys[keys->count - 1].is_arms = true;
}

void keys_inherit(const Keys *keys, const Keys *shared)
{
    for (int i = 0; i < keys->count; i++)
        if (*keys->keys[i].value == UNSET)
            *keys->keys[i].value = *shared->keys[i].value;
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

TextExcerpt keys_quote(const char *text)
{
    return text_excerpt(text, strlen(text));
}

bool keys_given_twice(const IniEntry *entry, Error *error)
{
    return FAIL(error, ERROR_INPUT, "%s is given twice in [%s]", entry->key,
                keys_quote(entry->section).text);
}

bool keys_section_arm(const IniEntry *entry, Arm *arm, Error *error)
{
    const char *which = strchr(entry->section, ' ') + 1;
    *arm = which[1] ? ARM_COUNT : arm_at(face_from_letter(toupper((unsigned char)*which)));
    return *arm != ARM_COUNT || strcmp(which, "all") == 0 ||
           FAIL(error, ERROR_INPUT, "[%s] must name arm R, L, F, B, U or D, or all",
                keys_quote(entry->section).text);
}

static bool set_choice(const Key *key, const IniEntry *entry, Error *error)
{
    // Spreadsheets and other programs write yes and no so.
    const char *typed = strcasecmp(entry->value, "true") == 0    ? "yes"
                        : strcasecmp(entry->value, "false") == 0 ? "no"
                                                                 : entry->value;
    const char *choice = key->choices;
    for (int index = 0; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (length == strlen(typed) && strncasecmp(choice, typed, length) == 0) {
            *key->value = index;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return FAIL(error, ERROR_INPUT, "%s is \"%s\", but must be one of %s", entry->key,
                keys_quote(entry->value).text, key->choices);
}

static bool set_arms(const Key *key, const IniEntry *entry, Error *error)
{
    *key->value = 0;
    for (const char *at = entry->value; *at && strcasecmp(entry->value, "none") != 0; at++) {
        const Arm arm = arm_at(face_from_letter(toupper((unsigned char)*at)));
        if (strchr(" \t,", *at))
            continue;
        if (arm == ARM_COUNT || *key->value >> arm & 1)
            return FAIL(error, ERROR_INPUT,
                        "%s is \"%s\", but must name sides, each once, as in R L F B", entry->key,
                        keys_quote(entry->value).text);
        *key->value |= 1 << arm;
    }
    return true;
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
    if (key->choices || key->is_arms)
        return (key->is_arms ? set_arms : set_choice)(key, entry, error);
    const bool is_time = strstr(entry->key, "_ms");
    char digits[INI_FILE_LINE_MAX + 1] = "";
    const char *unit = is_time ? "ms" : strstr(entry->key, "_degrees") ? "\xc2\xb0" : "  ";
    const bool has_minus = strncmp(entry->value, "\xe2\x88\x92", 3) == 0; // as typeset
    const char *value = entry->value + (has_minus ? 3 : 0);
    const int length = (int)strlen(value);
    const bool has_unit = length > 2 && strcasecmp(value + length - 2, unit) == 0;
    text_append(digits, sizeof digits, "%s%.*s", has_minus ? "-" : "", length - 2 * has_unit,
                value);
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

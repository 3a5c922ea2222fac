// The numeric keys of a section, and what the sections' readers share.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/base/io/text.h"

enum { UNSET = INT32_MIN, TIME_MS_MAX = 10000 };

typedef struct {
    int *value;
    int least, most;
    int fallback;
    int scale; // if not 0, the value is kept times this, and may have a fraction
} Key;

typedef struct {
    int count;
    Key keys[24];
    char names[24][24];
} Keys;

void keys_add(Keys *keys, const char *name, int *value, int least, int most, int fallback);
void keys_mark_unset(const Keys *keys);
void keys_fill_unset(const Keys *keys);
// `other_keys` are listed with these if the entry is none of them.
bool keys_set(const Keys *keys, const IniEntry *entry, const char *other_keys, Error *error);
// `text` is empty until it is set, and has room for any value.
bool keys_set_text(char *text, const IniEntry *entry, Error *error);
bool keys_given_twice(const IniEntry *entry, Error *error);
Excerpt keys_quote(const char *text);

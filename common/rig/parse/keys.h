// The numeric keys of a section, and what the sections' readers share.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/base/io/text.h"
#include "common/rig/rig.h"

enum { UNSET = INT32_MIN, TIME_MS_MAX = 10000 };

typedef struct {
    int *value;
    int least, most;
    int fallback;
    int scale; // if not 0, the value is kept times this, and may have a fraction
    const char *choices; // if set, it is one of these words, parted by |, and kept as its index
    bool is_arms; // it names arms, and is kept as their bits
} Key;

typedef struct {
    int count;
    Key keys[24];
    char names[24][24];
} Keys;

void keys_add(Keys *keys, const char *name, int *value, int least, int most, int fallback);
void keys_add_choice(Keys *keys, const char *name, int *value, const char *choices, int fallback);
void keys_add_arms(Keys *keys, const char *name, int *value);
void keys_mark_unset(const Keys *keys);
void keys_fill_unset(const Keys *keys);
// `other_keys` are listed with these if the entry is none of them.
bool keys_set(const Keys *keys, const IniEntry *entry, const char *other_keys, Error *error);
// `text` is empty until it is set, and has room for any value.
bool keys_set_text(char *text, const IniEntry *entry, Error *error);
bool keys_given_twice(const IniEntry *entry, Error *error);
TextExcerpt keys_quote(const char *text);
// For a section that is "KIND R" or "KIND all": the arm, or ARM_COUNT for all.
bool keys_section_arm(const IniEntry *entry, Arm *arm, Error *error);
// Gives each unset key the value of its like in `shared`.
void keys_inherit(const Keys *keys, const Keys *shared);

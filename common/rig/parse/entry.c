// Finds an entry's key in its section's table, and reads its value. There is one function for each
// KeyType.
#include "common/rig/parse/entry.h"

#include "common/base/io/address.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/puzzle/text/names.h"
#include "common/rig/keys/drafts.h"
#include "common/rig/parse/pin_value.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define DEGREE_SIGN "\xc2\xb0"
#define MINUS_SIGN "\xe2\x88\x92"

// Reads a number that may have a typeset minus sign before it, and its unit after it.
static bool to_number(const char *text, const char *unit, double *number)
{
    const bool has_minus = strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0;
    text += has_minus ? strlen(MINUS_SIGN) : 0;
    size_t length = strlen(text);
    if (length > strlen(unit) && strcasecmp(text + length - strlen(unit), unit) == 0)
        length -= strlen(unit);
    char digits[INI_FILE_LINE_MAX + 1] = "";
    text_append(digits, sizeof digits, "%s%.*s", has_minus ? "-" : "", (int)length, text);
    return text_to_number(text_trim(digits), number);
}

static bool read_number(const IniEntry *entry, const Key *key, int *value, Error *error)
{
    const bool is_time = strstr(key->name, "_ms");
    const bool is_whole = key->type == KEY_NUMBER && !is_time;
    const char *unit = is_time ? "ms" : strstr(key->name, "_degrees") ? DEGREE_SIGN : "";
    unit = strstr(key->name, "_hz") ? "Hz" : unit;
    double number = 0;
    if (!to_number(entry->value, unit, &number) || number < key->least || number > key->most ||
        (is_whole && number != floor(number)))
        return FAIL(error, ERROR_INPUT,
                    "%s is \"%s\", but must be a %snumber from %d to %d, with no thousands mark",
                    entry->key, text_quote(entry->value).text, is_whole ? "whole " : "", key->least,
                    key->most);
    // A time is rounded up, since a longer one is the safe side.
    *value = key->type == KEY_HUNDREDTHS ? (int)lround(number * 100) : (int)ceil(number);
    return true;
}

static bool read_choice(const IniEntry *entry, const Key *key, int *value, Error *error)
{
    // Spreadsheets and other programs write true and false for yes and no.
    const char *typed = entry->value;
    if (strcasecmp(typed, "true") == 0)
        typed = "yes";
    else if (strcasecmp(typed, "false") == 0)
        typed = "no";
    const char *choice = key->choices;
    for (int index = 0; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (length == strlen(typed) && strncasecmp(choice, typed, length) == 0) {
            *value = index;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return FAIL(error, ERROR_INPUT, "%s is \"%s\", but must be one of %s", entry->key,
                text_quote(entry->value).text, key->choices);
}

static bool read_arms(const IniEntry *entry, int *arms, Error *error)
{
    *arms = 0;
    if (strcasecmp(entry->value, "none") == 0)
        return true;
    for (const char *at = entry->value; *at; at++) {
        if (strchr(" \t,", *at))
            continue;
        const Arm arm = arm_at(face_from_letter(toupper((unsigned char)*at)));
        if (arm == ARM_COUNT || *arms >> arm & 1)
            return FAIL(error, ERROR_INPUT,
                        "%s is \"%s\", but must name sides, each once, as in R L F B", entry->key,
                        text_quote(entry->value).text);
        *arms |= 1 << arm;
    }
    return true;
}

static bool read_puzzle(const IniEntry *entry, int *size, Error *error)
{
    *size = (int)puzzle_from_name(entry->value);
    if (*size < SIZE_SMALLEST)
        return FAIL(error, ERROR_INPUT, "puzzle is \"%s\", but must be 2x2x2, 3x3x3 or 4x4x4",
                    text_quote(entry->value).text);
    return true;
}

static bool read_text(const IniEntry *entry, const Key *key, char *text, Error *error)
{
    text_append(text, key->size, "%s", entry->value);
    return key->type != KEY_ADDRESS || address_parse(entry->value, &(Address){0}, error);
}

static bool read_rig_name(const IniEntry *entry, NameDraft *name)
{
    name->is_given = true;
    if (*entry->value)
        memcpy(name->text, text_quote(entry->as_typed).text, sizeof name->text);
    return true;
}

static bool read_pixel_format(const IniEntry *entry, const Key *key, char *format, Error *error)
{
    static const char *const names[] = {"nv12", "yuyv", "rgb", "mjpeg"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(entry->value, names[i]) == 0) {
            text_append(format, key->size, "%s", names[i]);
            return true;
        }
    return FAIL(error, ERROR_INPUT, "format is \"%s\", but must be nv12, yuyv, rgb or mjpeg",
                text_quote(entry->value).text);
}

// Returns whether the letters name one to three faces, each on another axis.
static bool to_faces(const char *letters, FacesDraft *faces)
{
    unsigned axes = 0;
    for (const char *at = letters; *at; at++) {
        if (*at == ' ' || *at == ',')
            continue;
        const Face face = face_from_letter(toupper((unsigned char)*at));
        if (face == FACE_COUNT || axes >> face_axis(face) & 1)
            return false;
        if (face_axis(face) == AXIS_Y || !faces->all)
            faces->main = face;
        axes |= 1U << face_axis(face);
        faces->all |= 1U << face;
    }
    return faces->all != 0;
}

static bool read_faces(const IniEntry *entry, FacesDraft *faces, Error *error)
{
    if (strcasecmp(entry->value, "hand") == 0)
        *faces = (FacesDraft){.main = FACE_F, .all = 1U << FACE_F, .is_by_hand = true};
    else if (!to_faces(entry->value, faces))
        return FAIL(error, ERROR_INPUT,
                    "face is \"%s\", but must be one face, alone or with its neighbours, as in DF "
                    "or DFR; or hand, if you show the faces to the camera yourself",
                    text_quote(entry->value).text);
    return true;
}

static bool read_finger(const IniEntry *entry, FingerDraft *finger, Error *error)
{
    static const char *const kinds[] = {"row", "column"};
    finger->line = entry->line;
    const char *digit = entry->value;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strncasecmp(entry->value, kinds[i], strlen(kinds[i])) == 0) {
            finger->kind = kinds[i][0];
            digit += strlen(kinds[i]);
        }
    digit += strspn(digit, " ");
    if (strcasecmp(entry->value, "none") == 0)
        finger->index = FINGER_UNSEEN;
    else if (digit[0] >= '0' && digit[0] < '0' + SIZE_LARGEST && !digit[1])
        finger->index = digit[0] - '0';
    else
        return FAIL(error, ERROR_INPUT,
                    "%s is \"%s\", but must be none, or row 0 to row %d, or a column likewise",
                    entry->key, text_quote(entry->value).text, SIZE_LARGEST - 1);
    return true;
}

static bool read_value(const IniEntry *entry, const Key *key, void *field, Error *error)
{
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_HUNDREDTHS:
        return read_number(entry, key, field, error);
    case KEY_CHOICE:
        return read_choice(entry, key, field, error);
    case KEY_ARMS:
        return read_arms(entry, field, error);
    case KEY_PUZZLE:
        return read_puzzle(entry, field, error);
    case KEY_TEXT:
    case KEY_ADDRESS:
        return read_text(entry, key, field, error);
    case KEY_PIN:
        return pin_value_read(entry, field, error);
    case KEY_RIG_NAME:
        return read_rig_name(entry, field);
    case KEY_PIXEL_FORMAT:
        return read_pixel_format(entry, key, field, error);
    case KEY_FACES:
        return read_faces(entry, field, error);
    case KEY_FINGER:
        return read_finger(entry, field, error);
    }
    __builtin_unreachable();
}

bool entry_read(const IniEntry *entry, const Section *section, void *draft, Error *error)
{
    EACH_KEY (key, section) {
        if (strcmp(key->name, entry->key) != 0)
            continue;
        if (key_is_given(key, draft))
            return FAIL(error, ERROR_INPUT, "%s is given twice in [%s]", entry->key,
                        text_quote(entry->section).text);
        if (key->line_offset)
            memcpy((char *)draft + key->line_offset, &entry->line, sizeof entry->line);
        return read_value(entry, key, (char *)draft + key->offset, error);
    }
    error_record(error, ERROR_INPUT, "[%s] has no key \"%s\"; it has",
                 text_quote(entry->section).text, text_quote(entry->key).text);
    EACH_KEY (key, section)
        error_append(error, " %s", key->name);
    return false;
}

bool entry_section_arm(const IniEntry *entry, Arm *arm, Error *error)
{
    const char *which = strchr(entry->section, ' ') + 1;
    *arm = which[1] ? ARM_COUNT : arm_at(face_from_letter(toupper((unsigned char)*which)));
    if (*arm == ARM_COUNT && strcmp(which, "all") != 0)
        return FAIL(error, ERROR_INPUT, "[%s] must name arm R, L, F, B, U or D, or all",
                    text_quote(entry->section).text);
    return true;
}

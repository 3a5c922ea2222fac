// The declaration of one key of a rig file, and of a section as a table of them. tables.c has the
// tables. A `draft` is the struct that a section is read into; drafts.h has those.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The value of an int field whose key has not been given.
enum { UNSET = INT32_MIN };

typedef enum {
    // These types are kept in an int.
    KEY_NUMBER, // whole; a key whose name has "_ms" takes a fraction too, and rounds it up
    KEY_HUNDREDTHS, // a number with a fraction, kept times 100
    KEY_CHOICE, // one of `choices`, kept as its index
    KEY_ARMS, // a list of sides, kept as one bit for each Arm
    KEY_PUZZLE, // a cube's name, kept as its size
    // These are kept in a char[RIG_TEXT_MAX].
    KEY_TEXT,
    KEY_ADDRESS, // an address to listen on, as written
    // Each of these has a field of its own type.
    KEY_PIN, // Pin
    KEY_RIG_NAME, // NameDraft
    KEY_PIXEL_FORMAT, // RigCamera.format
    KEY_FACES, // FacesDraft
    KEY_FINGER, // FingerDraft
} KeyType;

// Bits for the kinds of section that share one table.
enum { IN_WRIST = 1, IN_SLIDE = 2, WITH_CHIP = 4, WITH_PORT = 8, WITH_ID = 16, WITH_MODEL = 32 };
// Bits for the kinds of motor that a calibration treats differently.
enum { STEPPERS = 1, SERVO_WRISTS = 2, SERVO_SLIDES = 4 };

typedef struct {
    const char *name; // NULL ends a table
    size_t offset, size; // of its field in the draft
    KeyType type;
    int least, most; // the bounds of a number, as it is written
    int fallback; // the default of an int field, as it is kept; UNSET if other keys decide it
    const char *choices; // of a KEY_CHOICE: words with | between them
    unsigned only; // if not 0, only these kinds of section have the key
    size_t line_offset; // if not 0, the int in the draft that gets the key's line number
    struct {
        int place; // among the keys of a calibration file, from 1; 0 if it is never calibrated
        unsigned except; // the kinds of motor for which it is not calibrated
        int least_layers; // it is calibrated only for a slide that grips so many layers
        bool may_be_negative; // a calibration may go down to -most
    } calibration;
} Key;

typedef struct {
    const char *name; // its first word
    const Key *keys;
    unsigned kind; // if it shares its table: one of IN_WRIST and the bits after it
} Section;

// Returns the section's key after `key`, or its first key if `key` is NULL. Returns NULL at the
// end.
const Key *section_next_key(const Section *section, const Key *key);
// Loops over a section's keys.
#define EACH_KEY(key, section)                                                                     \
    for (const Key *(key) = section_next_key(section, NULL); (key);                                \
         (key) = section_next_key(section, key))

// Marks every key of a zeroed draft as not given.
void section_clear(const Section *section, void *draft);
// Gives each key that is not given in `draft` the value that it has in `shared`.
void section_inherit(const Section *section, void *draft, const void *shared);
// Gives each key that is not given in `draft` its default.
void section_fill_defaults(const Section *section, void *draft);

// Returns whether the key has been given a value in the draft. An empty text counts as none.
bool key_is_given(const Key *key, const void *draft);

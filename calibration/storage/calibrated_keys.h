// The keys of a rig file that a calibration can change, as a calibration file names and bounds
// them. They are the rows of common/rig/keys/tables.c that have `.calibration`.
#pragma once

#include "common/rig/keys/key.h"
#include "common/rig/wiring.h"

enum { CALIBRATED_KEYS_MAX = 32 };

// A number with a fraction is saved in hundredths, as NAME_hundredths. Of a pin only the inversion
// is saved, as NAME_inverted.
typedef struct {
    const Key *key;
    char name[48];
    int least, most;
} CalibratedKey;

// In the order of a calibration file.
typedef struct {
    int count;
    CalibratedKey at[CALIBRATED_KEYS_MAX];
} CalibratedKeys;

// Returns the keys that a calibration can change in any section of this kind.
CalibratedKeys calibrated_keys_of_section(const Section *section);
// Returns the keys that a calibration can change for this motor of that joint.
CalibratedKeys calibrated_keys_of_motor(const RigMotor *motor, int joint);
// Returns the key that has this name in a calibration file, or NULL. It points into `keys`.
const CalibratedKey *calibrated_keys_find(const CalibratedKeys *keys, const char *name);

// Returns the key's value in `object`, which is a RigMotor, a RigCamera or a Rig.
int calibrated_key_get(const CalibratedKey *key, const void *object);
// Sets the key's value in `object`, which is a RigMotor, a RigCamera or a Rig.
void calibrated_key_set(const CalibratedKey *key, void *object, int value);

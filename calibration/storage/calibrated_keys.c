// Picks the calibrated keys out of the rig file's tables.
#include "calibration/storage/calibrated_keys.h"

#include "common/base/io/text.h"
#include "common/rig/keys/tables.h"

#include <string.h>

static CalibratedKey as_calibrated(const Key *key)
{
    CalibratedKey calibrated = {.key = key, .least = key->least, .most = key->most};
    const char *suffix = "";
    if (key->type == KEY_HUNDREDTHS) {
        suffix = "_hundredths";
        calibrated.least *= 100;
        calibrated.most *= 100;
    }
    if (key->type == KEY_PIN) {
        suffix = "_inverted";
        calibrated.most = 1;
    }
    if (key->calibration.may_be_negative)
        calibrated.least = -calibrated.most;
    text_append(calibrated.name, sizeof calibrated.name, "%s%s", key->name, suffix);
    return calibrated;
}

// `motor_kind` is one of STEPPERS and the bits after it, or 0 for any kind.
static CalibratedKeys keys_for(const Section *section, unsigned motor_kind, int layers)
{
    CalibratedKeys keys = {0};
    for (int place = 1; place <= CALIBRATED_KEYS_MAX; place++)
        EACH_KEY (key, section)
            if (key->calibration.place == place && !(key->calibration.except & motor_kind) &&
                key->calibration.least_layers <= layers)
                keys.at[keys.count++] = as_calibrated(key);
    return keys;
}

CalibratedKeys calibrated_keys_of_section(const Section *section)
{
    return keys_for(section, 0, DEPTH_COUNT);
}

CalibratedKeys calibrated_keys_of_motor(const RigMotor *motor, int joint)
{
    if (joint_is_slide(joint))
        return keys_for(&SLIDE_SECTION, motor->is_servo ? SERVO_SLIDES : STEPPERS, motor->layers);
    return keys_for(&WRIST_SECTION, motor->is_servo ? SERVO_WRISTS : STEPPERS, 0);
}

const CalibratedKey *calibrated_keys_find(const CalibratedKeys *keys, const char *name)
{
    for (int i = 0; i < keys->count; i++)
        if (strcmp(keys->at[i].name, name) == 0)
            return &keys->at[i];
    return NULL;
}

int calibrated_key_get(const CalibratedKey *key, const void *object)
{
    const void *field = (const char *)object + key->key->offset;
    return key->key->type == KEY_PIN ? ((const Pin *)field)->inverted : *(const int *)field;
}

void calibrated_key_set(const CalibratedKey *key, void *object, int value)
{
    void *field = (char *)object + key->key->offset;
    if (key->key->type == KEY_PIN)
        ((Pin *)field)->inverted = value;
    else
        *(int *)field = value;
}

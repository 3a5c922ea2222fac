// Applies a calibration's results to a rig, and turns a calibrated rig back into results.
//
// Each calibrated value is saved beside the one that the rig file had at the time. It is applied
// only while the rig file still has that value, so a later edit of the rig file wins.
#include "calibration/storage/calibrated_rig.h"

#include "calibration/storage/calibrated_keys.h"
#include "calibration/storage/camera_view.h"
#include "calibration/storage/schema.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/devices/shared_servo.h"
#include "common/rig/keys/tables.h"

#include <string.h>

// The sections whose calibrated keys are the tolerances.
static const Section *const TOLERANCE_SECTIONS[] = {&TURN_SECTION, &SLIDE_TIME_SECTION};

// `nominal` and `calibrated` are both a RigMotor, a RigCamera or a Rig.
static json_t *changes_to_json(const CalibratedKeys *keys, const void *nominal,
                               const void *calibrated)
{
    json_t *changes = json_object();
    for (int i = 0; i < keys->count; i++) {
        const int before = calibrated_key_get(&keys->at[i], nominal);
        const int after = calibrated_key_get(&keys->at[i], calibrated);
        if (after != before)
            json_object_set_new(changes, keys->at[i].name,
                                json_pack("{si si}", "value", after, "rig_file", before));
    }
    return changes;
}

static json_t *motors_to_json(const CalibratedRig *calibrated)
{
    json_t *motors = json_object();
    EACH_JOINT (joint, &calibrated->rig.kinematics) {
        const RigMotor *nominal = &calibrated->nominal.wiring.motors[joint];
        const CalibratedKeys keys = calibrated_keys_of_motor(nominal, joint);
        json_object_set_new(motors, joint_name(joint).text,
                            changes_to_json(&keys, nominal, &calibrated->rig.wiring.motors[joint]));
    }
    return motors;
}

static json_t *cameras_to_json(const CalibratedRig *calibrated)
{
    const CalibratedKeys keys = calibrated_keys_of_section(&CAMERA_SECTION);
    json_t *cameras = json_object();
    for (int i = 0; i < calibrated->rig.cameras.count; i++) {
        const RigCamera *nominal = &calibrated->nominal.cameras.at[i];
        const RigCamera *camera = &calibrated->rig.cameras.at[i];
        json_t *view = camera_view_to_json(camera, &calibrated->vision_calibration.cameras[i]);
        json_object_set_new(cameras, nominal->name,
                            json_pack("{so so*}", "settings",
                                      changes_to_json(&keys, nominal, camera), "view", view));
    }
    return cameras;
}

// Returns NULL if the rig has the tolerances of its file.
static json_t *tolerances_to_json(const CalibratedRig *calibrated)
{
    json_t *sections = json_object();
    for (size_t i = 0; i < COUNT_OF(TOLERANCE_SECTIONS); i++) {
        const CalibratedKeys keys = calibrated_keys_of_section(TOLERANCE_SECTIONS[i]);
        json_t *changes = changes_to_json(&keys, &calibrated->nominal, &calibrated->rig);
        if (json_object_size(changes))
            json_object_set(sections, TOLERANCE_SECTIONS[i]->name, changes);
        json_decref(changes);
    }
    if (json_object_size(sections))
        return sections;
    json_decref(sections);
    return NULL;
}

json_t *calibrated_rig_to_json(const CalibratedRig *calibrated, bool with_motors)
{
    json_t *motors = with_motors ? motors_to_json(calibrated) : json_object();
    return json_pack("{si si so so so*}", "version", CALIBRATION_VERSION, "size",
                     calibrated->rig.kinematics.size, "motors", motors, "cameras",
                     cameras_to_json(calibrated), "tolerances", tolerances_to_json(calibrated));
}

bool calibrated_rig_started_from(const json_t *changes, const Wiring *wiring, int joint)
{
    const RigMotor *motor = &wiring->motors[joint];
    const CalibratedKeys keys = calibrated_keys_of_motor(motor, joint);
    const char *name = NULL;
    json_t *change = NULL;
    json_object_foreach ((json_t *)changes, name, change) {
        const CalibratedKey *key = calibrated_keys_find(&keys, name);
        if (!key)
            return false;
        if (json_integer_value(json_object_get(change, "rig_file")) !=
            calibrated_key_get(key, motor))
            return false;
    }
    return true;
}

static void note_outdated(Error *notice, const char *section, const char *what)
{
    if (notice->kind == ERROR_NONE)
        error_record(notice, ERROR_INPUT,
                     "the rig file has changed since it was calibrated, and wins for");
    error_append(notice, " [%s] %s;", text_quote(section).text, what);
}

// Applies one section's changes to `object`, which is its RigMotor, its RigCamera or the Rig.
static bool apply_changes(const json_t *changes, const CalibratedKeys *keys, const char *section,
                          void *object, Error *notice, Error *error)
{
    const char *name = NULL;
    json_t *change = NULL;
    json_object_foreach ((json_t *)changes, name, change) {
        const CalibratedKey *key = calibrated_keys_find(keys, name);
        if (!key) { // such as the depth of a layer that the arm no longer grips
            note_outdated(notice, section, text_quote(name).text);
            continue;
        }
        json_int_t value = 0;
        json_int_t nominal = 0;
        if (json_unpack(change, "{sI sI}", "value", &value, "rig_file", &nominal) != 0 ||
            value < key->least || value > key->most)
            return FAIL(error, ERROR_INPUT,
                        "%s of %s needs a value from %d to %d, and the rig_file's", name, section,
                        key->least, key->most);
        if (nominal == calibrated_key_get(key, object))
            calibrated_key_set(key, object, (int)value);
        else
            note_outdated(notice, section, key->key->name);
    }
    return true;
}

static bool apply_to_motors(const json_t *motors, const Kinematics *kinematics, Wiring *wiring,
                            Error *notice, Error *error)
{
    if (!wiring->device_count || kinematics_has_sketch(kinematics))
        return true;
    EACH_JOINT (joint, kinematics) {
        RigMotor *motor = &wiring->motors[joint];
        const JointName name = joint_name(joint);
        const CalibratedKeys keys = calibrated_keys_of_motor(motor, joint);
        if (!apply_changes(json_object_get(motors, name.text), &keys, name.text, motor, notice,
                           error))
            return false;
        if (motor->homing_speed > motor->speed)
            motor->homing_speed = motor->speed;
        for (int depth = motor->layers + 1; depth < DEPTH_COUNT && motor->layers; depth++)
            motor->depth[depth] = motor->depth[motor->layers];
        if (!wiring_check_motor(motor, &kinematics->arms[joint_arm(joint)], error))
            return FAIL_IN(error, "%s", name.text);
    }
    return shared_servo_check_stops(wiring, error);
}

static bool apply_to_tolerances(const json_t *sections, Rig *rig, Error *notice, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(TOLERANCE_SECTIONS); i++) {
        const char *name = TOLERANCE_SECTIONS[i]->name;
        const CalibratedKeys keys = calibrated_keys_of_section(TOLERANCE_SECTIONS[i]);
        if (!apply_changes(json_object_get(sections, name), &keys, name, rig, notice, error))
            return false;
    }
    return true;
}

static bool has_camera(const RigCameras *cameras, const char *name)
{
    for (int i = 0; i < cameras->count; i++)
        if (strcmp(cameras->at[i].name, name) == 0)
            return true;
    return false;
}

static bool apply_to_cameras(const json_t *results, RigCameras *cameras, int size,
                             VisionCalibration *vision_calibration, Error *notice, Error *error)
{
    const CalibratedKeys keys = calibrated_keys_of_section(&CAMERA_SECTION);
    json_t *saved = json_object_get(results, "cameras");
    for (void *at = json_object_iter(saved); at; at = json_object_iter_next(saved, at))
        if (!has_camera(cameras, json_object_iter_key(at)))
            note_outdated(notice, json_object_iter_key(at), "which it no longer has");
    for (int i = 0; i < cameras->count; i++) {
        RigCamera *camera = &cameras->at[i];
        const json_t *own = json_object_get(saved, camera->name);
        const json_t *view = json_object_get(own, "view");
        if (!apply_changes(json_object_get(own, "settings"), &keys, camera->name, camera, notice,
                           error))
            return FAIL_IN(error, "%s", camera->name);
        if (view &&
            !camera_view_from_json(view, camera, &vision_calibration->cameras[i], size, error))
            return FAIL_IN(error, "%s", camera->name);
        if (view && !camera->is_located)
            note_outdated(notice, camera->name, "where its stickers are");
        if (camera->exposure_ms * camera->fps > 1000)
            camera->exposure_ms = 1000 / camera->fps;
    }
    return vision_calibration_fit(vision_calibration, cameras->count, error);
}

typedef struct {
    const json_t *results;
    VisionCalibration *vision_calibration;
    Error *notice;
} ApplyContext;

static bool apply_results(void *context, Rig *rig, Error *error)
{
    const ApplyContext *apply = context;
    const int size = rig->kinematics.size;
    const json_int_t version = json_integer_value(json_object_get(apply->results, "version"));
    if (version > CALIBRATION_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "it is of version %lld; update fourfold, which reads up to %d", version,
                    CALIBRATION_VERSION);
    if (version < 1 || json_integer_value(json_object_get(apply->results, "size")) != size)
        return FAIL(error, ERROR_INPUT, "it is not a calibration for this puzzle");
    if (!apply_to_motors(json_object_get(apply->results, "motors"), &rig->kinematics, &rig->wiring,
                         apply->notice, error))
        return false;
    if (!apply_to_tolerances(json_object_get(apply->results, "tolerances"), rig, apply->notice,
                             error))
        return false;
    return apply_to_cameras(apply->results, &rig->cameras, size, apply->vision_calibration,
                            apply->notice, error);
}

bool calibrated_rig_parse(const char *rig_text, const char *rig_name, int size,
                          const json_t *results, CalibratedRig *calibrated, Error *error)
{
    memset(calibrated, 0, sizeof *calibrated);
    if (!rig_parse(rig_text, rig_name, size, &calibrated->nominal, error))
        return false;
    calibrated->rig = calibrated->nominal;
    if (!results)
        return true;
    ApplyContext context = {results, &calibrated->vision_calibration, &calibrated->notice};
    return rig_parse_adjusted(rig_text, rig_name, size, apply_results, &context, &calibrated->rig,
                              error);
}

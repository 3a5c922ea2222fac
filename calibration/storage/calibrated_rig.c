// Each value is saved beside the one that the rig file had, so that a later edit of the file wins.
#include "calibration/storage/calibration_file.h"

#include "common/base/io/text.h"
#include "common/rig/shared_servo.h"

#include <string.h>

typedef struct {
    const char *name;
    int *value;
    int least, most;
} Setting;

typedef struct {
    int count;
    Setting items[16];
    int inverted;
} Settings;

static void add(Settings *settings, const char *name, int *value, int least, int most)
{
    settings->items[settings->count] = (Setting){name, NULL, least, most};
    settings->items[settings->count++].value = value;
}

static void list_motor(Settings *settings, RigMotor *motor, bool is_slide)
{
    static const char *const depths[] = {"depth_0", "depth_1", "depth_2", "depth_3"};
    *settings = (Settings){.inverted = motor->pins[PIN_DIR].inverted};
    add(settings, "speed", &motor->speed, 1, MOTOR_SPEED_MAX);
    for (int depth = 0; is_slide && depth <= motor->layers; depth++)
        add(settings, depths[depth], &motor->depth[depth], -MOTOR_TRAVEL_MAX, MOTOR_TRAVEL_MAX);
    if (motor->is_servo && is_slide)
        return;
    if (!motor->is_servo)
        add(settings, "acceleration", &motor->acceleration, 1, MOTOR_ACCELERATION_MAX);
    add(settings, "dir_pin_inverted", &settings->inverted, 0, 1);
    add(settings, "home_offset", &motor->home_offset, -MOTOR_TRAVEL_MAX, MOTOR_TRAVEL_MAX);
    if (is_slide)
        return;
    add(settings, "steps_per_turn", &motor->steps_per_turn, 16, MOTOR_TRAVEL_MAX);
    add(settings, "backlash", &motor->backlash, 0, MOTOR_TRAVEL_MAX);
    add(settings, "overshoot", &motor->overshoot, 0, MOTOR_TRAVEL_MAX);
}

static void list_camera(Settings *settings, RigCamera *camera)
{
    *settings = (Settings){0};
    add(settings, "exposure_ms", &camera->exposure_ms, 1, 1000);
    add(settings, "settle_ms", &camera->settle_ms, 0, 10000);
    add(settings, "gain_hundredths", &camera->gain, 100, 6400);
    add(settings, "red_gain_hundredths", &camera->red_gain, 0, 3200);
    add(settings, "blue_gain_hundredths", &camera->blue_gain, 0, 3200);
    add(settings, "focus_dioptres_hundredths", &camera->focus_dioptres, 0, 3200);
}

static json_t *changes_between(const Settings *drawn, const Settings *fitted)
{
    json_t *changes = json_object();
    for (int i = 0; i < drawn->count; i++)
        if (*fitted->items[i].value != *drawn->items[i].value)
            json_object_set_new(changes, drawn->items[i].name,
                                json_pack("{si si}", "value", *fitted->items[i].value, "rig_file",
                                          *drawn->items[i].value));
    return changes;
}

json_t *calibrated_rig_to_json(const CalibratedRig *fitted, bool with_motors)
{
    json_t *motors = json_object();
    json_t *cameras = json_object();
    Settings drawn;
    Settings now;
    EACH_JOINT (joint, &fitted->rig.kinematics) {
        if (!with_motors)
            break;
        RigMotor copies[] = {fitted->nominal.wiring.motors[joint], fitted->rig.wiring.motors[joint]};
        list_motor(&drawn, &copies[0], joint_is_slide(joint));
        list_motor(&now, &copies[1], joint_is_slide(joint));
        json_object_set_new(motors, joint_name(joint).text, changes_between(&drawn, &now));
    }
    for (int i = 0; i < fitted->rig.cameras.count; i++) {
        RigCamera copies[] = {fitted->nominal.cameras.at[i], fitted->rig.cameras.at[i]};
        list_camera(&drawn, &copies[0]);
        list_camera(&now, &copies[1]);
        json_object_set_new(
            cameras, copies[0].name,
            json_pack("{so so*}", "settings", changes_between(&drawn, &now), "view",
                      camera_view_to_json(&copies[1], &fitted->optics.cameras[i],
                                      fitted->rig.kinematics.size, fitted->optics.has_colours)));
    }
    return json_pack("{si si so so so*}", "version", CALIBRATION_RESULTS_VERSION, "size",
                     fitted->rig.kinematics.size, "motors", motors, "cameras", cameras,
                     "colour_noise",
                     fitted->optics.has_colours ? json_real(fitted->optics.noise) : NULL);
}

static void note_outdated(CalibratedRig *fitted, const char *section, const char *what)
{
    if (fitted->notice.kind == ERROR_NONE)
        error_record(&fitted->notice, ERROR_INPUT,
                     "the rig file has changed since it was calibrated, and wins for");
    error_append(&fitted->notice, " [%s] %s;", text_excerpt(section, strlen(section)).text, what);
}

static const Setting *setting_named(const Settings *settings, const char *name)
{
    for (int i = 0; i < settings->count; i++)
        if (strcmp(settings->items[i].name, name) == 0)
            return &settings->items[i];
    return NULL;
}

bool calibrated_rig_started_from(const json_t *changes, const Wiring *wiring, int joint)
{
    RigMotor motor = wiring->motors[joint];
    Settings settings;
    list_motor(&settings, &motor, joint_is_slide(joint));
    const char *name = NULL;
    json_t *change = NULL;
    json_object_foreach ((json_t *)changes, name, change) {
        const Setting *setting = setting_named(&settings, name);
        if (!setting || json_integer_value(json_object_get(change, "rig_file")) != *setting->value)
            return false;
    }
    return true;
}

static bool apply(const json_t *changes, const Settings *settings, const char *section,
                  CalibratedRig *fitted, Error *error)
{
    const char *name = NULL;
    json_t *change = NULL;
    json_object_foreach ((json_t *)changes, name, change) {
        const Setting *setting = setting_named(settings, name);
        json_int_t value = 0;
        json_int_t drawn = 0;
        if (!setting) { // such as the depth of a layer that the arm no longer grips
            note_outdated(fitted, section, text_excerpt(name, strlen(name)).text);
            continue;
        }
        if (json_unpack(change, "{sI sI}", "value", &value, "rig_file", &drawn) != 0 ||
            value < setting->least || value > setting->most)
            return FAIL(error, ERROR_INPUT,
                        "%s of %s needs a value from %d to %d, and the rig_file's", name, section,
                        setting->least, setting->most);
        if (drawn == *setting->value)
            *setting->value = (int)value;
        else
            note_outdated(fitted, section, name);
    }
    return true;
}

static bool fit_motors(const json_t *motors, Rig *rig, CalibratedRig *fitted, Error *error)
{
    if (!rig->wiring.device_count)
        return true;
    EACH_JOINT (joint, &rig->kinematics) {
        RigMotor *motor = &rig->wiring.motors[joint];
        const JointName name = joint_name(joint);
        Settings settings;
        list_motor(&settings, motor, joint_is_slide(joint));
        if (!apply(json_object_get(motors, name.text), &settings, name.text, fitted, error))
            return false;
        motor->pins[PIN_DIR].inverted = settings.inverted;
        motor->homing_speed =
            motor->homing_speed < motor->speed ? motor->homing_speed : motor->speed;
        for (int depth = motor->layers + 1; depth < DEPTH_COUNT && motor->layers; depth++)
            motor->depth[depth] = motor->depth[motor->layers];
        if (!wiring_check_motor(motor, &rig->kinematics.arms[joint_arm(joint)], error))
            return FAIL_IN(error, "%s", name.text);
    }
    return shared_servo_check_stops(&rig->wiring, error);
}

static void note_removed_cameras(json_t *cameras, const Rig *rig, CalibratedRig *fitted)
{
    for (void *at = json_object_iter(cameras); at; at = json_object_iter_next(cameras, at)) {
        int i = 0;
        while (i < rig->cameras.count &&
               strcmp(rig->cameras.at[i].name, json_object_iter_key(at)) != 0)
            i++;
        if (i == rig->cameras.count)
            note_outdated(fitted, json_object_iter_key(at), "which it no longer has");
    }
}

static bool fit_cameras(const json_t *saved, Rig *rig, CalibratedRig *fitted, Error *error)
{
    Optics *optics = &fitted->optics;
    note_removed_cameras(json_object_get(saved, "cameras"), rig, fitted);
    optics->noise = json_number_value(json_object_get(saved, "colour_noise"));
    optics->has_colours = optics->noise > 0;
    for (int i = 0; i < rig->cameras.count; i++) {
        RigCamera *camera = &rig->cameras.at[i];
        const json_t *own = json_object_get(json_object_get(saved, "cameras"), camera->name);
        const json_t *view = json_object_get(own, "view");
        Settings settings;
        list_camera(&settings, camera);
        if (!apply(json_object_get(own, "settings"), &settings, camera->name, fitted, error) ||
            (view && !camera_view_from_json(view, camera, &optics->cameras[i], rig->kinematics.size,
                                     &optics->has_colours, error)))
            return FAIL_IN(error, "%s", camera->name);
        if (view && !camera->is_located)
            note_outdated(fitted, camera->name, "where its stickers are");
        optics->has_colours &= camera->is_located;
        if (camera->exposure_ms * camera->fps > 1000)
            camera->exposure_ms = 1000 / camera->fps;
    }
    return true;
}

typedef struct {
    const json_t *saved;
    CalibratedRig *fitted;
} Fitting;

static bool adjust(void *context, Rig *rig, Error *error)
{
    const Fitting *fitting = context;
    const json_int_t version = json_integer_value(json_object_get(fitting->saved, "version"));
    if (version > CALIBRATION_RESULTS_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "it is of version %lld; update fourfold, which reads up to %d", version,
                    CALIBRATION_RESULTS_VERSION);
    if (version < 1 ||
        json_integer_value(json_object_get(fitting->saved, "size")) != rig->kinematics.size)
        return FAIL(error, ERROR_INPUT, "it is not a calibration for this puzzle");
    return fit_motors(json_object_get(fitting->saved, "motors"), rig, fitting->fitted, error) &&
           fit_cameras(fitting->saved, rig, fitting->fitted, error);
}

bool calibrated_rig_parse(const char *rig_text, const char *rig_name, int size, const json_t *saved,
               CalibratedRig *fitted, Error *error)
{
    memset(fitted, 0, sizeof *fitted);
    return rig_parse(rig_text, rig_name, size, &fitted->nominal, error) &&
           rig_parse_adjusted(rig_text, rig_name, size, saved ? adjust : NULL,
                              &(Fitting){saved, fitted}, &fitted->rig, error);
}

// devices: lists what the computer has, and what the rig file connects to it. It opens no port.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "common/rig/names/wiring_names.h"
#include "controller/doctor/host/inventory.h"
#include "controller/robot/bringup/motor_test.h"

static void add_found(void *list, const InventoryItem *item)
{
    json_array_append_new(list, json_pack("{ss so so}", "kind", item->kind, "setting",
                                          record_text(item->setting), "detail",
                                          record_text(item->detail)));
}

static json_t *list_motors(const Rig *rig)
{
    json_t *motors = json_array();
    EACH_JOINT (joint, &rig->kinematics) {
        const MotorTestRange range = motor_test_range(rig, joint);
        json_array_append_new(
            motors, json_pack("{ss ss ss so si si si}", "name", joint_name(joint).text, "kind",
                              rig->wiring.motors[joint].is_servo ? "servo" : "stepper", "part",
                              rig->kinematics.arms[joint_arm(joint)].part.name, "place",
                              record_text(wiring_name_motor_place(&rig->wiring, joint).text),
                              "least", range.least, "most", range.most, "usual", range.usual));
    }
    return motors;
}

static json_t *list_inputs(const Wiring *wiring)
{
    json_t *list = json_array();
    RigInput inputs[RIG_INPUTS_MAX];
    const int count = wiring_list_inputs(wiring, inputs);
    for (const RigInput *input = inputs; input < inputs + count; input++)
        json_array_append_new(list, json_pack("{ss so}", "name", input->name.text, "place",
                                              record_text(input->place.text)));
    return list;
}

static json_t *list_outputs(const Wiring *wiring)
{
    json_t *list = json_array();
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        const WiringName place = wiring_name_output_place(wiring, signal);
        if (*place.text)
            json_array_append_new(list, json_pack("{ss so}", "name", wiring_name_output(signal),
                                                  "place", record_text(place.text)));
    }
    return list;
}

static json_t *list_cameras(const RigCameras *cameras)
{
    json_t *list = json_array();
    for (const RigCamera *camera = cameras->at; camera < cameras->at + rig_cameras_in_all(cameras);
         camera++)
        json_array_append_new(
            list,
            json_pack("{so so}", "name", record_text(camera->name), "place",
                      record_text(*camera->device ? camera->device : "the first that is free")));
    return list;
}

static json_t *describe_rig(const Rig *rig, const Error *lack, bool is_simulated)
{
    const Wiring *pins = is_simulated ? &(Wiring){0} : &rig->wiring;
    const bool has_motors =
        (is_simulated || rig->wiring.device_count) && !kinematics_has_sketch(&rig->kinematics);
    return json_pack("{ss sb so* so so so so}", "name", rig->kinematics.name, "simulated",
                     is_simulated, "unfinished", lack ? record_text(error_text(lack).text) : NULL,
                     "motors", has_motors ? list_motors(rig) : json_array(), "inputs",
                     list_inputs(pins), "outputs", list_outputs(pins), "cameras",
                     list_cameras(&rig->cameras));
}

// Sets `described` to a new reference to the rig's parts, or leaves it NULL if there is no rig.
static bool find_rig(App *app, const json_t *parameters, json_t **described, Error *error)
{
    if (app_is_service(app)) {
        if (!app_open_unfinished_robot(app, parameters, error))
            return false;
        *described = describe_rig(app_rig(app), app_rig_lack(app), app_twin(app) != NULL);
    } else if (request_text(parameters, "rig")) {
        Rig rig;
        Error lack;
        if (!request_unfinished_rig(parameters, &rig, &lack, error))
            return false;
        *described = describe_rig(&rig, lack.kind == ERROR_NONE ? NULL : &lack, false);
    }
    return true;
}

static bool list_devices(App *app, const json_t *parameters, json_t **result, Error *error)
{
    json_t *rig = NULL;
    if (!find_rig(app, parameters, &rig, error))
        return false;
    json_t *found = json_array();
    inventory_list("", add_found, found);
    *result = json_pack("{so so*}", "found", found, "rig", rig);
    return reply_made(*result, error);
}

const Command COMMAND_DEVICES = {
    .name = "devices",
    .summary = "List the ports, chips and cameras, and the rig's wiring",
    .usage = "[--rig FILE]",
    .examples = "fourfold devices\nfourfold devices --rig my-robot.ini",
    .parameters = (const Parameter *const[]){&PARAMETER_RIG, NULL},
    .thread = THREAD_CONTROL,
    .handler = list_devices,
};

// Wires a station to real devices or to a twin.
#include "app/core/robot.h"

#include "app/core/reply.h"
#include "app/core/request.h"
#include "calibration/storage/store/adopt.h"
#include "common/base/cancel.h"
#include "common/puzzle/pieces.h"

#include <string.h>

const Parameter PARAMETER_TWIN = {"twin", PARAMETER_FLAG,
                                  .help = "use a simulated robot of its own", .is_local = true};
const Parameter PARAMETER_SEED = {"seed", PARAMETER_INTEGER, "N",
                                  "sets random cubes, and the twin's light and camera",
                                  .most = INT64_MAX};
const Parameter PARAMETER_CLOCK = {
    "clock", PARAMETER_CHOICE, "real|virtual",
    .help = "on the twin's virtual clock waits take no time, and a seed repeats exactly",
    .is_local = true};
const Parameter PARAMETER_SPEED = {
    "speed",    PARAMETER_INTEGER,
    "PERCENT",  "of full speed (default 100; for jog 25, for calibrate 40)",
    .least = 1, .most = 100};

static json_t *arm_json(const Rig *rig, const int32_t *steps, Arm arm)
{
    const RigArm *own = &rig->kinematics.arms[arm];
    const int wrist = joint_of_wrist(arm);
    const int slide = joint_of_slide(arm);
    json_t *item = json_pack("{ss}", "part", part_name(own->part));
    if (own->turns)
        json_object_update_new(
            item, json_pack("{sf si}", "degrees",
                            360.0 * steps[wrist] / rig->wiring.motors[wrist].steps_per_turn,
                            "wrist_steps", steps[wrist]));
    int depth = own->layers;
    while (depth >= 0 && steps[slide] != rig->wiring.motors[slide].depth[depth])
        depth--;
    if (own->layers)
        json_object_update_new(item, json_pack("{so si si}", "depth",
                                               depth < 0 ? json_null() : json_integer(depth),
                                               "slide_steps", steps[slide], "layers", own->layers));
    return item;
}

static json_t *arms_json(const Rig *rig, const int32_t *steps)
{
    json_t *arms = json_object();
    EACH_ARM (arm, &rig->kinematics)
        json_object_set_new(arms, (char[]){arm_letter(arm), 0}, arm_json(rig, steps, arm));
    return arms;
}

static void on_latch(void *context, const Latch *latch)
{
    Plant *plant = context;
    if (latch->state != LATCH_UNKNOWN)
        shadow_settle(&plant->shadow, latch->steps);
    if (latch->state == LATCH_UNKNOWN || latch->state == LATCH_OPEN)
        shadow_paint(&plant->shadow, NULL);
    else if (plant->twin && plant->shadow.host)
        shadow_paint(&plant->shadow, (Cube[]){twin_cube(plant->twin)});
    host_set_status(
        plant->host,
        json_pack("{ss ss so* sb ss so* so*}", "rig", plant->fitted.rig.kinematics.name, "puzzle",
                  puzzle_name((Puzzle)plant->fitted.rig.kinematics.size), "rig_file",
                  *plant->rig_file ? record_text(plant->rig_file) : NULL, "simulated",
                  plant->twin != NULL, "state", latch_state_name(latch->state), "reason",
                  *latch->reason ? record_text(latch->reason) : NULL, "arms",
                  latch->state == LATCH_UNKNOWN ? NULL
                                                : arms_json(&plant->fitted.rig, latch->steps)));
}

static void on_prompt(void *context, Prompt prompt, const char *message)
{
    Plant *plant = context;
    Driver *driver = plant->station.driver;
    json_t *event = json_pack(
        "{ss ss* ss sb}", "event", "prompt", "message", message, "prompt", host_prompt_name(prompt),
        "button", prompt < PROMPT_YES_OR_NO && driver->start_button(driver) != BUTTON_ABSENT);
    json_object_update_new(event, plant->about_prompt);
    plant->about_prompt = NULL;
    host_emit(plant->host, event);
}

static void on_cameras(void *context, Camera *const *cameras)
{
    Plant *plant = context;
    viewfinder_aim(&plant->host->viewfinder, &plant->fitted, cameras, plant->plot_path);
    Error notice;
    if (cameras && plant->station.cameras && cameras_take_notice(plant->station.cameras, &notice))
        host_notice(plant->host, notice.message);
}

static bool take_robot(Plant *plant, Error *error)
{
    StationParts parts = {
        {.rig = &plant->fitted.rig, .clock = &plant->clock, .optics = &plant->fitted.optics},
        plant->rig_text,
        &plant->host->supervisor,
        plant->host->signal,
        on_latch,
        on_prompt,
        on_cameras,
        .context = plant};
    if (plant->host->service_options)
        shadow_attach(&plant->shadow, plant->host, &plant->fitted.rig);
    if (plant->twin)
        twin_get_devices(plant->twin, &parts.robot.driver, parts.robot.cameras);
    return station_take(&plant->station, &parts, error);
}

static void leave_robot(Plant *plant)
{
    if (plant->station.rig)
        station_release(&plant->station);
    plant->station.rig = NULL;
    shadow_detach(&plant->shadow);
}

void plant_free(Plant *plant)
{
    if (!plant)
        return;
    leave_robot(plant);
    twin_free(plant->twin);
    free(plant->rig_text);
    json_decref(plant->calibration);
    store_close(&plant->store);
    free(plant);
}

// A real robot takes another puzzle only with no cube in it. A twin is simply built anew.
static bool change_puzzle(Host *host, const json_t *parameters, Error *error)
{
    const int held = host->plant->fitted.rig.kinematics.size;
    int size = 0;
    if (!request_size(parameters, &size, error))
        return false;
    if (!size || size == held)
        return true;
    if (!host->service_options || (!host->plant->twin && !request_flag(parameters, "empty")))
        return FAIL(error, ERROR_FAILED,
                    "the robot is set up for the %s; take the cube out and run fourfold home "
                    "--empty --puzzle %s",
                    puzzle_name((Puzzle)held), puzzle_name((Puzzle)size));
    json_object_set_new(host->service_options, "puzzle", json_string(puzzle_name((Puzzle)size)));
    if (plant_reload(host, &(bool){false}, error))
        return true;
    json_object_set_new(host->service_options, "puzzle", json_string(puzzle_name((Puzzle)held)));
    return false;
}

Plant *plant_of(Host *host, const json_t *parameters, Error *error)
{
    if (host->plant) {
        if (!change_puzzle(host, parameters, error))
            return NULL;
        if (json_object_get(parameters, "seed"))
            plant_take_seed(host->plant, parameters);
        return host->plant;
    }
    Plant *plant =
        plant_read(host, host->service_options ? host->service_options : parameters, error);
    if (plant && take_robot(plant, error))
        return host->plant = plant;
    plant_free(plant);
    return NULL;
}

bool plant_home_twin(Plant *plant, Error *error)
{
    Station *station = &plant->station;
    return !plant->flaws || plant->host->service_options || station->latch.state != LATCH_UNKNOWN ||
           (station_home(station, true, true, error) && station_home(station, false, false, error));
}

bool plant_check_calibration(const Plant *plant, Error *error)
{
    return plant->store.ambiguity.kind == ERROR_NONE ||
           FAIL(error, ERROR_FAILED, "%s", plant->store.ambiguity.message);
}

Plant *plant_homed(Host *host, const json_t *parameters, Error *error)
{
    Plant *plant = plant_of(host, parameters, error);
    return plant && plant_check_calibration(plant, error) && plant_home_twin(plant, error) ? plant
                                                                                           : NULL;
}

// Saves the results, and makes them the plant's calibration.
static bool keep_results(Plant *plant, json_t *results, Error *error)
{
    if (!plant_fit(plant, results, &(CalibratedRig){0}, error))
        return false;
    json_t *kept =
        *plant->store.path ? store_save(&plant->store, results, error) : json_incref(results);
    if (!kept)
        return false;
    json_decref(plant->calibration);
    plant->calibration = kept;
    return true;
}

// Opens the devices that the service had open before. A stop of the command does not cancel this.
static bool reconnect(Plant *plant, Error *error)
{
    const CancelToken *token = cancel_attach(NULL);
    const bool ok = plant_connect(plant, error);
    cancel_attach(token);
    return ok;
}

static void refit(Plant *plant)
{
    Error later;
    station_close_devices(&plant->station);
    if (!plant_fit(plant, plant->calibration, &plant->fitted, &later) ||
        !station_refit(&plant->station, &later) ||
        (plant->host->service_options && !reconnect(plant, &later)))
        host_notice(plant->host, later.message);
}

bool plant_keep_calibration(Plant *plant, bool ok, Error *error)
{
    json_t *found = ok ? calibrated_rig_to_json(&plant->fitted, *plant->store.path) : NULL;
    ok = ok && reply_made(found, error) && keep_results(plant, found, error);
    json_decref(found);
    refit(plant);
    return ok;
}

bool plant_adopt_calibration(Plant *plant, const char *name, Error *error)
{
    if (!*plant->store.path)
        return FAIL(error, ERROR_INPUT, "a twin without --flaws keeps no calibration file");
    json_t *results = adopt_read(&plant->store, &plant->fitted.nominal, name, error);
    const bool ok = results && keep_results(plant, results, error);
    json_decref(results);
    if (!ok)
        return false;
    refit(plant);
    if (plant->fitted.notice.kind != ERROR_NONE)
        host_notice(plant->host, plant->fitted.notice.message);
    return adopt_finish(&plant->store, name, error);
}

bool plant_connect(Plant *plant, Error *error)
{
    return station_connect_motors(&plant->station, error) &&
           (!plant->fitted.rig.cameras.count || station_connect_cameras(&plant->station, error));
}

static bool is_same_plant(const Plant *old, const Plant *fresh)
{
    if (strcmp(old->rig_text, fresh->rig_text) != 0 ||
        old->fitted.rig.kinematics.size != fresh->fitted.rig.kinematics.size)
        return false;
    return !*fresh->store.path || (json_equal(old->store.identity, fresh->store.identity) &&
                                   strcmp(old->store.path, fresh->store.path) == 0 &&
                                   old->store.ambiguity.kind == fresh->store.ambiguity.kind &&
                                   (old->calibration == fresh->calibration ||
                                    json_equal(old->calibration, fresh->calibration)));
}

bool plant_reload(Host *host, bool *changed, Error *error)
{
    Plant *old = host->plant;
    Plant *fresh = plant_read(host, host->service_options, error);
    *changed = fresh && !(old && is_same_plant(old, fresh));
    bool ok = fresh != NULL;
    if (*changed && old)
        leave_robot(old);
    if (*changed && (ok = take_robot(fresh, error) && plant_connect(fresh, error))) {
        if (old && memcmp(&old->fitted.rig.console, &fresh->fitted.rig.console,
                          sizeof(ConsoleSettings)) != 0)
            host_notice(host, "[console] has changed, which takes a restart of the service");
        plant_free(old);
        host->plant = fresh;
        return true;
    }
    plant_free(fresh);
    Error again;
    if (*changed && old && !take_robot(old, &again)) {
        plant_free(old);
        host->plant = NULL;
        error_append(error, "; and the old rig is lost: %s", again.message);
        return false;
    }
    if (*changed && old && !reconnect(old, &again))
        host_notice(host, again.message);
    if (!ok)
        error_append(error, "; the old configuration stays");
    return ok;
}

bool plant_check_twin_only(const Plant *plant, const json_t *parameters, const char *const *names,
                           Error *error)
{
    for (; *names && !plant->twin; names++)
        if (json_object_get(parameters, *names))
            return FAIL(error, ERROR_INPUT, "--%s needs --twin: it means nothing to a real robot",
                        *names);
    return true;
}

void plant_stock_twin(Plant *plant)
{
    Cube cube = twin_cube(plant->twin);
    if (!cube_is_solved(&cube))
        return;
    cube = pieces_random_cube(plant->fitted.rig.kinematics.size, &plant->random);
    twin_load_cube(plant->twin, &cube);
}

bool plant_reply(Plant *plant, json_t **result, Error *error)
{
    *result = host_status(plant->host);
    json_object_del(*result, "busy");
    if (plant->twin) {
        const Cube cube = twin_cube(plant->twin);
        json_object_set_new(*result, "cube", record_state(&cube));
    }
    return reply_made(*result, error);
}

// From a command's options to a rig, its calibration, and perhaps a twin.
#include "app/core/robot.h"
#include "app/core/request.h"
#include "calibration/storage/calibration_file.h"
#include "calibration/storage/store/find.h"
#include "common/base/memory.h"

#include <string.h>
#include <strings.h>

const Parameter PARAMETER_FLAWS = {
    "flaws", PARAMETER_TEXT, "LIST",
    .help = "build the twin with hidden flaws: all, or some of "
            "reversed,gearing,home,backlash,play,stops,stall,tilt,mirror,light,shake",
    .is_local = true};

static const char *const FLAW_NAMES[FLAW_COUNT] = {"reversed", "gearing", "home",  "backlash",
                                                   "play",     "stops",   "stall", "tilt",
                                                   "mirror",   "light",   "shake"};

static bool read_flaws(const char *list, unsigned *flaws, Error *error)
{
    if (list && strcasecmp(list, "all") == 0)
        *flaws = (1U << FLAW_COUNT) - 1;
    for (const char *at = *flaws ? NULL : list; at && (*(at += strspn(at, ", ")) || !*flaws);) {
        const size_t length = strcspn(at, ", ");
        int flaw = 0;
        while (flaw < FLAW_COUNT && !(length == strlen(FLAW_NAMES[flaw]) &&
                                      strncasecmp(at, FLAW_NAMES[flaw], length) == 0))
            flaw++;
        if (flaw == FLAW_COUNT)
            return FAIL(error, ERROR_INPUT, "there is no flaw \"%s\"; see --help",
                        text_excerpt(at, length).text);
        *flaws |= 1U << flaw;
        at += length;
    }
    return true;
}

uint64_t plant_take_seed(Plant *plant, const json_t *parameters)
{
    plant->seed = request_integer(parameters, "seed", plant->flaws ? 1 : random_fresh_seed());
    plant->random = (Random){.state = (uint64_t)plant->seed};
    return random_next(&plant->random);
}

bool plant_fit(const Plant *plant, const json_t *calibration, CalibratedRig *fitted, Error *error)
{
    const bool ok =
        calibrated_rig_parse(plant->rig_text, plant->rig_name.text, plant->size, calibration, fitted, error);
    if (ok && plant->twin && !plant->flaws)
        rig_use_twin_motors(&fitted->rig);
    return ok;
}

// A flawed twin is the same one for the same flaws and seed, so its calibration is kept too.
static bool read_calibration(Plant *plant, Error *error)
{
    json_t *twin =
        plant->flaws ? json_pack("{si sI}", "flaws", (int)plant->flaws, "seed", plant->seed) : NULL;
    const bool is_open = find_calibration(&plant->store, &plant->fitted.nominal, plant->rig_text,
                                          plant->rig_file, twin, &plant->calibration, error);
    json_decref(twin);
    if (!is_open)
        return false;
    if (plant->store.notice.kind != ERROR_NONE)
        host_notice(plant->host, plant->store.notice.message);
    if (!plant_fit(plant, plant->calibration, &plant->fitted, error)) {
        store_append_repair_advice(error);
        return FAIL_IN(error, "%s", plant->store.path);
    }
    if (plant->fitted.notice.kind != ERROR_NONE)
        host_notice(plant->host, plant->fitted.notice.message);
    return true;
}

static bool build_twin(Plant *plant, const json_t *options, Error *error)
{
    Rig *rig = &plant->fitted.rig;
    if (!read_flaws(request_text(options, "flaws"), &plant->flaws, error))
        return false;
    if (plant->flaws && !rig->wiring.device_count)
        return FAIL(error, ERROR_INPUT,
                    "--flaws needs a --rig file that has motors, such as rigs/uno.ini");
    clock_init(&plant->clock, request_chose(options, "clock", "virtual"));
    const uint64_t seed = plant_take_seed(plant, options);
    if (plant->flaws)
        return read_calibration(plant, error) &&
               (plant->twin = twin_new_flawed(rig, &plant->fitted.nominal, &plant->clock,
                                              plant->flaws, seed, error));
    const Cube cube = cube_solved(rig->kinematics.size);
    rig_use_twin_motors(rig);
    return (plant->twin = twin_new(rig, &plant->clock, &cube, seed, error)) != NULL;
}

static bool read_rig(Plant *plant, const char *source, Error *error)
{
    const char *name = NULL;
    if (!(plant->rig_text = rig_read_text(source, &name, error)))
        return false;
    plant->rig_name = text_excerpt(name, strlen(name));
    if (rig_is_built_in(source) || !realpath(source, plant->rig_file))
        plant->rig_file[0] = '\0';
    return plant_fit(plant, NULL, &plant->fitted, error) || FAIL_IN(error, "%s", source);
}

// A real robot goes on with the puzzle that it was last homed for, if its file still allows that.
static bool recall_puzzle(Plant *plant, Error *error)
{
    if (plant->size || !(plant->size = latch_last_size()) ||
        plant_fit(plant, NULL, &plant->fitted, error))
        return true;
    plant->size = 0;
    return plant_fit(plant, NULL, &plant->fitted, error);
}

// Beside the calibration; the service's twin has a plot even if it keeps none.
static void name_plot(Plant *plant)
{
    const char *path = plant->store.path;
    char folder[PATH_MAX];
    if (*path)
        memcpy(plant->plot_path, calibration_file_plot_path(path).text, PATH_MAX);
    else if (plant->host->service_options && latch_folder(folder, &(Error){0}))
        text_append(plant->plot_path, PATH_MAX, "%s/colours-twin.png", folder);
}

Plant *plant_read(Host *host, const json_t *options, Error *error)
{
    Plant *plant = memory_new(1, sizeof *plant, error);
    if (!plant)
        return NULL;
    plant->host = host;
    const char *source = request_text(options, "rig");
    bool ok = request_size(options, &plant->size, error) &&
              read_rig(plant, source ? source : "quad", error);
    const bool has_motors = plant->fitted.rig.wiring.device_count;
    if (ok && (request_flag(options, "twin") || (host->service_options && !has_motors)))
        ok = build_twin(plant, options, error);
    else if (ok && !has_motors)
        ok = FAIL(error, ERROR_INPUT, "%s; give --twin, or a --rig file that has motors",
                  source ? "that rig has no motors" : "the service is not running");
    else if (ok)
        ok = plant_check_twin_only(plant, options, (const char *[]){"clock", "flaws", NULL},
                                   error) &&
             recall_puzzle(plant, error) && read_calibration(plant, error);
    if (ok) {
        name_plot(plant);
        return plant;
    }
    plant_free(plant);
    return NULL;
}

// From a command's options to a rig, its calibration, and perhaps a twin.
#include "app/core/setup.h"

#include "app/core/request.h"
#include "common/base/memory.h"
#include "twin/flaw_names.h"
#include "twin/flaws.h"

uint64_t setup_take_seed(RobotSetup *setup, const json_t *parameters)
{
    setup->seed = request_integer(parameters, "seed", setup->flaws ? 1 : random_fresh_seed());
    setup->random = (Random){.state = (uint64_t)setup->seed};
    return random_next(&setup->random);
}

bool setup_check_twin_only(const RobotSetup *setup, const json_t *parameters,
                           const char *const *names, Error *error)
{
    for (; *names && !setup->twin; names++)
        if (json_object_get(parameters, *names))
            return FAIL(error, ERROR_INPUT, "--%s needs --twin: it means nothing to a real robot",
                        *names);
    return true;
}

static bool build_twin(RobotSetup *setup, const json_t *options, bool is_service, Error *error)
{
    const CalibratedRig *calibrated = rig_calibration_rig(setup->calibration);
    const Rig *rig = &calibrated->rig;
    const char *flaws = request_text(options, "flaws");
    if (flaws && !flaw_names_parse(flaws, &setup->flaws, error))
        return false;
    if (flaws && kinematics_has_sketch(&rig->kinematics))
        return FAIL(error, ERROR_INPUT, "--flaws is for motors that fourfold drives, not a sketch");
    if (flaws && !rig->wiring.device_count)
        return FAIL(error, ERROR_INPUT,
                    "--flaws needs a --rig file that has motors, such as rigs/uno.ini");
    clock_init(&setup->clock, request_chose(options, "clock", "virtual"));
    uint64_t seed = setup_take_seed(setup, options);
    if (!flaws)
        rig_calibration_use_ideal_motors(setup->calibration);
    // Such a twin is the same each time, whatever cubes it is given, so its calibration is kept.
    if (flaws || is_service) {
        const int64_t lasting = request_integer(options, "seed", 1);
        seed = random_next(&(Random){.state = (uint64_t)lasting});
        if (!rig_calibration_load_twin(setup->calibration, flaws_stored_number(setup->flaws),
                                       lasting, error))
            return false;
    }
    const Cube cube = cube_solved(rig->kinematics.size);
    setup->twin =
        flaws ? twin_new_flawed(rig, &calibrated->nominal, &setup->clock, setup->flaws, seed, error)
              : twin_new(rig, &setup->clock, &cube, seed, error);
    return setup->twin != NULL;
}

static bool choose_real_or_twin(RobotSetup *setup, const json_t *options, bool is_service,
                                Error *error)
{
    const bool has_motors = rig_calibration_rig(setup->calibration)->rig.wiring.device_count > 0;
    const Error *lack = rig_calibration_lack(setup->calibration);
    if (lack && (request_flag(options, "twin") || !has_motors))
        return FAIL_AS(error, lack);
    if (request_flag(options, "twin") || (is_service && !has_motors))
        return build_twin(setup, options, is_service, error);
    if (!has_motors &&
        kinematics_has_sketch(&rig_calibration_rig(setup->calibration)->rig.kinematics))
        return FAIL(error, ERROR_INPUT, "that rig's [sketch] has no port; add one, or give --twin");
    if (!has_motors)
        return FAIL(
            error, ERROR_INPUT,
            "%s; give --twin, or a --rig file that has motors. fourfold init writes such a file",
            request_text(options, "rig") ? "that rig has no motors" : "the service is not running");
    if (!setup_check_twin_only(setup, options, (const char *[]){"clock", "flaws", NULL}, error))
        return false;
    return rig_calibration_load_real(setup->calibration, error);
}

RobotSetup *setup_new(const json_t *options, bool is_service, CalibrationNotice *on_notice,
                      void *context, Error *error)
{
    int size = 0;
    if (!request_size(options, &size, error))
        return NULL;
    RobotSetup *setup = memory_new(1, sizeof *setup, error);
    if (!setup)
        return NULL;
    setup->calibration =
        rig_calibration_new(request_rig_source(options), size, on_notice, context, error);
    if (!setup->calibration)
        goto fail;
    setup->has_display = *rig_calibration_rig(setup->calibration)->rig.display.device &&
                         !request_flag(options, "twin");
    if (!choose_real_or_twin(setup, options, is_service, error))
        goto fail;
    return setup;

fail:
    setup_free(setup);
    return NULL;
}

void setup_free(RobotSetup *setup)
{
    if (!setup)
        return;
    twin_free(setup->twin);
    rig_calibration_free(setup->calibration);
    free(setup);
}

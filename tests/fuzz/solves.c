// Fuzzer of the examples from solves: each file teaches a calibrated camera, or is refused with a
// reason.
#include "calibration/storage/calibrated_rig.h"
#include "calibration/storage/store/store.h"
#include "tests/fuzz/fuzz.h"
#include "vision/robot/teaching.h"

static const CalibratedRig *calibrated_uno(void)
{
    static CalibratedRig calibrated;
    if (calibrated.vision_calibration.has_colours)
        return &calibrated;
    Error error = {0};
    char *rig_text = rig_read_text("rigs/uno.ini", &(const char *){NULL}, &error);
    json_t *file = json_load_file("tests/fuzz/seeds/calibration/learnt.json", 0, NULL);
    json_t *results = store_results_in(file);
    require(rig_text && calibrated_rig_parse(rig_text, "uno", 0, results, &calibrated, &error));
    require(calibrated.vision_calibration.has_colours);
    json_decref(results);
    json_decref(file);
    free(rig_text);
    return &calibrated;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static VisionCalibration taught;
    const CalibratedRig *calibrated = calibrated_uno();
    json_t *file = json_loadb((const char *)bytes, size, 0, NULL);
    if (!file)
        return 0;
    Error error = {0};
    taught = calibrated->vision_calibration;
    if (teaching_from_json(file, &calibrated->rig.cameras, &taught, &error))
        require(taught.cameras[0].from_solves <= SOLVE_EXAMPLES_MAX);
    else
        require_clear(&error);
    json_decref(file);
    return 0;
}

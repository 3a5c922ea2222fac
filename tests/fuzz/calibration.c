// Fuzzer of calibration files: each is applied to a rig, or is refused with a reason.
#include "calibration/storage/calibrated_rig.h"
#include "calibration/storage/schema.h"
#include "calibration/storage/store/store.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static char *rig_text;
    static CalibratedRig calibrated;
    Error error = {0};
    if (!rig_text)
        rig_text = rig_read_text("rigs/uno.ini", &(const char *){NULL}, &error);
    require(rig_text != NULL);
    json_t *file = json_loadb((const char *)bytes, size, 0, NULL);
    json_t *results = schema_check(file, &error) ? store_results_in(file) : NULL;
    if (!results || !calibrated_rig_parse(rig_text, "uno", 0, results, &calibrated, &error))
        require_clear(&error);
    json_decref(results);
    json_decref(file);
    return 0;
}

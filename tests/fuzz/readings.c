// Fuzzer of sticker readings: any readings give a legal cube or a refusal.
#include "common/puzzle/legality.h"
#include "tests/fuzz/fuzz.h"
#include "vision/resolve.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static Readings readings;
    const VisionTuning tuning = vision_tuning_default();
    char *text = strndup((const char *)bytes, size);
    Error error = {0};
    Scan scan;
    if (!readings_parse(text, &readings, &error))
        require_clear(&error);
    else if (resolve_cube(&readings, &tuning, &scan, &error))
        require(legality_check(&scan.cube, NULL, &error));
    free(text);
    return 0;
}

// scan: a state from photos or readings.
#include "app/methods/reply.h"
#include "app/methods/request.h"
#include "common/base/clock.h"
#include "vision/source.h"

static bool scan(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)host;
    const char *source = request_text(parameters, "source");
    if (!source)
        return FAIL(error, ERROR_INPUT,
                    "give a folder of six pictures, or a JSON file of readings");
    const int size = request_size(parameters, error);
    const int64_t start_ns = clock_real_ns();
    Scan seen;
    if (!size || !source_scan(source, size, &seen, error))
        return false;
    *result = json_pack("{so sf sf}", "state", record_state(&seen.cube), "confidence",
                        seen.confidence, "scan_ms", clock_to_ms(clock_real_ns() - start_ns));
    return reply_made(*result, error);
}

static const Parameter SOURCE = {
    "source", PARAMETER_TEXT, "SOURCE",
    "a folder of upright JPEG or PNG pictures named U R F D L B, or a JSON file of readings",
    .is_operand = true};

const Method METHOD_SCAN = {
    .name = "scan",
    .summary = "Read a cube from six photos, or from sticker readings",
    .usage = "DIR\nREADINGS.json",
    .examples = "fourfold scan photos/\n"
                "fourfold scan readings.json --json",
    .parameters = (const Parameter *const[]){&SOURCE, &PARAMETER_PUZZLE, NULL},
    .handler = scan,
};

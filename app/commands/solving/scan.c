// scan: a state from photos or readings.
#include "app/commands/command.h"
#include "app/commands/history/stored_looks.h"
#include "app/commands/solving/scan_report.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/clock.h"
#include "vision/disk_scan.h"
#include "vision/view/files/view_scan.h"

// Reads a robot's own frames, by the rig and the calibration that they were taken with.
static bool scan_stored_look(const json_t *parameters, json_t **result, Error *error)
{
    const int64_t start_ns = clock_real_ns();
    int look = (int)request_integer(parameters, "look", 0);
    int size = 0;
    Scan seen;
    if (!request_size(parameters, &size, error) ||
        !stored_looks_scan(request_text(parameters, "source"), size, &look,
                           request_text(parameters, "annotate"), &seen, error))
        return false;
    *result = json_pack("{so si sf si sf}", "state", record_state(&seen.cube), "size",
                        seen.cube.size, "confidence", seen.confidence, "look", look, "scan_ms",
                        clock_to_ms(clock_real_ns() - start_ns));
    return reply_made(*result, error);
}

static bool scan(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const char *source = request_text(parameters, "source");
    if (!source)
        return FAIL(error, ERROR_INPUT,
                    "give a folder of six pictures, or a JSON file of readings");
    if (stored_looks_are_at(source) && !request_text(parameters, "view"))
        return scan_stored_look(parameters, result, error);
    if (json_object_get(parameters, "look"))
        return FAIL(error, ERROR_INPUT,
                    "--look is only for evidence, and the folder that run kept");
    const int64_t start_ns = clock_real_ns();
    int size = 0;
    Scan seen;
    const char *view = request_text(parameters, "view");
    const char *annotated = request_text(parameters, "annotate");
    if (!request_size(parameters, &size, error) ||
        !(view ? view_scan_folder(source, view, size, annotated, &seen, error)
               : disk_scan_read_annotated(source, size, annotated, &seen, error)))
        return false;
    scan_report_tell(app, source, &seen);
    *result = json_pack("{so si sf so sb sf}", "state", record_state(&seen.cube), "size",
                        seen.cube.size, "confidence", seen.confidence, "turns",
                        scan_report_turns(&seen), "rests_on_upright", seen.rests_on_upright,
                        "scan_ms", clock_to_ms(clock_real_ns() - start_ns));
    if (seen.turns.order)
        json_object_set_new(*result, "files", scan_report_files(source, &seen));
    return reply_made(*result, error);
}

static const Parameter SOURCE = {
    .name = "source",
    .type = PARAMETER_TEXT,
    .value = "SOURCE",
    .help = "a folder of six photos, best named U R F D L B, or a JSON file of readings",
    .is_operand = true};
static const Parameter PUZZLE = {.name = "puzzle",
                                 .type = PARAMETER_TEXT,
                                 .value = "NxNxN",
                                 .help = "2x2x2, 3x3x3 or 4x4x4 (default: whichever is seen)"};
static const Parameter LOOK = {.name = "look",
                               .type = PARAMETER_INTEGER,
                               .value = "N",
                               .help = "which look of a robot's evidence to read (default: its "
                                       "scan, or the last look if it failed)",
                               .least = 1,
                               .most = 10000};
static const Parameter VIEW = {.name = "view",
                               .type = PARAMETER_TEXT,
                               .value = "FILE",
                               .help = "read pictures of fixed cameras, by a view from learn"};
static const Parameter ANNOTATE = {
    .name = "annotate",
    .type = PARAMETER_TEXT,
    .value = "DIR",
    .help = "write pictures of what was seen there, also if the scan fails"};

const Command COMMAND_SCAN = {
    .name = "scan",
    .summary = "Read a cube from six photos, or from sticker readings",
    .usage = "DIR\nREADINGS.json\nDIR --view FILE\nEVIDENCE [--look N]",
    .examples = "fourfold scan photos/\n"
                "fourfold scan photos/ --annotate seen/\n"
                "fourfold scan readings.json --json",
    .parameters = (const Parameter *const[]){&SOURCE, &PUZZLE, &VIEW, &LOOK, &ANNOTATE, NULL},
    .handler = scan,
};

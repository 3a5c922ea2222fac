// scan: a state from photos or readings.
#include "app/commands/command.h"
#include "app/commands/history/stored_looks.h"
#include "app/commands/solving/scan_report.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/clock.h"
#include "vision/disk_scan.h"
#include "vision/view/files/view_scan.h"

// Reads the cube from whichever kind of source it is. `look` is set only for a robot's own frames.
static bool read_source(const char *source, const json_t *parameters, Scan *seen, int *look,
                        Error *error)
{
    const char *view = request_text(parameters, "view");
    const char *annotated = request_text(parameters, "annotate");
    int size = 0;
    *look = (int)request_integer(parameters, "look", 0);
    if (!request_size(parameters, &size, error))
        return false;
    if (!view && stored_looks_are_at(source))
        return stored_looks_scan(source, size, look, annotated, seen, error);
    if (*look)
        return FAIL(error, ERROR_INPUT,
                    "--look is only for evidence, and the folder that run kept");
    return view ? view_scan_folder(source, view, size, annotated, seen, error)
                : disk_scan_read_annotated(source, size, annotated, seen, error);
}

static bool scan(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const char *source = request_text(parameters, "source");
    if (!source)
        return FAIL(error, ERROR_INPUT,
                    "give a folder of six pictures, or a JSON file of readings");
    const int64_t start_ns = clock_real_ns();
    Scan seen;
    int look = 0;
    if (!read_source(source, parameters, &seen, &look, error))
        return false;
    if (!request_text(parameters, "view") && !look)
        scan_report_tell(app, source, &seen);
    else if (seen.rests_on_upright)
        app_notice(app, "the centres are hidden, so the cube was taken to be the same way up as in "
                        "the examples; if it is not, the state is wrong");
    if (seen.rests_on_assembly)
        app_notice(app, "too much of some pieces is hidden to check that no piece is twisted, "
                        "flipped or swapped; if one is, the state is wrong");
    *result = json_pack("{so si sf so sb sf}", "state", record_state(&seen.cube), "size",
                        seen.cube.size, "confidence", seen.confidence, "turns",
                        scan_report_turns(&seen), "rests_on_upright", seen.rests_on_upright,
                        "scan_ms", clock_to_ms(clock_real_ns() - start_ns));
    if (look || request_text(parameters, "view"))
        json_object_set_new(*result, "rests_on_assembly", json_boolean(seen.rests_on_assembly));
    if (look)
        json_object_set_new(*result, "look", json_integer(look));
    if (seen.turns.order)
        json_object_set_new(*result, "files", scan_report_files(source, &seen));
    return reply_made(*result, error);
}

static const Parameter SOURCE = {.name = "source",
                                 .type = PARAMETER_TEXT,
                                 .value = "SOURCE",
                                 .help = "a folder of six photos, best named U R F D L B; a JSON "
                                         "file of readings; or a robot's evidence",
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
    .summary = "Read a cube from photos, sticker readings or evidence",
    .usage = "DIR\nREADINGS.json\nDIR --view FILE\nEVIDENCE [--look N]",
    .examples = "fourfold scan photos/\n"
                "fourfold scan photos/ --annotate seen/\n"
                "fourfold scan ~/.local/state/fourfold/last-run --annotate seen/\n"
                "fourfold scan readings.json --json",
    .parameters = (const Parameter *const[]){&SOURCE, &PUZZLE, &VIEW, &LOOK, &ANNOTATE, NULL},
    .handler = scan,
};

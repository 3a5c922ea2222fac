// Loads a view file and its pictures, reads the cube, and explains a refusal.
#include "vision/view/files/view_scan.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "vision/photos/annotate.h"
#include "vision/refusal/picture_fault.h"
#include "vision/refusal/view_fault.h"
#include "vision/view/colours/way_up.h"
#include "vision/view/files/mixups.h"

#include <string.h>

// The log odds by which slivers must speak against the usual way up, and for just one other way.
static const double SLIVERS_DOUBT = 3;
static const double SLIVERS_SURE = 10;

typedef struct {
    ViewFile file;
    Picture pictures[PICTURE_SET_MAX];
    ViewFrame frames[PICTURE_SET_MAX];
} ViewScan;

static bool load(ViewScan *input, const char *folder, const char *view_path, int size, Error *error)
{
    if (!view_file_load(view_path, &input->file, error))
        return false;
    const int own = input->file.size;
    if (size && size != own)
        return FAIL(error, ERROR_INPUT,
                    "%s is for a %dx%dx%d, not a %dx%dx%d; correct --puzzle, or leave it out",
                    view_path, own, own, own, size, size, size);
    for (int i = 0; i < input->file.count; i++) {
        const LearntCamera *camera = &input->file.cameras[i];
        if (!picture_set_read(folder, &camera->name, &input->pictures[i], error))
            return false;
        if (!picture_set_check_shape(&input->pictures[i], camera->width, camera->height, error))
            return FAIL_IN(error, "%s/%s", folder, camera->name.text);
    }
    return true;
}

// Returns a picture's fault, or NULL.
static const char *fault_of(const ViewScan *input, int index)
{
    const LearntCamera *camera = &input->file.cameras[index];
    const ViewFault fault = view_fault(&camera->view, &camera->landmarks, &input->pictures[index]);
    return fault.moved_stickers > 0 ? "the camera has moved. Put it back, or learn the view again"
                                    : fault.text;
}

// Adds the cause of a refusal to its message, if a picture shows one.
static void explain(const ViewScan *input, ViewOutcome outcome, Error *error)
{
    for (int i = 0; i < input->file.count; i++) {
        const char *fault = fault_of(input, i);
        if (fault) {
            error_add_context(error, "picture %s: %s. " SCAN_WAS_REFUSED,
                              input->file.cameras[i].name.text, fault);
            return;
        }
    }
    if (outcome.verdict == VIEW_UNFAMILIAR)
        error_append(error,
                     ". Check that picture %s shows the same cube, from the same camera, as the "
                     "examples did",
                     input->file.cameras[outcome.worst_frame].name.text);
    else
        error_append(error, ". Scan again, or add examples in this light and learn the view again");
}

// If the slivers show that a cube is another way up, it is read again with those centres, or else
// refused.
static ViewOutcome follow_slivers(ViewScan *input, ViewOutcome outcome, Scan *scan, Error *error)
{
    ViewFile *file = &input->file;
    StickerCosts costs = {.size = file->size};
    for (int i = 0; i < file->count; i++)
        slivers_add_costs(&file->cameras[i].slivers, &file->cameras[i].view, &input->pictures[i],
                          &scan->cube, &costs);
    const WayUp way = way_up_likeliest(&costs, file->cameras->view.appearance.centres);
    if (way.lead_over_usual < SLIVERS_DOUBT)
        return outcome;
    if (way.lead < SLIVERS_SURE) {
        error_record(error, ERROR_FAILED, "%s", VIEW_TURNED_CUBE);
        outcome.verdict = VIEW_MISBUILT;
        return outcome;
    }
    for (int i = 0; i < file->count; i++)
        memcpy(file->cameras[i].view.appearance.centres, way.centres, sizeof way.centres);
    outcome = view_read(input->frames, file->count, scan, error);
    scan->rests_on_upright = false;
    return outcome;
}

static bool read_cube(ViewScan *input, Scan *scan, Error *error)
{
    view_file_sample(&input->file, input->pictures, input->frames);
    ViewOutcome outcome = view_read(input->frames, input->file.count, scan, error);
    if (!mixups_check(&input->file, input->pictures, outcome.verdict, error))
        return false;
    if (outcome.verdict == VIEW_SURE ? scan->rests_on_upright : outcome.verdict != VIEW_UNFAMILIAR)
        outcome = follow_slivers(input, outcome, scan, error);
    if (outcome.verdict == VIEW_UNSURE || outcome.verdict == VIEW_UNFAMILIAR)
        explain(input, outcome, error);
    return outcome.verdict == VIEW_SURE;
}

bool view_scan_annotate(const LearntCamera *camera, const Picture *picture, const Scan *scan,
                        const char *folder, Error *error)
{
    const ViewFrame whole = view_frame(&camera->view, &(ViewSample){0});
    const SampledFrame frame = {picture, camera->view.size, camera->view.patches, whole.stickers,
                                ""};
    char name[PATH_MAX] = "";
    char path[PATH_MAX];
    text_append(name, sizeof name, "%s-seen.png", camera->name.text);
    return file_make_folders(folder, error) && file_join_path(path, folder, name, error) &&
           annotate_frame(&frame, scan, path, error);
}

static bool scan_loaded(ViewScan *input, const char *folder, const char *annotated, Scan *scan,
                        Error *error)
{
    const bool is_read = read_cube(input, scan, error) || FAIL_IN(error, "%s", folder);
    for (int i = 0; annotated && i < input->file.count; i++)
        if (!view_scan_annotate(&input->file.cameras[i], &input->pictures[i], scan, annotated,
                                error))
            return false;
    return is_read;
}

bool view_scan_folder(const char *folder, const char *view_path, int size, const char *annotated,
                      Scan *scan, Error *error)
{
    *scan = (Scan){0};
    ViewScan *input = memory_new(1, sizeof *input, error);
    if (!input)
        return false;
    const bool ok = load(input, folder, view_path, size, error) &&
                    scan_loaded(input, folder, annotated, scan, error);
    for (int i = 0; i < PICTURE_SET_MAX; i++)
        picture_release(&input->pictures[i]);
    free(input);
    return ok;
}

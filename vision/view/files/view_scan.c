// Loads a view file and its pictures, reads the cube, and explains a refusal.
#include "vision/view/files/view_scan.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "vision/photos/annotate.h"
#include "vision/refusal/picture_fault.h"
#include "vision/refusal/view_fault.h"
#include "vision/view/read.h"

typedef struct {
    ViewFile file;
    Picture pictures[PICTURE_SET_MAX];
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

// Reads the cube with the pictures that have a bit in `mirrored` mirrored, and then turned.
static ViewOutcome read_mirrored(const ViewScan *input, unsigned mirrored, int quarters, Scan *scan,
                                 Error *error)
{
    ViewFrame frames[PICTURE_SET_MAX];
    for (int i = 0; i < input->file.count; i++) {
        const View *view = &input->file.cameras[i].view;
        Picture copy = {0};
        const bool mirrors =
            mirrored >> i & 1 && opencv_rotate(&input->pictures[i], true, quarters, &copy, error);
        const ViewSample sample = view_sample(view, mirrors ? &copy : &input->pictures[i]);
        frames[i] = view_frame(view, &sample);
        picture_release(&copy);
    }
    return view_read(frames, input->file.count, scan, error);
}

static bool reads_mirrored(const ViewScan *input, unsigned mirrored)
{
    Scan scan;
    Error ignored;
    return read_mirrored(input, mirrored, 0, &scan, &ignored).verdict == VIEW_SURE ||
           read_mirrored(input, mirrored, 2, &scan, &ignored).verdict == VIEW_SURE;
}

// Returns a picture's fault, or NULL. A mirror comes first, since it can pass for a shift.
static const char *fault_of(const ViewScan *input, int index)
{
    const LearntCamera *camera = &input->file.cameras[index];
    const int count = input->file.count;
    if (reads_mirrored(input, 1U << index) ||
        (index == 0 && count > 1 && reads_mirrored(input, (1U << count) - 1)))
        return "the picture is mirrored. Turn the camera's mirroring off, or learn the view again";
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

static bool read_cube(const ViewScan *input, Scan *scan, Error *error)
{
    const ViewOutcome outcome = read_mirrored(input, 0, 0, scan, error);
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

static bool scan_loaded(const ViewScan *input, const char *folder, const char *annotated,
                        Scan *scan, Error *error)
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

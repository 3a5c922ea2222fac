// Looks first at the cube's surroundings. Where those are too plain, it tries whether the cube
// reads better with a mix-up undone.
#include "vision/view/files/mixups.h"

#include "common/picture/opencv.h"

#include <string.h>

static const double CLEAR_GAIN = 0.5; // in the mean log-likelihood of a reading

// The pictures as they were given, and what other arrangements of them must beat.
typedef struct {
    const ViewFile *file;
    const Picture *pictures;
    double least_log_likelihood;
} Trial;

static bool refuse_swapped(const ViewFile *file, int index, int other, Error *error)
{
    return FAIL(error, ERROR_FAILED,
                "picture %s seems to be from the camera of picture %s. Give each camera's picture "
                "the name that it had in the examples",
                file->cameras[index].name.text, file->cameras[other].name.text);
}

static bool refuse_layout(const ViewFile *file, int index, SceneLayout layout, Error *error)
{
    const char *const mirrored = "the picture is mirrored. Turn the camera's mirroring off";
    const char *const halves = "the picture's halves are swapped. Swap the cameras back";
    const char *const faults[SCENE_LAYOUTS] = {[SCENE_MIRRORED] = mirrored,
                                               [SCENE_FLIPPED] = mirrored,
                                               [SCENE_UPSIDE_DOWN] =
                                                   "the picture is upside down. Turn it back",
                                               [SCENE_SIDES_SWAPPED] = halves,
                                               [SCENE_ENDS_SWAPPED] = halves};
    return FAIL(error, ERROR_FAILED, "picture %s: %s, or learn the view again",
                file->cameras[index].name.text, faults[layout]);
}

static bool check_scene(const ViewFile *file, const Picture *picture, int index, Error *error)
{
    const ViewScene *usual = &file->cameras[index].scene;
    const ViewScene seen = scene_learn(picture, 1);
    for (int other = 0; other < file->count; other++)
        if (scene_is_other(&seen, usual, &file->cameras[other].scene))
            return refuse_swapped(file, index, other, error);
    for (SceneLayout layout = SCENE_MIRRORED; layout < SCENE_LAYOUTS; layout++) {
        const ViewScene rearranged = scene_rearranged(usual, layout);
        if (scene_is_other(&seen, usual, &rearranged))
            return refuse_layout(file, index, layout, error);
    }
    return true;
}

static bool reads_better(const Trial *trial, const Picture *pictures)
{
    const int count = trial->file->count;
    ViewFrame frames[PICTURE_SET_MAX];
    view_file_sample(trial->file, pictures, frames);
    return view_log_likelihood(frames, count) > trial->least_log_likelihood &&
           view_read(frames, count, &(Scan){0}, &(Error){0}).verdict == VIEW_SURE;
}

static bool check_swap(const Trial *trial, int one, int other, Error *error)
{
    Picture swapped[PICTURE_SET_MAX];
    memcpy(swapped, trial->pictures, (size_t)trial->file->count * sizeof *swapped);
    swapped[one] = trial->pictures[other];
    swapped[other] = trial->pictures[one];
    return !reads_better(trial, swapped) || refuse_swapped(trial->file, one, other, error);
}

// Tries the pictures from `first` to `last` mirrored, and then turned by `quarters`.
static bool reads_mirrored(const Trial *trial, int first, int last, int quarters)
{
    Picture mirrored[PICTURE_SET_MAX];
    memcpy(mirrored, trial->pictures, (size_t)trial->file->count * sizeof *mirrored);
    int made = first;
    while (made <= last &&
           opencv_rotate(&trial->pictures[made], true, quarters, &mirrored[made], &(Error){0}))
        made++;
    const bool reads = made > last && reads_better(trial, mirrored);
    while (made > first)
        picture_release(&mirrored[--made]);
    return reads;
}

static bool check_mirrors(const Trial *trial, int first, int last, Error *error)
{
    if (reads_mirrored(trial, first, last, 0) || reads_mirrored(trial, first, last, 2))
        return refuse_layout(trial->file, first, SCENE_MIRRORED, error);
    return true;
}

bool mixups_check(const ViewFile *file, const Picture *pictures, ViewVerdict verdict, Error *error)
{
    const int count = file->count;
    for (int i = 0; i < count; i++)
        if (!check_scene(file, &pictures[i], i, error))
            return false;
    ViewFrame frames[PICTURE_SET_MAX];
    view_file_sample(file, pictures, frames);
    // Pictures that are far from any cube need not fit better to be beaten by ones that show one.
    const double gain = verdict == VIEW_UNFAMILIAR ? -CLEAR_GAIN : CLEAR_GAIN;
    const Trial trial = {file, pictures, view_log_likelihood(frames, count) + gain};
    // Only a mix-up of all pictures can give a legal cube, so a sure one needs no other trial.
    const bool is_sure = verdict == VIEW_SURE;
    for (int one = 0; (!is_sure || count == 2) && one < count; one++)
        for (int other = one + 1; other < count; other++)
            if (!check_swap(&trial, one, other, error))
                return false;
    for (int i = 0; !is_sure && count > 1 && i < count; i++)
        if (!check_mirrors(&trial, i, i, error))
            return false;
    return check_mirrors(&trial, 0, count - 1, error);
}

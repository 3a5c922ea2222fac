// Locates the stickers, learns their colours, and checks each example by cross-validation. If that
// renames or removes an example, it starts again.
#include "vision/view/learning/learning.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "vision/view/learning/naming.h"
#include "vision/view/locate.h"
#include "vision/view/read.h"

#include <string.h>

enum { FOLDS = 5, ROUNDS_MAX = 6, NAMES_SHOWN = 8 };

static const double LEAST_MATCHING = 0.75; // of the stickers in view
static const double ENOUGH_SEEN = 0.75; // of all stickers, to trust the names of the colours
static const double MOST_LEFT_OUT = 1.0 / 3;

typedef enum { EXAMPLE_READ, EXAMPLE_UNREAD, EXAMPLE_RENAMED, EXAMPLE_WRONG } ExampleCheck;

typedef struct {
    ExampleFolder *examples;
    ViewFile *file;
    LearningReport *report;
    const Picture *pictures[PICTURE_SET_MAX]; // of each of the file's cameras
    View trials[PICTURE_SET_MAX]; // fitted without one fold of the examples
    ViewExample others[VIEW_EXAMPLES_MAX];
    ExampleCheck checks[EXAMPLE_FOLDERS_MAX];
} Learning;

static int count_seen(const Learning *learning)
{
    int count = 0;
    for (int place = 0; place < sticker_count(learning->file->size); place++)
        count += learning->report->is_seen[place];
    return count;
}

// Fills the file with the cameras that see the cube.
static bool learn_cameras(Learning *learning, const Cube *cubes, Error *error)
{
    const ExampleFolder *examples = learning->examples;
    ViewFile *file = learning->file;
    file->count = 0;
    memset(learning->report->is_seen, 0, sizeof learning->report->is_seen);
    for (int i = 0; i < examples->cameras; i++) {
        const Picture *pictures = examples->pictures[i];
        LearntCamera *camera = &file->cameras[file->count];
        camera->name = examples->camera_names[i];
        camera->width = pictures->width;
        camera->height = pictures->height;
        camera->example_count = examples->count;
        if (!view_locate(pictures, cubes, examples->count, &camera->view, error))
            return false;
        for (int k = 0; k < examples->count; k++)
            camera->examples[k] = view_example(&camera->view, &pictures[k], &cubes[k]);
        if (!view_fit(&camera->view, camera->examples, examples->count, error))
            return false;
        if (!view_has_colours(&camera->view))
            continue;
        for (int place = 0; place < STICKERS_MAX; place++)
            learning->report->is_seen[place] |= view_sees(&camera->view, place);
        learning->pictures[file->count++] = pictures;
    }
    return true;
}

// Takes the cubes for the examples' own, if more stickers are found with them than `most_seen`.
static bool try_naming(Learning *learning, const Cube *cubes, int *most_seen, Error *error)
{
    ExampleFolder *examples = learning->examples;
    if (!learn_cameras(learning, cubes, error))
        return false;
    if (count_seen(learning) > *most_seen) {
        *most_seen = count_seen(learning);
        memcpy(examples->cubes, cubes, (size_t)examples->count * sizeof *cubes);
    }
    return true;
}

// Learns the cameras. If the colours as written find few stickers, each example may have its own
// names for them. They are then named by the pieces, or else by the pictures.
static bool learn_with_best_naming(Learning *learning, Error *error)
{
    const ExampleFolder *examples = learning->examples;
    const double enough = ENOUGH_SEEN * sticker_count(learning->file->size);
    if (!learn_cameras(learning, examples->cubes, error))
        return false;
    int seen = count_seen(learning);
    if (seen >= enough)
        return true;
    Cube named[EXAMPLE_FOLDERS_MAX];
    for (int i = 0; i < examples->count; i++)
        named[i] = example_named_by_face(examples->cubes[i]);
    if (!try_naming(learning, named, &seen, error))
        return false;
    if (seen >= enough)
        return true;
    return naming_by_usual_colours(examples, named, error) &&
           try_naming(learning, named, &seen, error) &&
           learn_cameras(learning, examples->cubes, error);
}

// Returns the share of an example's readings that match this cube.
static double share_matching(const Learning *learning, int index, const Cube *cube)
{
    double matching = 0;
    double seen = 0;
    for (int i = 0; i < learning->file->count; i++) {
        ViewExample example = learning->file->cameras[i].examples[index];
        bool matches[STICKERS_MAX];
        memcpy(example.colours, cube->colour, sizeof example.colours);
        view_match(&learning->trials[i], &example, matches);
        for (int place = 0; place < STICKERS_MAX; place++) {
            matching += matches[place];
            seen += view_sees(&learning->trials[i], place);
        }
    }
    return matching / seen;
}

static ExampleCheck check_example(Learning *learning, int index)
{
    Cube *cube = &learning->examples->cubes[index];
    ViewFrame frames[PICTURE_SET_MAX];
    for (int i = 0; i < learning->file->count; i++)
        frames[i] =
            view_frame(&learning->trials[i], &learning->file->cameras[i].examples[index].sample);
    Scan scan;
    const bool is_sure =
        view_read(frames, learning->file->count, &scan, &(Error){0}).verdict == VIEW_SURE;
    if (is_sure && memcmp(scan.cube.colour, cube->colour, (size_t)sticker_count(cube->size)) == 0)
        return EXAMPLE_READ;
    bool is_other = false; // an example that lay another way up differs only in hidden centres
    for (int place = 0; is_sure && place < sticker_count(cube->size); place++)
        is_other |=
            learning->report->is_seen[place] && scan.cube.colour[place] != cube->colour[place];
    if (!is_other && share_matching(learning, index, cube) >= LEAST_MATCHING)
        return EXAMPLE_UNREAD;
    for (int rotation = 1; rotation < ROTATION_COUNT; rotation++) {
        const Cube renamed = example_renamed(cube, (Symmetry)rotation);
        if (share_matching(learning, index, &renamed) >= LEAST_MATCHING) {
            *cube = renamed;
            return EXAMPLE_RENAMED;
        }
    }
    return EXAMPLE_WRONG;
}

static bool fit_without_fold(Learning *learning, int fold, Error *error)
{
    for (int i = 0; i < learning->file->count; i++) {
        const LearntCamera *camera = &learning->file->cameras[i];
        int count = 0;
        for (int k = 0; k < camera->example_count; k++)
            if (k % FOLDS != fold)
                learning->others[count++] = camera->examples[k];
        learning->trials[i] = camera->view;
        if (!view_fit(&learning->trials[i], learning->others, count, error))
            return false;
        if (!view_has_colours(&learning->trials[i]))
            learning->trials[i] = camera->view;
    }
    return true;
}

// Checks every example, and sets `is_settled` unless one had to be renamed or removed.
static bool cross_validate(Learning *learning, bool *is_settled, Error *error)
{
    ExampleFolder *examples = learning->examples;
    LearningReport *report = learning->report;
    const int count = examples->count;
    for (int fold = 0; fold < FOLDS; fold++) {
        if (!fit_without_fold(learning, fold, error))
            return false;
        for (int i = fold; i < count; i += FOLDS)
            learning->checks[i] = check_example(learning, i);
    }
    *is_settled = true;
    report->read = 0;
    for (int i = 0; i < count; i++) {
        const ExampleCheck check = learning->checks[i];
        report->read += check == EXAMPLE_READ;
        *is_settled &= check == EXAMPLE_READ || check == EXAMPLE_UNREAD;
        if (check != EXAMPLE_WRONG)
            continue;
        const int index = i - (count - examples->count);
        memcpy(report->left_out[report->left_out_count++], examples->names[index], NAME_MAX + 1);
        example_folder_remove(examples, index);
    }
    return true;
}

static bool refuse_disagreement(const LearningReport *report, Error *error)
{
    error_record(error, ERROR_FAILED, "too many examples disagree with their pictures:");
    for (int i = 0; i < report->left_out_count && i < NAMES_SHOWN; i++)
        error_append(error, "%s %s", i ? "," : "", text_quote(report->left_out[i]).text);
    error_append(error, "%s. Check their files expected, and that the cameras did not move",
                 report->left_out_count > NAMES_SHOWN ? " and more" : "");
    return false;
}

static bool refuse_blind_spots(const Learning *learning, Error *error)
{
    const int size = learning->file->size;
    int seen[FACE_COUNT] = {0};
    for (int place = 0; place < sticker_count(size); place++)
        seen[sticker_face(size, place)] += learning->report->is_seen[place];
    error_record(error, ERROR_FAILED,
                 "the pictures do not tell enough to read a cube. Stickers found, of %d a face:",
                 size * size);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        error_append(error, "%s %c %d", face ? "," : "", FACE_LETTERS[face], seen[face]);
    error_append(error, ". Add examples of well scrambled cubes, or a camera that shows the rest");
    return false;
}

// Returns whether a 3x3x3's centres can neither be seen nor assumed.
static bool are_centres_unknown(const Learning *learning)
{
    const int size = learning->file->size;
    unsigned axes = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (learning->report->is_seen[view_centre(size, face)])
            axes |= 1U << face_axis(face);
    return size % 2 && !learning->file->cameras->view.appearance.has_fixed_centres &&
           __builtin_popcount(axes) < 2;
}

// Learns what the settled view needs for noticing mistakes.
static bool learn_checks(Learning *learning, Error *error)
{
    const int count = learning->examples->count;
    for (int i = 0; i < learning->file->count; i++) {
        LearntCamera *camera = &learning->file->cameras[i];
        const Picture *pictures = learning->pictures[i];
        camera->scene = scene_learn(pictures, count);
        camera->slivers = slivers_find(&camera->view, camera->examples, pictures, count);
        if (!shift_find_landmarks(&camera->view, pictures, count, &camera->landmarks, error))
            return false;
    }
    return true;
}

static bool finish(Learning *learning, Error *error)
{
    if (learning->report->read > 0)
        return learn_checks(learning, error);
    if (are_centres_unknown(learning))
        return FAIL(error, ERROR_FAILED,
                    "the centres are hidden, and the cube was not always the same way up, so no "
                    "scan could tell where they are. Put the cube in the same way up for every "
                    "example and scan, or let the cameras see the centres");
    return refuse_blind_spots(learning, error);
}

static bool learn(Learning *learning, Error *error)
{
    const ExampleFolder *examples = learning->examples;
    const int given = examples->count;
    if (!learn_with_best_naming(learning, error))
        return false;
    for (int round = 0; round < ROUNDS_MAX; round++) {
        bool is_settled = false;
        if (round && !learn_cameras(learning, examples->cubes, error))
            return false;
        if (!learning->file->count)
            return FAIL(error, ERROR_FAILED,
                        "no sticker was found in the pictures. Check that the cubes are scrambled, "
                        "each in its own way; that each file expected has the cube as it lay; and "
                        "that the cameras did not move");
        if (!cross_validate(learning, &is_settled, error))
            return false;
        if (is_settled)
            return finish(learning, error);
        if (examples->count < VIEW_LOCATE_LEAST ||
            learning->report->left_out_count > MOST_LEFT_OUT * given)
            break;
    }
    return refuse_disagreement(learning->report, error);
}

bool learning_run(ExampleFolder *examples, ViewFile *file, LearningReport *report, Error *error)
{
    Learning *learning = memory_new(1, sizeof *learning, error);
    if (!learning)
        return false;
    learning->examples = examples;
    learning->file = file;
    learning->report = report;
    file->size = examples->cubes->size;
    const bool ok = learn(learning, error);
    free(learning);
    return ok;
}

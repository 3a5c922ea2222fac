// learn: a view file from pictures of known cubes.
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/clock.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "controller/history/record.h"
#include "vision/view/files/view_scan.h"
#include "vision/view/learning/learning.h"

#include <string.h>

static const double FEW_READ = 0.8; // of the examples

typedef struct {
    ExampleFolder examples;
    ViewFile file;
    LearningReport report;
} LearnJob;

// Returns what was learnt of one of the examples' cameras, or NULL if it sees no sticker.
static const LearntCamera *learnt_camera(const LearnJob *job, int index)
{
    for (int i = 0; i < job->file.count; i++)
        if (strcmp(job->file.cameras[i].name.text, job->examples.camera_names[index].text) == 0)
            return &job->file.cameras[i];
    return NULL;
}

static bool annotate(const LearnJob *job, const char *folder, Error *error)
{
    for (int i = 0; folder && job->examples.count && i < job->examples.cameras; i++) {
        const LearntCamera *camera = learnt_camera(job, i);
        if (camera &&
            !view_scan_annotate(camera, job->examples.pictures[i], &(Scan){0}, folder, error))
            return false;
    }
    return true;
}

static bool hides_a_piece(const LearnJob *job)
{
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const Orbit *orbit = orbit_of(job->file.size, kind);
        for (int slot = 0; orbit->facets > 1 && slot < orbit->slots; slot++) {
            bool is_seen = false;
            for (int facet = 0; facet < orbit->facets; facet++)
                is_seen |= job->report.is_seen[orbit->sticker[slot][facet]];
            if (!is_seen)
                return true;
        }
    }
    return false;
}

static bool has_other_hidden_centre(const LearnJob *job, const Cube *cube)
{
    const Appearance *appearance = &job->file.cameras->view.appearance;
    for (Face face = FACE_U; appearance->has_fixed_centres && face < FACE_COUNT; face++) {
        const int centre = view_centre(cube->size, face);
        if (!job->report.is_seen[centre] && cube->colour[centre] != appearance->centres[face])
            return true;
    }
    return false;
}

static void warn(App *app, const LearnJob *job)
{
    Error notice;
    for (int i = 0; i < job->report.left_out_count; i++) {
        error_record(&notice, ERROR_NONE,
                     "example %s was left out: its pictures do not show the cube in its file "
                     "expected",
                     text_quote(job->report.left_out[i]).text);
        app_notice(app, notice.message);
    }
    for (int i = 0; i < job->examples.cameras; i++) {
        error_record(&notice, ERROR_NONE, "picture %s was left out: no sticker was found in it",
                     text_quote(job->examples.camera_names[i].text).text);
        if (!learnt_camera(job, i))
            app_notice(app, notice.message);
    }
    for (int i = 0; i < job->examples.count; i++) {
        error_record(&notice, ERROR_NONE,
                     "example %s lay another way up than most, and some centres are hidden; for "
                     "a scan, put the cube in as in the other examples",
                     text_quote(job->examples.names[i]).text);
        if (has_other_hidden_centre(job, &job->examples.cubes[i]))
            app_notice(app, notice.message);
    }
    if (hides_a_piece(job))
        app_notice(app, "no sticker of some corner or edge is seen, so a scan cannot notice if "
                        "that piece is twisted or flipped");
    if (job->report.read < FEW_READ * job->examples.count)
        app_notice(app, "many scans will be refused; add examples, or light the cube more evenly");
}

static json_t *describe(const LearnJob *job, const char *path, int64_t start_ns)
{
    const int size = job->file.size;
    json_t *unseen = json_array();
    for (int place = 0; place < sticker_count(size); place++)
        if (!job->report.is_seen[place])
            json_array_append_new(unseen, json_string(sticker_name(size, place).text));
    json_t *left_out = json_array();
    for (int i = 0; i < job->report.left_out_count; i++)
        json_array_append_new(left_out, record_text(job->report.left_out[i]));
    const int seen = sticker_count(size) - (int)json_array_size(unseen);
    return json_pack("{so si si si so si so sf}", "view", record_text(path), "size", size,
                     "examples", job->examples.count, "read", job->report.read, "left_out",
                     left_out, "seen", seen, "unseen", unseen, "learn_ms",
                     clock_to_ms(clock_real_ns() - start_ns));
}

static bool learn(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const char *folder = request_text(parameters, "folder");
    const char *path = request_text(parameters, "save");
    if (!folder || !path)
        return FAIL(error, ERROR_INPUT,
                    "give a folder of examples and a file for the view, as in: fourfold learn "
                    "examples/ --save view.json");
    const int64_t start_ns = clock_real_ns();
    LearnJob *job = memory_new(1, sizeof *job, error);
    if (!job)
        return false;
    bool ok = example_folder_load(folder, &job->examples, error) &&
              (learning_run(&job->examples, &job->file, &job->report, error) ||
               FAIL_IN(error, "%s", folder));
    // The pictures are of most use when learning has failed.
    ok = annotate(job, request_text(parameters, "annotate"), error) && ok &&
         view_file_save(&job->file, path, error);
    if (ok) {
        warn(app, job);
        *result = describe(job, path, start_ns);
    }
    example_folder_release(&job->examples);
    free(job);
    return ok && reply_made(*result, error);
}

static const Parameter FOLDER = {
    .name = "folder",
    .type = PARAMETER_TEXT,
    .value = "DIR",
    .help = "a folder of examples; each is a folder with pictures and the file expected",
    .is_operand = true};
static const Parameter SAVE = {
    .name = "save", .type = PARAMETER_TEXT, .value = "FILE", .help = "write the view there"};
static const Parameter ANNOTATE = {.name = "annotate",
                                   .type = PARAMETER_TEXT,
                                   .value = "DIR",
                                   .help = "write pictures of where the stickers were found there"};

const Command COMMAND_LEARN = {
    .name = "learn",
    .summary = "Learn fixed cameras from pictures of known cubes, for scan --view",
    .usage = "DIR --save FILE",
    .examples = "fourfold learn examples/ --save view.json\n"
                "fourfold learn examples/ --save view.json --annotate seen/",
    .parameters = (const Parameter *const[]){&FOLDER, &SAVE, &ANNOTATE, NULL},
    .handler = learn,
};

// frames, film, verify, archive and export: the history for clients that cannot read its file.
#include "app/commands/command.h"
#include "app/commands/history/csv.h"
#include "app/commands/history/replay.h"
#include "app/commands/history/selection.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/display/keyframe_json.h"
#include "app/display/pictures.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/text/state.h"
#include "controller/history/evidence/folder.h"
#include "controller/history/evidence/motion_log.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

enum { FRAME_SIDE = 640, CSV_PAGE = 500, JSON_PAGE = 10, ARCHIVE_PAGE_BYTES = 450000 };

typedef bool AttemptReader(History *history, json_t *record, const json_t *parameters,
                           json_t **result, Error *error);

static bool with_attempt(AttemptReader *read, const json_t *parameters, json_t **result,
                         Error *error)
{
    const int64_t id = request_integer(parameters, "id", 0);
    if (!id)
        return FAIL(error, ERROR_INPUT, "give the attempt's id");
    History *history = selection_open(parameters, false, error);
    json_t *record = history ? history_record(history, id, true, error) : NULL;
    const bool ok = record && read(history, record, parameters, result, error);
    json_decref(record);
    history_free(history);
    return ok;
}

typedef struct {
    json_t *frames;
    json_int_t pictured; // the index of the one whose picture is wanted, or -1
} FrameListing;

static bool list_frame(void *context, json_t *about, const void *jpeg, size_t size, Error *error)
{
    const FrameListing *listing = context;
    Picture picture = {0};
    const bool ok =
        (json_int_t)json_array_size(listing->frames) != listing->pictured ||
        (picture_decode(jpeg, size, FRAME_SIDE, &picture, error) &&
         json_object_update_new(about, pictures_json(&picture, FRAME_SIDE, error)) == 0);
    picture_release(&picture);
    json_object_del(about, "stickers");
    json_array_append(listing->frames, about);
    return ok;
}

static bool list_frames(History *history, json_t *record, const json_t *parameters, json_t **result,
                        Error *error)
{
    FrameListing listing = {json_array(), request_integer(parameters, "picture", -1)};
    const bool ok = history_each_frame(history, request_integer(record, "id", 0), list_frame,
                                       &listing, error) &&
                    reply_made(*result = json_pack("{sO}", "frames", listing.frames), error);
    json_decref(listing.frames);
    return ok;
}

// Returns a recorded group's keyframe. Its actions are stretched to the time that the group really
// took. The film has reached `shown_ms`, which this moves on.
static json_t *keyframe_of_record(Mechanics *mechanics, bool knows_cube,
                                  const RecordedGroup *recorded, double until_ms, long *shown_ms)
{
    const Group *group = &recorded->group;
    const double at_ms = recorded->at_ms;
    const double actual_ms = recorded->actual_ms;
    const double stretch = actual_ms / fmax(1, group_motion_ms(group));
    JointMotion motions[JOINT_COUNT];
    for (int i = 0; i < group->count; i++) {
        const Action *action = &group->actions[i];
        motions[i] = (JointMotion){.joint = action->joint,
                                   .from = action->from,
                                   .to = action->to,
                                   .start_ms = (int)(stretch * action->delay_ms),
                                   .ms = (int)(stretch * action->duration_ms),
                                   .command = action->command};
    }
    const int ms = (int)(lround(fmax(until_ms, at_ms + actual_ms)) - lround(at_ms));
    Keyframe keyframe = keyframe_play_group(mechanics, knows_cube, motions, group->count, ms);
    keyframe_cut_start(&keyframe, (int)(*shown_ms - lround(at_ms)));
    *shown_ms += keyframe.ms;
    return keyframe_json_of_group(&keyframe);
}

static bool add_keyframes(const Rig *rig, const json_t *record, json_t *keyframes, Error *error)
{
    const char *state = request_text(record, "state");
    Cube cube;
    const bool knows_cube = state && state_parse(state, rig->kinematics.size, NULL, &cube, error);
    cube = knows_cube ? cube : cube_solved(rig->kinematics.size);
    Mechanics mechanics = mechanics_from_cube(rig, &cube);
    MotionLog log;
    const bool ok = motion_log_read(&log, record, &rig->kinematics, error);
    double joints[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        joints[joint] = log.start.at[joint];
    mechanics_set_positions(&mechanics, joints);
    long shown_ms = ok && log.count ? lround(log.groups[0].at_ms) : 0;
    const Keyframe still = keyframe_play_group(&mechanics, knows_cube, NULL, 0, (int)shown_ms);
    json_array_append_new(keyframes, keyframe_json_of_group(&still));
    for (size_t i = 0; ok && i < log.count; i++)
        json_array_append_new(keyframes,
                              keyframe_of_record(&mechanics, knows_cube, &log.groups[i],
                                                 i + 1 < log.count ? log.groups[i + 1].at_ms : 0,
                                                 &shown_ms));
    motion_log_release(&log);
    return ok;
}

static bool make_film(History *history, json_t *record, const json_t *parameters, json_t **result,
                      Error *error)
{
    (void)history, (void)parameters;
    Rig rig;
    json_t *keyframes = json_array();
    const bool ok = rig_parse(request_text(record, "configuration"), "rig",
                              (int)puzzle_from_name(request_text(record, "puzzle")), &rig, error) &&
                    add_keyframes(&rig, record, keyframes, error) &&
                    reply_made(*result = json_pack("{sO}", "keyframes", keyframes), error);
    json_decref(keyframes);
    return ok;
}

// Checks an attempt by way of a temporary folder of evidence, just as a user would.
static bool check_evidence(History *history, json_t *record, const json_t *parameters,
                           json_t **result, Error *error)
{
    (void)parameters;
    char *folder = evidence_make_temporary_folder(error);
    const bool ok = folder && evidence_write(history, record, folder, error) &&
                    replay_check_folder(folder, result, error);
    evidence_remove_temporary_folder(folder);
    return ok;
}

// The archive is made anew for each page. Its hash shows a client that it is still the same one.
static bool give_archive_page(History *history, json_t *record, const json_t *parameters,
                              json_t **result, Error *error)
{
    size_t size = 0;
    char *bytes = evidence_archive(history, record, &size, error);
    if (!bytes)
        return false;
    const uint64_t after = (uint64_t)request_integer(parameters, "after", 0);
    const size_t start = after < size ? (size_t)after : size;
    const size_t end = size - start > ARCHIVE_PAGE_BYTES ? start + ARCHIVE_PAGE_BYTES : size;
    *result =
        json_pack("{so so? sI so}", "zip", pictures_encode(bytes + start, end - start), "next",
                  end < size ? json_integer((json_int_t)end) : NULL, "size", (json_int_t)size,
                  "hash", json_sprintf("%016llx", (unsigned long long)XXH3_64bits(bytes, size)));
    free(bytes);
    return reply_made(*result, error);
}

static bool archive(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    return with_attempt(give_archive_page, parameters, result, error);
}

static bool frames(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    return with_attempt(list_frames, parameters, result, error);
}

static bool film(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    return with_attempt(make_film, parameters, result, error);
}

static bool verify(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    return with_attempt(check_evidence, parameters, result, error);
}

typedef struct {
    FILE *stream;
    bool is_csv;
    json_int_t last_id;
} ExportPage;

static void write_record(void *context, json_t *record)
{
    ExportPage *page = context;
    page->last_id = request_integer(record, "id", 0);
    if (page->is_csv) {
        csv_write_row(page->stream, record);
        return;
    }
    json_dumpf(record, page->stream, JSON_REAL_PRECISION(12));
    fputc('\n', page->stream);
}

static bool export_page(App *app, History *history, HistoryQuery *query, const json_t *parameters,
                        json_t **result, Error *error)
{
    (void)app;
    char *text = NULL;
    size_t size = 0;
    ExportPage page = {open_memstream(&text, &size), !request_chose(parameters, "format", "json"),
                       0};
    query->in_full = !page.is_csv;
    query->after = request_integer(parameters, "after", 0);
    query->most = page.is_csv ? CSV_PAGE : JSON_PAGE;
    if (!page.stream)
        return reply_made(NULL, error);
    if (page.is_csv && !query->after)
        csv_write_header(page.stream);
    bool ok = history_each(history, query, write_record, &page, error);
    ok = (fclose(page.stream) == 0 || reply_made(NULL, error)) && ok &&
         reply_made(*result = json_pack("{ss so?}", "text", text, "next",
                                        page.last_id ? json_integer(page.last_id) : NULL),
                    error);
    free(text);
    return ok;
}

static bool export_attempts(App *app, const json_t *parameters, json_t **result, Error *error)
{
    return selection_read(export_page, app, parameters, result, error);
}

static const Parameter PICTURE = {.name = "picture", .type = PARAMETER_INTEGER, .most = INT32_MAX};
static const Parameter FORMAT = {.name = "format", .type = PARAMETER_CHOICE, .value = "csv|json"};
static const Parameter AFTER = {.name = "after", .type = PARAMETER_INTEGER, .most = INT64_MAX};
static const Parameter *const ONLY_ID[] = {&PARAMETER_ID, NULL};

const Command COMMAND_FRAMES = {.name = "frames",
                                .parameters =
                                    (const Parameter *const[]){&PARAMETER_ID, &PICTURE, NULL},
                                .thread = THREAD_JOB,
                                .handler = frames};
const Command COMMAND_FILM = {
    .name = "film", .parameters = ONLY_ID, .thread = THREAD_JOB, .handler = film};
const Command COMMAND_VERIFY = {
    .name = "verify", .parameters = ONLY_ID, .thread = THREAD_JOB, .handler = verify};
const Command COMMAND_ARCHIVE = {.name = "archive",
                                 .parameters =
                                     (const Parameter *const[]){&PARAMETER_ID, &AFTER, NULL},
                                 .thread = THREAD_JOB,
                                 .handler = archive};
const Command COMMAND_EXPORT = {
    .name = "export",
    .parameters = (const Parameter *const[]){&FORMAT, &AFTER, &PARAMETER_KIND, &PARAMETER_OF_PUZZLE,
                                             &PARAMETER_SETUP, &PARAMETER_WITH_LABEL, NULL},
    .thread = THREAD_JOB,
    .handler = export_attempts};

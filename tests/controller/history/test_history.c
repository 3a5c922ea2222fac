// Tests of the history's averages, summaries, paging and pruning of frames.
#include "common/base/io/file.h"
#include "controller/history/figures/averages.h"
#include "controller/history/history.h"
#include "tests/support/support.h"

#define AVERAGE(...)                                                                               \
    average_of((const int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t))

TEST(averages_drop_the_best_and_the_worst_and_count_in_hundredths)
{
    assert_int_equal(AVERAGE(1000, 9000, 2000, 3000, 4000), 3000);
    assert_int_equal(AVERAGE(1000, RESULT_DNF, 2000, 3000, 7000), 4000);
    assert_int_equal(AVERAGE(1000, RESULT_DNF, 2000, RESULT_DNF, 7000), RESULT_DNF);
    assert_int_equal(AVERAGE(0, 9000, 2009, 2009, 2019), 2000); // 2.00, 2.00 and 2.01
    assert_int_equal(AVERAGE(0, 9000, 2000, 2010, 2010), 2010);
    assert_int_equal(AVERAGE(0, 10, 10, 10, 10, 10, 20, 20, 20, 20, 20, RESULT_DNF),
                     20); // a half goes up
}

static History *history_in(const char *folder, bool to_write)
{
    char path[PATH_MAX];
    assert_ok(file_join_path(path, folder, "history.db", &error));
    History *history = history_open(path, to_write, &error);
    assert_ok(history);
    return history;
}

static int64_t arm(History *history, const char *kind)
{
    json_t *row =
        json_pack("{ss si ss ss ss si si si}", "kind", kind, "size", 4, "rig", "quad",
                  "configuration", "", "version", "0", "speed", 100, "time", 0, "threads", 1);
    int64_t id = 0;
    assert_ok(history_arm(history, row, &id, &error));
    json_decref(row);
    return id;
}

// A time of 0 is a DNF.
static int64_t add(History *history, const char *kind, int total_ms)
{
    const int64_t id = arm(history, kind);
    json_t *result = json_pack("{sb s{si si si si}}", "solved", total_ms > 0, "ms", "total",
                               total_ms, "scan", 0, "think", 0, "move", total_ms);
    assert_ok(history_finish(history, result, &error));
    json_decref(result);
    return id;
}

static void check_summary(History *history, const char *kind, const char *expected)
{
    json_t *summary = history_summary(history, &(HistoryQuery){.kind = kind}, false, &error);
    json_t *wanted = json_loads(expected, 0, NULL);
    assert_ok(summary && wanted);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (wanted, name, value)
        if (!json_equal(value, json_object_get(summary, name)))
            fail_msg("%s in %s", name, json_dumps(summary, 0));
    json_decref(summary);
    json_decref(wanted);
}

TEST(figures_keep_kinds_apart_and_an_attempt_counts_once_its_program_has_gone)
{
    const char *folder = scratch_folder();
    History *writer = history_in(folder, true);
    for (const int *ms = (const int[]){5000, 4000, 0, 6000, 7000, 0, -1}; *ms >= 0; ms++)
        add(writer, "real", *ms);
    add(writer, "practice", 1000);
    arm(writer, "real");
    history_mark_start(writer);
    History *reader = history_in(folder, false);
    check_summary(reader, NULL,
                  "{\"kind\": \"practice\", \"attempts\": 1, \"average_of_5\": null}");
    check_summary(reader, "real",
                  "{\"attempts\": 6, \"solved\": 4, \"best\": {\"id\": 2, \"ms\": 4000}, "
                  "\"average_of_5\": {\"current\": \"DNF\", \"best\": 6000}}");
    history_free(writer);
    check_summary(reader, NULL, "{\"kind\": \"real\", \"attempts\": 7, \"solved\": 4}");
    history_free(reader);
}

static void note_id(void *ids, json_t *record)
{
    json_array_append(ids, json_object_get(record, "id"));
}

static void note_id_with_frames(void *ids, json_t *record)
{
    if (json_integer_value(json_object_get(record, "frame_bytes")))
        note_id(ids, record);
}

TEST(pruning_spares_the_record_and_pages_miss_no_attempt)
{
    History *history = history_in(scratch_folder(), true);
    CapturedFrame photo = {0};
    assert_ok(picture_create(&photo.picture, 400, 400, &error));
    Random random = {.state = 1};
    for (size_t i = 0; i < photo.picture.stride * 400; i++)
        photo.picture.pixels[i] = (uint8_t)random_next(&random); // about 300 kB as a JPEG
    json_t *solves = json_pack("{si}", "version", 1);
    for (int id = 1; id <= 101; id++) {
        add(history, id == 3 ? "practice" : "real", id == 2 || id == 3 ? 3000 - id : 5000);
        assert_ok(id > 6 ||
                  history_add_frames(history, id, &(CapturedFrames){.items = &photo, .count = 1},
                                     solves, 0, 1, &error));
    }
    json_t *ids = json_array();
    assert_ok(history_each(history, &(HistoryQuery){0}, note_id_with_frames, ids, &error));
    char *text = json_dumps(ids, 0);
    assert_string_equal(text, "[2, 5, 6]");
    for (int id = 1; id <= 2; id++) { // what solves had taught goes with the frames
        json_t *record = history_record(history, id, true, &error);
        assert_ok(record && history_add_solves(history, record, &error));
        assert_int_equal(json_equal(json_object_get(record, "solves"), solves), id == 2);
        json_decref(record);
    }
    json_decref(solves);
    json_array_clear(ids);
    assert_ok(history_each(history, &(HistoryQuery){.kind = "real"}, note_id, ids, &error));
    assert_int_equal(json_array_size(ids), 100);
    free(text);
    json_decref(ids);
    picture_release(&photo.picture);
    history_free(history);
}

RUN_TESTS(CASE(averages_drop_the_best_and_the_worst_and_count_in_hundredths),
          CASE(figures_keep_kinds_apart_and_an_attempt_counts_once_its_program_has_gone),
          CASE(pruning_spares_the_record_and_pages_miss_no_attempt))

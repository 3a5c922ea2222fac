// Tests of which calibration file a real robot gets, as its rig file is copied, moved and edited.
#include "calibration/storage/schema.h"
#include "calibration/storage/store/adopt.h"
#include "calibration/storage/store/find.h"
#include "common/base/io/file.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NONE = 0, UNSURE = -1 };
static const char OLD[] = "calibration-4x4x4.json";

static char folder[PATH_MAX];
static CalibrationStore store;
static Rig rig;
static json_t *results;

static void begin(void)
{
    snprintf(folder, sizeof folder, "%s", scratch_folder());
    setenv("FOURFOLD_STATE", folder, 1);
}

typedef struct {
    char text[PATH_MAX];
} FilePath;

static FilePath path_of(const char *name)
{
    FilePath path;
    assert_ok(file_join_path(path.text, folder, name, &error));
    return path;
}

static char *read_whole(const char *path)
{
    char *text = file_read_text(path, 1 << 20, &error);
    assert_ok(text);
    return text;
}

// Replaces the rest of the first line that has `old`.
static void edit(const char *name, const char *old, const char *line)
{
    static char edited[1 << 16];
    char *text = read_whole(path_of(name).text);
    const char *at = strstr(text, old);
    assert_non_null(at);
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - text), text, line, strchr(at + 1, '\n'));
    write_file(folder, name, edited, strlen(edited));
    free(text);
}

static void copy_in(const char *source, const char *name)
{
    char *text = read_whole(source);
    write_file(folder, name, text, strlen(text));
    free(text);
}

static void add_uno(const char *name, const char *port)
{
    char line[96];
    snprintf(line, sizeof line, "\nport = %s", port);
    copy_in("rigs/uno.ini", name);
    edit(name, "\nport =", line);
}

static void move(const char *from, const char *to)
{
    assert_int_equal(rename(path_of(from).text, path_of(to).text), 0);
}

static bool open_rig(const char *name, const json_t *twin)
{
    store_close(&store);
    json_decref(results);
    char *text = read_whole(path_of(name).text);
    assert_ok(rig_parse(text, name, 0, &rig, &error));
    const bool ok =
        find_calibration(&store, &rig, text, path_of(name).text, twin, &results, &error);
    free(text);
    return ok;
}

// The number that calibrate() left in the results that the rig gets, or NONE or UNSURE.
static int mark_of(const char *name)
{
    assert_ok(open_rig(name, NULL));
    assert_null(strstr(store.notice.message, "delet"));
    assert_false(results && store.ambiguity.kind != ERROR_NONE);
    return store.ambiguity.kind != ERROR_NONE
               ? UNSURE
               : (int)json_number_value(json_object_get(results, "colour_noise"));
}

static void save(json_t *made)
{
    json_t *saved = made ? store_save(&store, made, true, &error) : NULL;
    assert_ok(saved);
    json_decref(saved);
    json_decref(made);
}

static void calibrate(const char *name, int mark)
{
    assert_ok(open_rig(name, NULL));
    save(json_pack("{si si si}", "version", 1, "size", 4, "colour_noise", mark));
}

// As a user would, who follows the advice.
static void adopt_as_advised(void)
{
    char name[NAME_MAX + 1];
    const Error *advice = store.ambiguity.kind != ERROR_NONE ? &store.ambiguity : &store.notice;
    const char *at = strstr(advice->remedy.command, "--adopt ") + strlen("--adopt ");
    snprintf(name, sizeof name, "%.*s.json", (int)(strstr(at, ".json") - at), at);
    save(adopt_read(&store, &rig, name, &error));
    assert_ok(adopt_finish(&store, name, &error));
}

TEST(rigs_keep_their_own_even_with_one_name)
{
    begin();
    add_uno("first.ini", "/dev/ttyACM0");
    add_uno("second.ini", "/dev/ttyACM1");
    copy_in("rigs/gpio.ini", "third.ini");
    edit("third.ini", "name =", "name = uno");
    calibrate("first.ini", 1);
    assert_int_equal(mark_of("second.ini"), NONE);
    calibrate("second.ini", 2);
    assert_int_equal(mark_of("third.ini"), NONE);
    calibrate("third.ini", 3);
    assert_int_equal(mark_of("first.ini"), 1);
    assert_int_equal(mark_of("second.ini"), 2);
    assert_int_equal(mark_of("third.ini"), 3);
}

TEST(a_calibration_follows_a_file_that_is_moved_or_edited)
{
    begin();
    add_uno("a.ini", "/dev/ttyACM0");
    edit("a.ini", "name =", "; named after its file");
    calibrate("a.ini", 1);
    move("a.ini", "b.ini");
    edit("b.ini", "speed = 8000", "speed = 7000");
    copy_in("rigs/gpio.ini", "a.ini");
    assert_int_equal(mark_of("a.ini"), NONE);
    assert_int_equal(mark_of("b.ini"), 1);
    edit("b.ini", "/dev/ttyACM0", "/dev/serial/by-id/usb-one");
    assert_int_equal(mark_of("b.ini"), 1);
    assert_non_null(strstr(store.notice.message, "port has changed"));
    add_uno("a.ini", "/dev/ttyACM0");
    edit("a.ini", "name =", ";");
    assert_int_equal(mark_of("a.ini"), NONE);
}

TEST(two_rigs_that_swap_files_keep_their_calibrations)
{
    begin();
    add_uno("a.ini", "/dev/ttyACM0");
    add_uno("b.ini", "/dev/ttyACM1");
    calibrate("a.ini", 1);
    calibrate("b.ini", 2);
    add_uno("a.ini", "/dev/ttyACM1");
    add_uno("b.ini", "/dev/ttyACM0");
    assert_int_equal(mark_of("a.ini"), 2);
    assert_int_equal(mark_of("b.ini"), 1);
}

TEST(what_may_be_another_robot_waits_for_the_user_and_loses_nothing)
{
    static const char *const edits[][2] = {
        {"name =", "name = other"},
        {"/dev/serial/by-id/usb-one", "/dev/serial/by-id/usb-two"},
        {"\nport =", "\nport = /dev/serial/by-id/usb-one\nid = 2"}};
    for (size_t i = 0; i <= COUNT_OF(edits); i++) {
        begin();
        add_uno("a.ini", "/dev/serial/by-id/usb-one");
        calibrate("a.ini", 1);
        if (i < COUNT_OF(edits)) {
            edit("a.ini", edits[i][0], edits[i][1]);
        } else { // two wrists swap their pins
            edit("a.ini", "step_pin = D3", "step_pin = D2");
            edit("a.ini", "step_pin = D2", "step_pin = D3");
        }
        assert_int_equal(mark_of("a.ini"), UNSURE);
        adopt_as_advised();
        assert_int_equal(mark_of("a.ini"), 1);
        calibrate("a.ini", 2);
        add_uno("a.ini", "/dev/serial/by-id/usb-one");
        assert_int_equal(mark_of("a.ini"), 1);
    }
}

TEST(a_copy_of_a_rig_file_is_not_taken_for_the_original)
{
    begin();
    add_uno("a.ini", "/dev/ttyACM0");
    add_uno("copy.ini", "/dev/ttyACM0");
    calibrate("a.ini", 1);
    assert_int_equal(mark_of("copy.ini"), UNSURE);
    save(adopt_read(&store, &rig, "none", &error));
    assert_int_equal(mark_of("copy.ini"), NONE);
    assert_refused(adopt_read(&store, &rig, "none", &error), "has a calibration already");
    assert_refused(adopt_read(&store, &rig, "../a.ini", &error), "the name of a file in");
    assert_int_equal(mark_of("a.ini"), 1);
    move("a.ini", "c.ini");
    move("copy.ini", "d.ini");
    assert_int_equal(mark_of("d.ini"), UNSURE);
}

TEST(a_twin_and_the_real_robot_share_nothing)
{
    begin();
    add_uno("a.ini", "/dev/ttyACM0");
    json_t *twin = json_pack("{si si}", "flaws", 1, "seed", 1);
    assert_ok(open_rig("a.ini", twin));
    save(json_pack("{si si si}", "version", 1, "size", 4, "colour_noise", 7));
    char twins[PATH_MAX];
    memcpy(twins, store.path, sizeof twins);
    assert_int_equal(mark_of("a.ini"), NONE);
    assert_refused(adopt_read(&store, &rig, twins, &error), "only for that twin");
    copy_in(twins, strrchr(store.path, '/') + 1);
    assert_int_equal(mark_of("a.ini"), UNSURE);
    calibrate("a.ini", 1);
    json_object_set_new(twin, "seed", json_integer(2));
    assert_ok(open_rig("a.ini", twin));
    assert_null(results);
    json_decref(twin);
}

TEST(a_damaged_file_stops_only_its_own_rig)
{
    begin();
    add_uno("a.ini", "/dev/ttyACM0");
    copy_in("rigs/gpio.ini", "b.ini");
    calibrate("a.ini", 1);
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s", strrchr(store.path, '/') + 1);
    edit(name, "\"name\"", "\"name\": \"mine\",");
    edit(name, "\"file\"", "\"file\": \"\",");
    assert_int_equal(mark_of("a.ini"), UNSURE);
    write_file(folder, name, "{", 1);
    assert_int_equal(mark_of("b.ini"), NONE);
    assert_refused(open_rig("a.ini", NULL), "Mend the file");
}

// As release 0.1.0 leaves the folder. `last` was opened before or after the calibration was saved.
static void begin_as_released(const char *last, bool was_opened_later)
{
    begin();
    add_uno("uno.ini", "/dev/serial/by-id/*");
    add_uno("like-uno.ini", "/dev/serial/by-id/*");
    edit("like-uno.ini", "name =", "name = like uno");
    copy_in("rigs/gpio.ini", "gpio.ini");
    copy_in("tests/samples/calibration-v1.json", OLD);
    if (!last)
        return;
    copy_in(path_of(last).text, "active.ini");
    const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};
    assert_int_equal(
        utimensat(AT_FDCWD, path_of(was_opened_later ? OLD : "active.ini").text, long_ago, 0), 0);
}

static void assert_has_the_sample(const char *name)
{
    char *text = read_whole("tests/samples/calibration-v1.json");
    json_t *sample = json_loads(text, 0, NULL);
    for (int time = 0; time < 2; time++) {
        assert_ok(open_rig(name, NULL));
        json_object_set_new(sample, "version", json_integer(CALIBRATION_VERSION));
        assert_true(json_equal(results, sample));
    }
    char *kept = read_whole(path_of("calibration-4x4x4.json.v1").text);
    assert_string_equal(kept, text);
    free(kept);
    free(text);
    json_decref(sample);
}

TEST(version_1_goes_whole_to_the_rig_that_was_open_when_it_was_saved)
{
    begin_as_released("uno.ini", false);
    assert_int_equal(mark_of("gpio.ini"), NONE);
    copy_in("rigs/gpio.ini", "active.ini");
    assert_int_equal(mark_of("like-uno.ini"), NONE);
    edit("uno.ini", "\nport =", "\nport = /dev/ttyACM0");
    edit("uno.ini", "speed = 8000", "speed = 7000");
    assert_has_the_sample("uno.ini");
}

TEST(version_1_is_otherwise_known_by_its_numbers)
{
    static const char *const lasts[] = {NULL, "gpio.ini", "uno.ini"};
    for (size_t i = 0; i < COUNT_OF(lasts); i++) {
        begin_as_released(lasts[i], true);
        assert_int_equal(mark_of("gpio.ini"), UNSURE);
        assert_has_the_sample("uno.ini");
        assert_int_equal(mark_of("gpio.ini"), NONE);
        assert_int_equal(mark_of("like-uno.ini"), NONE);
    }
}

TEST(version_1_waits_for_the_user_if_its_numbers_do_not_decide)
{
    begin_as_released("like-uno.ini", true);
    assert_int_equal(mark_of("uno.ini"), UNSURE);
    adopt_as_advised();
    assert_has_the_sample("uno.ini");

    begin_as_released("gpio.ini", true);
    json_t *file = json_pack("{si si s{}}", "version", 1, "size", 4, "motors");
    EACH_JOINT (joint, &rig.kinematics)
        json_object_set_new(json_object_get(file, "motors"), joint_name(joint).text,
                            json_pack("{}"));
    assert_int_equal(json_dump_file(file, path_of(OLD).text, 0), 0);
    json_decref(file);
    assert_int_equal(utimensat(AT_FDCWD, path_of(OLD).text, (struct timespec[2]){0}, 0), 0);
    assert_int_equal(mark_of("gpio.ini"), UNSURE);
}

RUN_TESTS(CASE(rigs_keep_their_own_even_with_one_name),
          CASE(a_calibration_follows_a_file_that_is_moved_or_edited),
          CASE(two_rigs_that_swap_files_keep_their_calibrations),
          CASE(what_may_be_another_robot_waits_for_the_user_and_loses_nothing),
          CASE(a_copy_of_a_rig_file_is_not_taken_for_the_original),
          CASE(a_twin_and_the_real_robot_share_nothing),
          CASE(a_damaged_file_stops_only_its_own_rig),
          CASE(version_1_goes_whole_to_the_rig_that_was_open_when_it_was_saved),
          CASE(version_1_is_otherwise_known_by_its_numbers),
          CASE(version_1_waits_for_the_user_if_its_numbers_do_not_decide))

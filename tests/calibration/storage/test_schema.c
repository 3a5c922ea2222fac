// Tests of a calibration file's format. Every name and value of the released samples is misspelt or
// mistyped in turn.
#include "calibration/storage/calibration_file.h"
#include "calibration/storage/schema.h"
#include "tests/support/support.h"

#include <ctype.h>

static const char *const SAMPLES[] = {"tests/samples/calibration-v1.json",
                                      "tests/samples/calibration-v2.json"};

typedef void Mutation(json_t *file, json_t *object, const char *name);

static bool check(json_t *file)
{
    static Rig rig;
    if (!rig.kinematics.size)
        rig = rig_named("rigs/uno.ini");
    return schema_check(file, &error) &&
           (json_object_get(file, "rig") || schema_check_cameras(file, &rig.cameras, &error));
}

static int try_each(json_t *file, json_t *object, Mutation *mutate)
{
    int count = 0;
    json_t *members = json_copy(object);
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
        mutate(file, object, json_object_iter_key(at));
        // The schema leaves the members of these two to their readers.
        const char *name = json_object_iter_key(at);
        const bool is_checked = strcmp(name, "patches") != 0 && strcmp(name, "found") != 0;
        count += 1 + (is_checked ? try_each(file, json_object_iter_value(at), mutate) : 0);
    }
    json_decref(members);
    return count;
}

static void try_samples(Mutation *mutate)
{
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        json_t *file = NULL;
        assert_ok(calibration_file_read(SAMPLES[i], &file, &error));
        assert_true(try_each(file, file, mutate) > 200);
        json_decref(file);
    }
}

static void rename_member(json_t *object, const char *from, const char *to)
{
    json_object_set(object, to, json_object_get(object, from));
    json_object_del(object, from);
}

static void misspell(json_t *file, json_t *object, const char *name)
{
    char typed[64];
    char expected[160];
    snprintf(typed, sizeof typed, "%sq", name);
    snprintf(expected, sizeof expected, "\"%s\" is unknown; did you mean \"%s\"?", typed, name);
    rename_member(object, name, typed);
    assert_refused(check(file), expected);
    rename_member(object, typed, name);
}

static void change_case_and_gaps(json_t *file, json_t *object, const char *name)
{
    char typed[64] = "";
    for (size_t i = 0; name[i]; i++)
        typed[i] = (char)(strchr(" _", name[i]) ? '-' : name[i] ^ (isalpha(name[i]) ? 0x20 : 0));
    json_t *clean = json_deep_copy(file);
    rename_member(object, name, typed);
    assert_ok(check(file));
    assert_true(json_equal(file, clean));
    json_decref(clean);
    json_object_set(object, typed, json_object_get(object, name));
    assert_refused(check(file), "is given twice");
    json_object_del(object, typed);
}

static void mistype(json_t *file, json_t *object, const char *name)
{
    char expected[96];
    snprintf(expected, sizeof expected, "\"%s\" must be", name);
    json_t *value = json_incref(json_object_get(object, name));
    json_t *wrong =
        json_pack("[n [n] o]", json_is_string(value) ? json_real(1.5) : json_string("1"));
    for (size_t i = 0; i < json_array_size(wrong); i++) {
        json_object_set(object, name, json_array_get(wrong, i));
        assert_refused(check(file), expected);
    }
    json_decref(wrong);
    json_object_set_new(object, name, value);
}

TEST(a_misspelt_name_is_refused_with_the_right_one)
{
    try_samples(misspell);
}

TEST(case_and_gaps_in_a_name_do_not_matter)
{
    try_samples(change_case_and_gaps);
}

TEST(a_value_of_another_type_is_refused_by_name)
{
    try_samples(mistype);
}

TEST(a_repeated_or_missing_name_is_named)
{
    static const char *const cases[][2] = {
        {"{\"focus_dioptres_hundredths\": 1,\n\"focus_dioptres_hundredths\": 2}",
         "line 2: \"focus_dioptres_hundredths\" is given twice"},
        {"{\"version\": 1, \"size\": 4, \"motor\": {}}", "did you mean \"motors\"?"},
        {"{\"version\": 1, \"size\": 4, \"motors\": {\"wrist R\": {\"speed\": {\"value\": 1}}}}",
         "motors: wrist R: speed: \"rig_file\" is missing"},
        {"{\"version\": 2, \"size\": 4}", "\"rig\" is missing"},
        {"{\"version\": 3, \"novelty\": 4}", "update fourfold"},
        {"[]", "an object"}};
    const char *folder = scratch_folder();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(
            calibration_file_read(write_file(folder, "c.json", cases[i][0], strlen(cases[i][0])),
                                  &(json_t *){NULL}, &error),
            cases[i][1]);
}

RUN_TESTS(CASE(a_misspelt_name_is_refused_with_the_right_one),
          CASE(case_and_gaps_in_a_name_do_not_matter),
          CASE(a_value_of_another_type_is_refused_by_name),
          CASE(a_repeated_or_missing_name_is_named))

// Tests of the tables of rig-file keys: against the manual, and against their own rules.
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/rig/keys/drafts.h"
#include "common/rig/keys/sketch_tables.h"
#include "common/rig/keys/tables.h"
#include "tests/support/support.h"

#include <ctype.h>

static void check_every_section(void (*check)(const Section *section))
{
    static const Section *const repeated[] = {&ARM_SECTION, &CAMERA_SECTION, &WRIST_SECTION,
                                              &SLIDE_SECTION, &POSE_SECTION};
    for (const DeviceKind *kind = DEVICE_KIND_ROWS; kind->name; kind++) {
        const Section section = kind->takes_moves ? SKETCH_SECTION : section_of_device(kind);
        check(&section);
    }
    for (const Section *section = SINGLE_SECTIONS; section->name; section++)
        check(section);
    for (size_t i = 0; i < COUNT_OF(repeated); i++)
        check(repeated[i]);
}

// Keys that differ only in their digits, such as depth_0 to depth_3, share a row of the manual.
static void mask_digits(char *text)
{
    for (; *text; text++)
        *text = isdigit((unsigned char)*text) ? '#' : *text;
}

// The first cell of every row of every table in the manual's page on rig files.
static char first_cells[1 << 14];

static void read_first_cells(const char *path)
{
    char *text = file_read_text(path, 1 << 20, &error);
    assert_ok(text);
    for (const char *row = strstr(text, "\n|"); row; row = strstr(row + 1, "\n|"))
        text_append(first_cells, sizeof first_cells, "%.*s\n", (int)strcspn(row + 2, "|\n"),
                    row + 2);
    free(text);
}

static void check_in_manual(const Section *section)
{
    EACH_KEY (key, section) {
        char alone[64];
        char with_section[64];
        snprintf(alone, sizeof alone, "`%s`", key->name);
        snprintf(with_section, sizeof with_section, "`[%s] %s`", section->name, key->name);
        mask_digits(alone);
        mask_digits(with_section);
        if (!strstr(first_cells, alone) && !strstr(first_cells, with_section))
            fail_msg("docs/reference/rig-file.md has no row for [%s] %s", section->name, key->name);
    }
}

TEST(every_key_has_a_row_in_the_manual)
{
    read_first_cells("docs/reference/rig-file.md");
    read_first_cells("docs/reference/sketch.md");
    mask_digits(first_cells);
    check_every_section(check_in_manual);
}

static void check_rows_differ(const Section *section)
{
    EACH_KEY (key, section)
        for (const Key *other = key; (other = section_next_key(section, other));) {
            assert_string_not_equal(key->name, other->name);
            assert_int_not_equal(key->offset, other->offset);
            assert_true(!key->calibration.place ||
                        key->calibration.place != other->calibration.place);
        }
}

TEST(no_two_keys_share_a_name_a_field_or_a_place_in_a_calibration)
{
    check_every_section(check_rows_differ);
}

static void check_fields(const Section *section)
{
    const bool is_motor = section == &WRIST_SECTION || section == &SLIDE_SECTION;
    EACH_KEY (key, section) {
        if (key->type < KEY_TEXT)
            assert_int_equal(key->size, sizeof(int));
        if (key->type == KEY_TEXT || key->type == KEY_ADDRESS)
            assert_int_equal(key->size, RIG_TEXT_MAX);
        if (!key->calibration.place)
            continue;
        if (section->keys == TURN_SECTION.keys || section->keys == SLIDE_TIME_SECTION.keys) {
            assert_true(offsetof(RigDraft, rig) == 0 && key->offset < sizeof(Rig));
            continue;
        }
        assert_true(is_motor || section == &CAMERA_SECTION);
        assert_true(key->offset < (is_motor ? sizeof(RigMotor) : sizeof(RigCamera)));
    }
}

TEST(each_field_suits_its_keys_type_and_a_calibrated_one_is_kept_in_the_rig)
{
    check_every_section(check_fields);
}

RUN_TESTS(CASE(every_key_has_a_row_in_the_manual),
          CASE(no_two_keys_share_a_name_a_field_or_a_place_in_a_calibration),
          CASE(each_field_suits_its_keys_type_and_a_calibrated_one_is_kept_in_the_rig))

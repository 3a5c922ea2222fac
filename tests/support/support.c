// Helpers of the unit tests.
#include "tests/support/support.h"

#include "common/base/io/file.h"
#include "common/puzzle/text/names.h"
#include "common/puzzle/text/notation.h"

#include <ftw.h>

Error error;

void fail_at(const char *file, int line, const char *why)
{
    print_error("%s\n", why);
    _fail(file, line);
    abort();
}

void check_refusal(bool refused, const char *words, const char *file, int line)
{
    if (refused && strstr(error_text(&error).text, words))
        return;
    print_error("expected a refusal that says: %s\n", words);
    fail_at(file, line, refused ? error_text(&error).text : "but it was accepted");
}

const Moves *moves_of(const char *text)
{
    static Moves moves;
    assert_ok(notation_parse(text, 4, LOWERCASE_UNSAID, &moves, &error));
    return &moves;
}

Cube scrambled(const char *moves)
{
    const Moves *parsed = moves_of(moves);
    Cube cube = cube_solved(4);
    cube_apply(&cube, parsed->turns, parsed->count);
    return cube;
}

Domino domino_after(const char *moves, bool has_pictures)
{
    static Moves parsed;
    assert_ok(notation_parse(moves, PUZZLE_DOMINO, LOWERCASE_UNSAID, &parsed, &error));
    Domino domino = domino_solved(has_pictures);
    domino_apply(&domino, parsed.turns, parsed.count);
    return domino;
}

Turn random_turn(Random *random, int size)
{
    const Face face = (Face)random_below(random, FACE_COUNT);
    const int last = 1 + random_below(random, size);
    const int first = random_below(random, 3) ? 1 : 1 + random_below(random, last);
    return turn_make(face, first, last, 1 + random_below(random, 3));
}

Rig rig_named(const char *name_or_path)
{
    return rig_sized(name_or_path, 0);
}

Rig rig_sized(const char *name_or_path, int size)
{
    Rig rig;
    assert_ok(rig_load(name_or_path, size, &rig, &error));
    return rig;
}

Rig rig_written(const char *text)
{
    Rig rig;
    assert_ok(rig_parse(text, "rig", 0, &rig, &error));
    return rig;
}

Rig random_rig(Random *random)
{
    Rig rig = rig_named("quad");
    Kinematics *kinematics = &rig.kinematics;
    const int start_depth = 1 + random_below(random, 3);
    EACH_ARM (arm, kinematics)
        kinematics->arms[arm].start_depth = start_depth;
    for (int from = 0; from < DEPTH_COUNT; from++)
        for (int to = 0; to < DEPTH_COUNT; to++)
            kinematics->slide_ms[from][to] =
                from == to ? 0 : 20 * abs(to - from) + random_below(random, 150);
    for (int layers = 1; layers <= kinematics->size; layers++) {
        kinematics->turn_ms[layers][1] = 20 + random_below(random, 120);
        kinematics->turn_ms[layers][2] =
            kinematics->turn_ms[layers][1] + random_below(random, kinematics->turn_ms[layers][1]);
    }
    kinematics->slide_settle_ms = random_below(random, 3) * 7;
    kinematics->turn_settle_ms = random_below(random, 3) * 5;
    kinematics->handover_margin_ms = random_below(random, 3) * 11;
    return rig;
}

const Tables *test_tables_for(unsigned uses)
{
    static Tables *tables;
    char folder[PATH_MAX];
    assert_ok(table_store_default_folder(folder, &error) &&
              (tables || (tables = tables_new(&error))) &&
              tables_add(tables, &(TableStore){.folder = folder}, uses, &error));
    return tables;
}

const Tables *test_tables(void)
{
    return test_tables_for(TABLES_4X4X4);
}

static char scratch_root[] = "/tmp/fourfold-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    static char folders[32][64];
    static int count;
    if (count == 0) {
        assert_non_null(mkdtemp(scratch_root));
        atexit(remove_scratch);
    }
    assert_in_range(count, 0, COUNT_OF(folders) - 1);
    snprintf(folders[count], sizeof folders[0], "%s/%d", scratch_root, count);
    assert_ok(file_make_folders(folders[count], &error));
    return folders[count++];
}

const char *write_file(const char *folder, const char *name, const void *bytes, size_t size)
{
    static char path[PATH_MAX];
    assert_ok(file_join_path(path, folder, name, &error));
    assert_ok(file_replace(path, &(FilePart){bytes, size}, 1, &error));
    return path;
}

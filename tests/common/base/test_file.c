// Tests of reading whole files.
#include "common/base/io/file.h"
#include "tests/support/support.h"

TEST(a_file_is_read_up_to_its_limit)
{
    const char *path = write_file(scratch_folder(), "ten", "0123456789", 10);
    char *text = file_read_text(path, 10, &error);
    assert_string_equal(text, "0123456789");
    free(text);
    assert_refused(file_read_text(path, 9, &error), "ten: too large: the limit is 9 bytes");
    assert_refused(file_read_text("/dev/zero", 100000, &error), "too large");
    assert_refused(file_read_text("/no/such", 9, &error), "/no/such: No such file");
    assert_refused(file_read_text("/", 9, &error), "Is a directory");
}

RUN_TESTS(CASE(a_file_is_read_up_to_its_limit))

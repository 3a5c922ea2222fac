// Fuzzer of picture files: any bytes give a picture or a refusal.
#include "common/picture/picture_file.h"
#include "tests/fuzz/fuzz.h"

// Nearly all the work on a HEIC or a WebP file is a library's, whose faults and leaks are not this
// program's to mend.
static bool is_left_to_a_library(const uint8_t *bytes, size_t size)
{
    return (size >= 8 && memcmp(bytes + 4, "ftyp", 4) == 0) ||
           (size >= 12 && memcmp(bytes + 8, "WEBP", 4) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (is_left_to_a_library(bytes, size))
        return 0;
    Error error = {0};
    Picture picture;
    if (picture_decode(bytes, size, 640, &picture, &error))
        require(picture.width > 0 && picture.height > 0 && picture.pixels);
    else
        require_clear(&error);
    picture_release(&picture);
    return 0;
}

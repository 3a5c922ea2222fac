// Fuzzer of picture files: any bytes give a picture or a refusal.
#include "common/picture/picture_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Error error = {0};
    Picture picture;
    if (picture_decode(bytes, size, 640, &picture, &error))
        require(picture.width > 0 && picture.height > 0 && picture.pixels);
    else
        require_clear(&error);
    picture_release(&picture);
    return 0;
}

// Fuzzer of view files: each is refused with a reason, or reads a legal cube or none.
#include "common/puzzle/legality.h"
#include "tests/fuzz/fuzz.h"
#include "vision/view/files/view_file.h"
#include "vision/view/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static ViewFile file;
    static ViewFrame frames[PICTURE_SET_MAX];
    static uint8_t pixels[3 * 2 * 2];
    const Picture picture = {2, 2, sizeof pixels / 2, pixels};
    char *text = strndup((const char *)bytes, size);
    Error error = {0};
    Scan scan;
    if (view_file_parse(text, &file, &error)) {
        for (int i = 0; i < file.count; i++) {
            view_sample(&file.cameras[i].view, &picture);
            frames[i] = view_frame(&file.cameras[i].view, &file.cameras[i].examples[0].sample);
        }
        if (view_read(frames, file.count, &scan, &error).verdict == VIEW_SURE)
            require(legality_check(&scan.cube, NULL, &error));
    } else {
        require_clear(&error);
    }
    free(text);
    return 0;
}

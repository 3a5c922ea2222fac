// Whatever is read is legal, and prints as text that reads back as the same cube.
#include "common/puzzle/text/state.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    for (int layers = SIZE_SMALLEST; layers <= SIZE_LARGEST; layers++) {
        Error error = {0};
        Cube cube;
        Cube again;
        if (state_parse(text, layers, NULL, &cube, &error))
            require(state_parse(state_format(&cube).text, layers, NULL, &again, &error) &&
                    cube_is_alike(&cube, &again));
        else
            require_clear(&error);
    }
    free(text);
    return 0;
}

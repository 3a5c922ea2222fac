// Fuzzer of cube and Domino states: whatever is read is legal, and prints as text that reads back
// as the same position.
#include "common/puzzle/text/state.h"
#include "common/puzzle/domino/numbers.h"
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
                    cube_equals_up_to_colours(&cube, &again));
        else
            require_clear(&error);
    }
    Error error = {0};
    Domino domino;
    Domino again;
    const DominoBottom bottom = (DominoBottom)(size % 2);
    if (domino_parse(text, bottom, &domino, &error))
        require(domino_parse(domino_format(&domino, bottom).text, bottom, &again, &error) &&
                memcmp(&domino.piece, &again.piece, sizeof again.piece) == 0);
    else
        require_clear(&error);
    free(text);
    return 0;
}

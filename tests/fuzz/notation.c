// Fuzzer of move notation: whatever is read prints as text that reads back as the same moves.
#include "common/puzzle/text/notation.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static Moves moves;
    const int layers = 1 + (int)(size % 4); // 1 stands for the Domino
    char *text = strndup((const char *)bytes, size);
    Error error = {0};
    if (notation_parse(text, layers, (Lowercase)(size / 4 % 4), &moves, &error)) {
        char *printed = notation_format(moves.turns, moves.count, layers, &error);
        if (strlen(printed) <= NOTATION_BYTES_MAX) {
            require(notation_parse(printed, layers, LOWERCASE_UNSAID, &moves, &error));
            char *again = notation_format(moves.turns, moves.count, layers, &error);
            require(strcmp(printed, again) == 0);
            free(again);
        }
        free(printed);
    } else {
        require_clear(&error);
    }
    free(text);
    return 0;
}

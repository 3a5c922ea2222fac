// Look-ups in the table of the kinds of mechanism.
#include "common/rig/kinds/lookup.h"

#define ROW(word, NAME) {word, &MECHANISM_##NAME},
static const struct {
    const char *word;
    const Mechanism *kind;
} KINDS[] = {MECHANISM_TABLE(ROW)};

const Mechanism *kind_at(int row)
{
    return KINDS[row].kind;
}

const char *kind_that_takes(unsigned key)
{
    for (size_t row = 0; row < sizeof KINDS / sizeof *KINDS; row++)
        if (KINDS[row].kind->takes & key)
            return KINDS[row].word;
    return "";
}

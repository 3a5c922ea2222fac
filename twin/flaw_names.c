// Reads a list of flaws.
#include "twin/flaw_names.h"

#include "common/base/io/text.h"
#include "twin/flaws.h"

#include <string.h>
#include <strings.h>

static const char *const NAMES[FLAW_COUNT] = {"reversed", "gearing", "home",  "backlash",
                                              "play",     "stops",   "stall", "tilt",
                                              "mirror",   "light",   "shake", "tight"};

// Returns FLAW_COUNT if no flaw has that name.
static int find_flaw(const char *name, size_t length)
{
    for (int flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (length == strlen(NAMES[flaw]) && strncasecmp(name, NAMES[flaw], length) == 0)
            return flaw;
    return FLAW_COUNT;
}

bool flaw_names_parse(const char *list, unsigned *flaws, Error *error)
{
    if (strcasecmp(list, "all") == 0) {
        *flaws = (1U << FLAW_COUNT) - 1;
        return true;
    }
    *flaws = 0;
    const char *at = list + strspn(list, ", ");
    do {
        const size_t length = strcspn(at, ", ");
        const int flaw = find_flaw(at, length);
        if (flaw == FLAW_COUNT)
            return FAIL(error, ERROR_INPUT, "there is no flaw \"%s\"; see --help",
                        text_excerpt(at, length).text);
        *flaws |= 1U << flaw;
        at += length + strspn(at + length, ", ");
    } while (*at);
    return true;
}

// Reads a pin's name, and then the words that say how an input is wired.
#include "common/rig/parse/pin_value.h"

#include "common/base/io/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Steps past the text if it is next, in either case. Spaces, commas and dashes before it, and
// wherever it has a space, do not count.
static bool take(const char **at, const char *text)
{
    static const char GAPS[] = " \t,-_";
    const char *next = *at + strspn(*at, GAPS);
    for (; *text; text++)
        if (*text == ' ')
            next += strspn(next, GAPS);
        else if (tolower((unsigned char)*next++) != *text)
            return false;
    *at = next;
    return true;
}

// Steps past a number of up to so many digits. Returns it, or -1 if there is none.
static int take_number(const char **at, size_t most_digits)
{
    *at += strspn(*at, " \t");
    const size_t digits = strspn(*at, "0123456789");
    if (digits == 0 || digits > most_digits)
        return -1;
    const int number = (int)strtol(*at, NULL, 10);
    *at += digits;
    return number;
}

static bool read_name(const char **at, Pin *pin)
{
    pin->inverted = **at == '!';
    *at += pin->inverted;
    *at += strspn(*at, " ");
    const size_t letters = strncasecmp(*at, "gpio", 4) == 0 ? 4 : **at && strchr("DdAa", **at);
    pin->style = (char)(letters ? toupper((unsigned char)**at) : 0);
    *at += letters;
    const int number = take_number(at, 3);
    pin->number = number + (pin->style == 'A' ? BOARD_FIRST_ANALOG_PIN : 0);
    return number >= 0;
}

static Pull take_pull(const char **at)
{
    if (take(at, "pull up"))
        return PULL_UP;
    if (take(at, "pull down"))
        return PULL_DOWN;
    return take(at, "no pull") ? PULL_NONE : PULL_UNSAID;
}

static bool read_threshold(const char **at, Pin *pin, Error *error)
{
    const bool is_below = take(at, "below") || take(at, "<");
    if (!is_below && !take(at, "above") && !take(at, ">"))
        return true;
    if (pin->inverted)
        return FAIL(error, ERROR_INPUT,
                    "above or below already says when it is active; drop the !");
    const int number = take_number(at, 4);
    pin->inverted = is_below;
    pin->threshold = is_below ? number : number + 1;
    if (number < 0 || pin->threshold < 1 || pin->threshold > ANALOGUE_LEVEL_MOST)
        return FAIL(error, ERROR_INPUT, "the threshold must be a whole number from %d to %d",
                    is_below, ANALOGUE_LEVEL_MOST - !is_below);
    return true;
}

static bool read_parts(const char *at, Pin *pin, Error *error)
{
    if (!read_name(&at, pin))
        return FAIL(error, ERROR_INPUT, "a pin looks like GPIO17, D2 or !A0");
    pin->pull = take_pull(&at);
    if (!read_threshold(&at, pin, error))
        return false;
    if (pin->pull == PULL_UNSAID)
        pin->pull = take_pull(&at);
    if (*at)
        return FAIL(error, ERROR_INPUT,
                    "a pin looks like GPIO17, D2 or !A0. An input may be followed by pull-up, "
                    "pull-down or no-pull, and by a threshold such as below 100 or above 600");
    return true;
}

bool pin_value_read(const IniEntry *entry, Pin *pin, Error *error)
{
    *pin = (Pin){.line = entry->line};
    Error why;
    if (!read_parts(entry->value, pin, &why))
        return FAIL(error, ERROR_INPUT, "%s is \"%s\", but %s", entry->key,
                    text_quote(entry->value).text, why.message);
    return true;
}

// Splits a typed state into symbols, and tells which of them are the same colour.
#include "common/puzzle/text/symbols.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <ctype.h>
#include <string.h>

Symbols symbols_split(const char *text, const char *gaps, bool into_words)
{
    Symbols found = {0};
    for (const char *at = text + strspn(text, gaps); *at; at += strspn(at, gaps)) {
        const char *start = at;
        if (into_words)
            at += strcspn(at, gaps);
        else
            text_next_character(&at);
        if (found.count < SYMBOLS_MAX)
            found.symbols[found.count] = (Symbol){start, (size_t)(at - start)};
        found.count++;
    }
    return found;
}

static bool same_symbol(const Symbols *found, Symbol one, Symbol other)
{
    if (found->case_matters)
        return one.size == other.size && memcmp(one.start, other.start, one.size) == 0;
    const char *a = one.start;
    const char *b = other.start;
    while (a < one.start + one.size && b < other.start + other.size)
        if (text_upper_character(text_next_character(&a)) !=
            text_upper_character(text_next_character(&b)))
            return false;
    return a == one.start + one.size && b == other.start + other.size;
}

static int count_alike(const Symbols *found, Symbol symbol)
{
    int count = 0;
    for (int i = 0; i < found->count; i++)
        count += same_symbol(found, symbol, found->symbols[i]);
    return count;
}

const Symbol *symbols_rarest(const Symbols *found)
{
    const Symbol *rarest = found->symbols;
    for (const Symbol *symbol = rarest; symbol < found->symbols + found->count; symbol++)
        if (count_alike(found, *symbol) < count_alike(found, *rarest))
            rarest = symbol;
    return rarest;
}

// Gives each symbol the number of its kind, and each kind its first symbol. Returns how many kinds.
static int classify_symbols(const Symbols *found, uint8_t *kind_of, int *first)
{
    int kinds = 0;
    for (int i = 0; i < found->count; i++) {
        int kind = 0;
        while (kind < kinds && !same_symbol(found, found->symbols[first[kind]], found->symbols[i]))
            kind++;
        if (kind == kinds)
            first[kinds++] = i;
        kind_of[i] = (uint8_t)kind;
    }
    return kinds;
}

// Case matters where only it makes up the six colours, as with b for blue and B for black.
int symbols_count_kinds(Symbols *found)
{
    uint8_t kind_of[STICKERS_MAX];
    int first[STICKERS_MAX];
    found->case_matters = classify_symbols(found, kind_of, first) < COLOUR_COUNT;
    return classify_symbols(found, kind_of, first);
}

bool symbols_check_kinds(const Symbols *found, int size, Error *error)
{
    uint8_t kind_of[STICKERS_MAX];
    int first[STICKERS_MAX];
    const int kinds = classify_symbols(found, kind_of, first);
    if (kinds == COLOUR_COUNT)
        return true;
    error_record(error, ERROR_IMPOSSIBLE,
                 "impossible cube: it needs 6 colours of %d stickers, but has %d:", size * size,
                 kinds);
    for (int kind = 0; kind < kinds; kind++) {
        const Symbol symbol = found->symbols[first[kind]];
        const int count = count_alike(found, symbol);
        error_append(error, "%s %d of %s", kind ? "," : "", count,
                     text_excerpt(symbol.start, symbol.size).text);
        if (count < size)
            error_append(error, " (first at symbol %d)", first[kind] + 1);
    }
    return false;
}

// Face letters and colour names keep their meaning, so that the cube is drawn as it looks.
static void keep_known_names(Cube *cube, ColourNames *names)
{
    static const char *const alphabets[] = {FACE_LETTERS, "WRGYOB"};
    for (size_t i = 0; i < COUNT_OF(alphabets); i++) {
        uint8_t renamed[COLOUR_COUNT] = {0};
        ColourNames sorted = {0};
        unsigned used = 0;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const char *letter =
                strchr(alphabets[i], toupper((unsigned char)names->name[colour][0]));
            renamed[colour] = letter && *letter ? (uint8_t)(letter - alphabets[i]) : 0;
            used |= letter ? 1U << renamed[colour] : 0;
            memcpy(sorted.name[renamed[colour]], names->name[colour], COLOUR_NAME_MAX);
        }
        if (used == (1U << COLOUR_COUNT) - 1) {
            cube_recolour(cube, renamed);
            *names = sorted;
            return;
        }
    }
}

// Returns whether fewer than six other kinds are commoner than this one. The earlier wins a tie.
static bool is_colour(const int *counts, int kinds, int kind)
{
    int commoner = 0;
    for (int other = 0; other < kinds; other++)
        commoner += counts[other] > counts[kind] || (counts[other] == counts[kind] && other < kind);
    return commoner < COLOUR_COUNT;
}

bool symbols_to_colours(const Symbols *found, Cube *cube, Cube *strays, ColourNames *names)
{
    uint8_t kind_of[STICKERS_MAX];
    int first[STICKERS_MAX];
    const int kinds = classify_symbols(found, kind_of, first);
    if (kinds < COLOUR_COUNT)
        return false;
    int counts[STICKERS_MAX] = {0};
    for (int i = 0; i < found->count; i++)
        counts[kind_of[i]]++;
    uint8_t colour_of[STICKERS_MAX] = {0};
    *names = (ColourNames){0};
    for (int kind = 0, colour = 0; kind < kinds; kind++) {
        const Symbol symbol = found->symbols[first[kind]];
        if (!is_colour(counts, kinds, kind))
            continue;
        text_append(names->name[colour], COLOUR_NAME_MAX, "%s",
                    text_excerpt(symbol.start, symbol.size).text);
        colour_of[kind] = (uint8_t)colour++;
    }
    *strays = (Cube){.size = cube->size};
    for (int i = 0; i < found->count; i++) {
        cube->colour[i] = colour_of[kind_of[i]];
        strays->colour[i] = !is_colour(counts, kinds, kind_of[i]);
    }
    keep_known_names(cube, names);
    return true;
}

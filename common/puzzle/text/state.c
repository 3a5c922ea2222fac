// Reads and prints a cube's stickers. A typed state is split into symbols, which are put on the
// faces.
#include "common/puzzle/text/state.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "common/puzzle/permutation.h"
#include "common/puzzle/text/pasted/label.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define GAPS " \t\n\v\f,"
#define GAPS_AND_MARKS GAPS ";|/\\-_.:+'\"[](){}"

enum { FACE_ORDER_COUNT = 720 };
static const char NET[] = "net"; // in place of an order: the net's rows, one after another

typedef struct {
    const char *start;
    size_t size;
} Symbol;

typedef struct {
    int count; // may be more than are kept
    Symbol symbols[STICKERS_MAX];
    bool case_matters;
} Symbols;

static Symbols split(const char *text, const char *gaps, bool into_words)
{
    Symbols found = {0};
    for (const char *at = text + strspn(text, gaps); *at; at += strspn(at, gaps)) {
        const char *start = at;
        if (into_words)
            at += strcspn(at, gaps);
        else
            text_next_character(&at);
        if (found.count < STICKERS_MAX)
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
static int count_kinds(Symbols *found)
{
    uint8_t kind_of[STICKERS_MAX];
    int first[STICKERS_MAX];
    found->case_matters = classify_symbols(found, kind_of, first) < COLOUR_COUNT;
    return classify_symbols(found, kind_of, first);
}

// Returns the size of the cube that has so many stickers, or 0 if none up to `largest` has.
static int size_with(int count, int largest)
{
    int size = largest;
    while (size >= SIZE_SMALLEST && sticker_count(size) != count)
        size--;
    return size >= SIZE_SMALLEST ? size : 0;
}

static bool refuse_length(int count, int size, Error *error)
{
    const int other = size_with(count, SIZE_LARGEST + 3);
    if (size)
        error_record(error, ERROR_INPUT, "a %dx%dx%d state has %d stickers, but this has %d", size,
                     size, size, sticker_count(size), count);
    else
        error_record(error, ERROR_INPUT,
                     "a 4x4x4 state has %d stickers, a 3x3x3 %d and a 2x2x2 %d, but this has %d",
                     sticker_count(4), sticker_count(3), sticker_count(2), count);
    if (other)
        error_append(error, ", like a %dx%dx%d", other, other, other);
    return false;
}

// Tries each way of splitting the text until one gives a cube's number of symbols. Punctuation may
// be among the six symbols, so it separates them only if that makes the count right. Where the text
// could be letters for one size or words for another, the way that gives six kinds wins.
static bool find_symbols(const char *text, int *size, Symbols *found, Error *error)
{
    enum { AT_MARKS = 1, INTO_WORDS = 2, ANY_KINDS = 4, WAYS = 8 };
    for (int way = 0; way < WAYS; way++) {
        *found = split(text, way & AT_MARKS ? GAPS_AND_MARKS : GAPS, way & INTO_WORDS);
        const int fits = size_with(found->count, SIZE_LARGEST);
        if (!fits || (*size && fits != *size))
            continue;
        if (count_kinds(found) == COLOUR_COUNT || way & ANY_KINDS) {
            *size = fits;
            return true;
        }
    }
    return refuse_length(split(text, GAPS_AND_MARKS, false).count, *size, error);
}

static bool refuse_symbol_count(const Symbols *found, int size, const int *first, int kinds,
                                Error *error)
{
    error_record(error, ERROR_IMPOSSIBLE,
                 "impossible cube: it needs 6 colours of %d stickers, but has %d:", size * size,
                 kinds);
    for (int kind = 0; kind < kinds; kind++) {
        const Symbol symbol = found->symbols[first[kind]];
        int count = 0;
        for (int i = 0; i < found->count; i++)
            count += same_symbol(found, symbol, found->symbols[i]);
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

static bool number_colours(const Symbols *found, Cube *cube, ColourNames *names, Error *error)
{
    int first[STICKERS_MAX];
    const int kinds = classify_symbols(found, cube->colour, first);
    if (kinds != COLOUR_COUNT)
        return refuse_symbol_count(found, cube->size, first, kinds, error);
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const Symbol symbol = found->symbols[first[colour]];
        text_append(names->name[colour], COLOUR_NAME_MAX, "%s",
                    text_excerpt(symbol.start, symbol.size).text);
    }
    keep_known_names(cube, names);
    return true;
}

// True if the lines have the shape of a drawn net: U, then L F R B side by side, then D.
static bool is_drawn_net(const Symbols *found, int size)
{
    int line_length = 0;
    int line = 0;
    for (int i = 0; i < found->count; i++) {
        const char *start = found->symbols[i].start;
        line_length++;
        if (i + 1 < found->count &&
            !memchr(start, '\n', (size_t)(found->symbols[i + 1].start - start)))
            continue;
        if (line_length != (line++ / size == 1 ? 4 * size : size))
            return false;
        line_length = 0;
    }
    return true;
}

static Cube net_rows_to_faces(const Cube *typed)
{
    const int size = typed->size;
    Cube cube = *typed;
    for (int i = 0; i < 4 * size * size; i++) {
        const int face = 1 + i / size % 4;
        cube.colour[(face * size + i / (4 * size)) * size + i % size] =
            typed->colour[size * size + i];
    }
    return cube;
}

static Cube in_standard_order(const Cube *typed, const char *order)
{
    if (strcasecmp(order, NET) == 0)
        return in_standard_order((Cube[]){net_rows_to_faces(typed)}, "ULFRBD");
    const size_t area = (size_t)typed->size * (size_t)typed->size;
    Cube cube = *typed;
    for (size_t i = 0; i < FACE_COUNT; i++)
        memcpy(&cube.colour[area * face_from_letter(toupper((unsigned char)order[i]))],
               &typed->colour[area * i], area);
    return cube;
}

static bool has_even_colours(const Cube *cube)
{
    int counts[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        if (++counts[cube->colour[sticker]] > cube->size * cube->size)
            return false;
    return true;
}

static void suggest_order(const Cube *typed, Error *error)
{
    const Cube net = in_standard_order(typed, NET);
    if (legality_check(&net, NULL, &(Error){0})) {
        error_add_context(error, "this seems to be a net that lost its line ends; try --order net");
        return;
    }
    // The order that most other programs use comes first; then every other.
    char order[] = "ULFRBD";
    for (uint32_t rank = 0; rank <= FACE_ORDER_COUNT; rank++) {
        const Cube cube = in_standard_order(typed, order);
        Error ignored;
        if (legality_has_real_corners(&cube) && legality_check(&cube, NULL, &ignored)) {
            error_add_context(error, "the faces seem to be in another order; try --order %s",
                              order);
            return;
        }
        uint8_t faces[FACE_COUNT];
        permutation_unrank(rank % FACE_ORDER_COUNT, faces, FACE_COUNT);
        for (int i = 0; i < FACE_COUNT; i++)
            order[i] = FACE_LETTERS[faces[i]];
    }
}

bool state_is_blank(const char *text)
{
    Error error;
    char *plain = text_normalise(text, &error);
    const bool blank = plain && plain[strspn(plain, GAPS ";\"")] == '\0';
    free(plain);
    return blank;
}

bool state_check_order(const char *order, Error *error)
{
    unsigned named = 0;
    for (const char *letter = order; *letter; letter++)
        named |= 1U << face_from_letter(toupper((unsigned char)*letter));
    return strcasecmp(order, NET) == 0 ||
           (strlen(order) == FACE_COUNT && named == (1U << FACE_COUNT) - 1) ||
           FAIL(error, ERROR_INPUT,
                "--order \"%s\" must name each of U R F D L B once, as in ULFRBD, or be net",
                text_quote(order).text);
}

// A colon may also be a symbol or a gap, so a label is one only if the rest is a whole state.
static bool find_after_label(const char *text, int *size, Symbols *found, Error *error)
{
    text += strspn(text, GAPS);
    const Label label = label_read(text);
    if (!label.size)
        return find_symbols(text, size, found, error);
    if (!find_symbols(text + label.size, size, found, error))
        return find_symbols(text, size, found, &(Error){0});
    return (!label.is_other_puzzle && (!label.puzzle || (int)label.puzzle == *size)) ||
           FAIL(error, ERROR_INPUT, "\"%s\" names another puzzle than the state's, the %s",
                text_excerpt(text, label.size).text, puzzle_name((Puzzle)*size));
}

bool state_parse(const char *text, int size, const char *order, Cube *cube, Error *error)
{
    if (order && !state_check_order(order, error))
        return false;
    if (strlen(text) > STATE_BYTES_MAX)
        return FAIL(error, ERROR_INPUT,
                    "the state is too long: the limit is %d bytes, for %d stickers",
                    STATE_BYTES_MAX, sticker_count(size ? size : SIZE_DEFAULT));
    char *plain = text_normalise(text, error);
    Symbols found;
    Cube typed = {.size = size};
    ColourNames names = {0};
    const bool read = plain && find_after_label(plain, &typed.size, &found, error) &&
                      number_colours(&found, &typed, &names, error);
    const bool drawn = read && is_drawn_net(&found, typed.size);
    free(plain);
    if (!read)
        return false;
    *cube = in_standard_order(&typed, drawn ? NET : order ? order : FACE_LETTERS);
    if (legality_check(cube, &names, error))
        return true;
    if (!drawn && has_even_colours(&typed)) // no order mends the counts, and trying each is slow
        suggest_order(&typed, error);
    return false;
}

StateText state_format(const Cube *cube)
{
    StateText state = {0};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        state.text[sticker] = FACE_LETTERS[cube->colour[sticker]];
    return state;
}

// The lists of patterns, each as the moves that make it.
#include "common/puzzle/patterns.h"

#include "common/base/io/text.h"
#include "common/puzzle/text/notation.h"

#include <ctype.h>

static const char CUBE_IN_CUBE[] = "F L F U' R U F2 L2 U' L' B D' B' L2 U";

static const Pattern OF_2X2X2[] = {
    {"checkerboard", "R2 F2 R2 U2"}, // on its four sides
    {"stripes", "R2 F2 R2"},
    {"cube-in-cube", CUBE_IN_CUBE},
    {0},
};
// These turn only outer layers, so the 4x4x4 shows them with its two middle layers as one.
static const Pattern OF_LARGER_CUBES[] = {
    {"checkerboard", "R2 L2 U2 D2 F2 B2"},
    {"six-spots", "U D' R L' F B' U D'"},
    {"stripes", "F U F R L2 B D' R D2 L D' B R2 L F U F"},
    {"cube-in-cube", CUBE_IN_CUBE},
    {"three-cubes", "U' L' U' F' R2 B' R F U B2 U B' L U' F U R F'"},
    {"superflip", "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"},
    {0},
};

const Pattern *patterns_for(int size)
{
    return size == 2 ? OF_2X2X2 : OF_LARGER_CUBES;
}

static bool has_name(const Pattern *pattern, const char *name)
{
    const char *own = pattern->name;
    while (*own && *own == (*name == ' ' ? '-' : tolower((unsigned char)*name)))
        own++, name++;
    return !*own && !*name;
}

const Pattern *pattern_find(int size, const char *name)
{
    const Pattern *pattern = patterns_for(size);
    while (pattern->name && !has_name(pattern, name))
        pattern++;
    return pattern->name ? pattern : NULL;
}

bool pattern_cube(int size, const char *name, Cube *cube, Error *error)
{
    const Pattern *pattern = pattern_find(size, name);
    if (!pattern) {
        error_record(error, ERROR_INPUT, "the %s has no pattern \"%s\", but it has",
                     puzzle_name((Puzzle)size), text_quote(name).text);
        for (pattern = patterns_for(size); pattern->name; pattern++)
            error_append(error, " %s%s", pattern->name, pattern[1].name ? "," : "");
        return false;
    }
    Moves moves;
    if (!notation_parse(pattern->moves, size, LOWERCASE_UNSAID, &moves, error))
        return false;
    *cube = cube_solved(size);
    cube_apply(cube, moves.turns, moves.count);
    return true;
}

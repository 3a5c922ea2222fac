// Names colours by the ratios of their channels, so that a colour cast changes no name.
#include "vision/inference/colour_names.h"

#include "common/puzzle/permutation.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

enum { NAMINGS = 720 };

static FaceColours face_colours_of(const ColourModel *model, ColourScheme scheme,
                                   const PreparedReadings *prepared)
{
    FaceColours colours;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        for (int channel = 0; channel < 3; channel++)
            colours.rgb[face][channel] =
                exp(model->colour[scheme.colour[face]].at[channel]) + prepared->curve.floor;
    return colours;
}

// Returns how unlike the usual colours the cube's are, if the colour that belongs on each face is
// called by the name given for that face.
static double unlikeness_of(const FaceColours *colours, const uint8_t names[FACE_COUNT])
{
    double unlikeness = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        double ratio[3];
        for (int channel = 0; channel < 3; channel++)
            ratio[channel] = log(colours->rgb[face][channel] /
                                 (CUBE_STANDARD_RGB[names[face]][channel] + COLOUR_NAMES_FLOOR));
        for (int channel = 0; channel < 3; channel++)
            unlikeness += pow(ratio[channel] - ratio[(channel + 1) % 3], 2);
    }
    return unlikeness;
}

static void names_of_symmetry(int symmetry, uint8_t names[FACE_COUNT])
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        names[face] = (uint8_t)symmetry_move_face((Symmetry)symmetry, face);
}

void colour_names_of_faces(const FaceColours *colours, uint8_t best[FACE_COUNT])
{
    double least = INFINITY;
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        uint8_t names[FACE_COUNT];
        names_of_symmetry(rotation, names);
        const double unlikeness = unlikeness_of(colours, names);
        if (rotation == 0 || unlikeness < least)
            memcpy(best, names, sizeof names);
        least = fmin(least, unlikeness);
    }
}

Cube colour_names_apply(const Hypothesis *hypothesis, const PreparedReadings *prepared)
{
    const ColourScheme scheme = hypothesis->mapping.scheme;
    const FaceColours colours = face_colours_of(&hypothesis->model, scheme, prepared);
    uint8_t names[FACE_COUNT];
    colour_names_of_faces(&colours, names);
    uint8_t by_colour[COLOUR_COUNT] = {0};
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        by_colour[scheme.colour[face]] = names[face];
    Cube named = hypothesis->cube;
    cube_recolour(&named, by_colour);
    return named;
}

static double brightness_of(const ColourModel *model, ColourScheme scheme, ptrdiff_t face)
{
    const double *at = model->colour[scheme.colour[face]].at;
    return exp(at[0]) + exp(at[1]) + exp(at[2]);
}

// Fills `best` with the likeliest names in any scheme. Fluorescent orange can look redder than red,
// so of those two the brighter is taken for orange.
static void name_freely(const ColourModel *model, ColourScheme scheme,
                        const PreparedReadings *prepared, uint8_t best[FACE_COUNT])
{
    const FaceColours colours = face_colours_of(model, scheme, prepared);
    double least = INFINITY;
    for (uint32_t rank = 0; rank < NAMINGS; rank++) {
        uint8_t names[FACE_COUNT];
        permutation_unrank(rank, names, FACE_COUNT);
        const double unlikeness = unlikeness_of(&colours, names);
        if (unlikeness < least)
            memcpy(best, names, sizeof names);
        least = fmin(least, unlikeness);
    }
    uint8_t *red = memchr(best, FACE_R, FACE_COUNT);
    uint8_t *orange = memchr(best, FACE_L, FACE_COUNT);
    if (brightness_of(model, scheme, red - best) > brightness_of(model, scheme, orange - best)) {
        *red = FACE_L;
        *orange = FACE_R;
    }
}

SchemeKind colour_names_scheme(const ColourModel *model, ColourScheme scheme,
                               const PreparedReadings *prepared)
{
    static const uint8_t swap_yellow_and_blue[] = {FACE_U, FACE_R, FACE_F, FACE_B, FACE_L, FACE_D};
    uint8_t names[FACE_COUNT] = {0, 1, 2, 3, 4, 5};
    name_freely(model, scheme, prepared, names);
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++) {
        uint8_t western[FACE_COUNT];
        uint8_t japanese[FACE_COUNT];
        names_of_symmetry(symmetry, western);
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            japanese[face] = swap_yellow_and_blue[western[face]];
        if (memcmp(names, western, sizeof names) == 0)
            return symmetry < ROTATION_COUNT ? SCHEME_WESTERN : SCHEME_MIRRORED;
        if (memcmp(names, japanese, sizeof names) == 0)
            return symmetry < ROTATION_COUNT ? SCHEME_JAPANESE : SCHEME_MIRRORED;
    }
    return SCHEME_RARE;
}

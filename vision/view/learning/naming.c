// A beam search over the 24 namings of each example in turn. Nothing is known yet of where the
// stickers are. But under the right namings, each pixel that changes much shows the same series of
// colours as some place does.
#include "vision/view/learning/naming.h"

#include "common/base/memory.h"
#include "vision/view/pixels/chroma.h"

#include <string.h>

enum { GRID = 48, PIXELS = 200, BEAM = 160, WIDE_DEPTH = 8 };

static const double CHROMA_SPREAD = 0.35; // twice the variance of a chroma about its usual one
static const double STRAY_LIKELIHOOD = 0.03; // of any chroma, against that of the usual one
static const double STRAY_PIXELS = 0.05; // the share that show no sticker

typedef struct {
    double score;
    Symmetry namings[EXAMPLE_FOLDERS_MAX];
} NamingPath;

typedef struct {
    const ExampleFolder *examples;
    LogLevels logs;
    int pixels;
    // How much likelier each pixel of each example is with a colour than with a random one.
    double ratios[EXAMPLE_FOLDERS_MAX][PIXELS][COLOUR_COUNT];
    double products[PIXELS][STICKERS_MAX]; // of the ratios along a path, were the pixel that place
    NamingPath beam[BEAM], candidates[BEAM * ROTATION_COUNT];
} NamingSearch;

// A point is one of a grid's points, in one camera.
static Chroma chroma_at(const NamingSearch *search, int point, int example)
{
    const Picture *picture = &search->examples->pictures[point / (GRID * GRID)][example];
    return chroma_of(&search->logs, picture_at(picture, point % GRID * picture->width / GRID,
                                               point / GRID % GRID * picture->height / GRID));
}

static void add_pixel(NamingSearch *search, int point)
{
    for (int example = 0; example < search->examples->count; example++) {
        const Chroma chroma = chroma_at(search, point, example);
        double *ratios = search->ratios[example][search->pixels];
        double mean = 0;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const Chroma usual = chroma_of(&search->logs, CUBE_STANDARD_RGB[colour]);
            ratios[colour] =
                exp(-chroma_squared_distance(chroma, usual) / CHROMA_SPREAD) + STRAY_LIKELIHOOD;
            mean += ratios[colour] / COLOUR_COUNT;
        }
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            ratios[colour] /= mean;
    }
    search->pixels++;
}

// Chooses evenly among the points that change at least a third as much as any does.
static void choose_pixels(NamingSearch *search)
{
    const int points = search->examples->cameras * GRID * GRID;
    float changes[PICTURE_SET_MAX * GRID * GRID] = {0};
    float most = 0;
    for (int point = 0; point < points; point++) {
        for (int example = 1; example < search->examples->count; example++)
            changes[point] += chroma_squared_distance(chroma_at(search, point, example - 1),
                                                      chroma_at(search, point, example));
        most = fmaxf(most, changes[point]);
    }
    int changing = 0;
    for (int point = 0; point < points; point++)
        changing += changes[point] > most / 3;
    for (int point = 0, passed = 0; point < points; point++)
        if (changes[point] > most / 3 && passed++ * PIXELS >= search->pixels * changing &&
            search->pixels < PIXELS)
            add_pixel(search, point);
}

// Fills `longer` with the path and each naming of the example at `depth`.
static void extend(NamingSearch *search, const NamingPath *path, int depth, NamingPath *longer)
{
    const Cube *cubes = search->examples->cubes;
    const int places = sticker_count(cubes->size);
    for (int i = 0; i < PIXELS * STICKERS_MAX; i++)
        search->products[i / STICKERS_MAX][i % STICKERS_MAX] = 1.0 / places;
    for (int example = 0; example < depth; example++) {
        const Cube cube = example_renamed(&cubes[example], path->namings[example]);
        for (int pixel = 0; pixel < search->pixels; pixel++)
            for (int place = 0; place < places; place++)
                search->products[pixel][place] *=
                    search->ratios[example][pixel][cube.colour[place]];
    }
    double sums[PIXELS][COLOUR_COUNT] = {0}; // over the places of each colour, as it is written
    for (int pixel = 0; pixel < search->pixels; pixel++)
        for (int place = 0; place < places; place++)
            sums[pixel][cubes[depth].colour[place]] += search->products[pixel][place];
    for (int naming = 0; naming < ROTATION_COUNT; naming++) {
        Face renamed[COLOUR_COUNT];
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            renamed[face] = symmetry_move_face((Symmetry)naming, face);
        longer[naming] = *path;
        longer[naming].namings[depth] = (Symmetry)naming;
        longer[naming].score = 0;
        for (int pixel = 0; pixel < search->pixels; pixel++) {
            double likelihood = STRAY_PIXELS;
            for (int colour = 0; colour < COLOUR_COUNT; colour++)
                likelihood += sums[pixel][colour] * search->ratios[depth][pixel][renamed[colour]];
            longer[naming].score += log(likelihood);
        }
    }
}

static int compare_paths(const void *one, const void *other)
{
    const NamingPath *first = one;
    const NamingPath *second = other;
    const int order = (first->score < second->score) - (first->score > second->score);
    return order ? order : memcmp(first->namings, second->namings, sizeof first->namings);
}

bool naming_by_usual_colours(const ExampleFolder *examples, Cube *named, Error *error)
{
    NamingSearch *search = memory_new(1, sizeof *search, error);
    if (!search)
        return false;
    search->examples = examples;
    search->logs = chroma_log_levels((uint8_t[3]){0});
    choose_pixels(search);
    size_t width = 1;
    for (int depth = 0; depth < examples->count; depth++) {
        for (size_t i = 0; i < width; i++)
            extend(search, &search->beam[i], depth, &search->candidates[i * ROTATION_COUNT]);
        width *= ROTATION_COUNT;
        qsort(search->candidates, width, sizeof(NamingPath), compare_paths);
        width = depth >= WIDE_DEPTH ? 1 : width < BEAM ? width : BEAM;
        memcpy(search->beam, search->candidates, width * sizeof(NamingPath));
    }
    for (int i = 0; i < examples->count; i++)
        named[i] = example_renamed(&examples->cubes[i], search->beam->namings[i]);
    free(search);
    return true;
}

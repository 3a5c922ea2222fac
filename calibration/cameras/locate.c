// Locates stickers. An analysis of variance gives each pixel to the sticker whose known colours
// explain its changes, and a homography is then fitted to the middles of each face's stickers.
#include "calibration/cameras/locate.h"

#include <math.h>

enum { AREA_MAX = SIZE_LARGEST * SIZE_LARGEST, LEAST_PIXELS = 4, LEAST_STICKERS = 6 };

static const double LEAST_EXPLAINED = 0.9; // by chance, a sticker explains about a quarter
static const double LEAST_SPREAD = 20;
static const double MOST_MISS = 0.15; // of a sticker's width

typedef struct {
    float rgb[LOCATE_STATES][3]; // less their mean
    double squares;
} PixelSeries;

typedef struct {
    double x, y, area;
} StickerPatch;

static void centre(PixelSeries *series)
{
    series->squares = 0;
    for (int channel = 0; channel < 3; channel++) {
        float mean = 0;
        for (int state = 0; state < LOCATE_STATES; state++)
            mean += series->rgb[state][channel] / LOCATE_STATES;
        for (int state = 0; state < LOCATE_STATES; state++) {
            series->rgb[state][channel] -= mean;
            series->squares += series->rgb[state][channel] * series->rgb[state][channel];
        }
    }
}

static double spread_of(const PixelSeries *series)
{
    return sqrt(series->squares / LOCATE_STATES);
}

// The share of the series' changes that the sticker's colours account for.
static double explained(const PixelSeries *series, const KnownPictures *known, int sticker)
{
    float sums[COLOUR_COUNT][4] = {0};
    for (int state = 0; state < LOCATE_STATES; state++) {
        float *sum = sums[known->cubes[state].colour[sticker]];
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += series->rgb[state][channel];
        sum[3]++;
    }
    double between = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const float *sum = sums[colour];
        between += sum[3] > 0 ? (sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]) / sum[3] : 0;
    }
    return between / series->squares;
}

// Returns the sticker whose colours the pixel follows, or -1.
static int sticker_at_pixel(const KnownPictures *known, int grip, int x, int y)
{
    PixelSeries series;
    for (int state = 0; state < LOCATE_STATES; state++)
        for (int channel = 0; channel < 3; channel++)
            series.rgb[state][channel] = picture_at(&known->pictures[grip][state], x, y)[channel];
    centre(&series);
    int best = -1;
    double most = LEAST_EXPLAINED;
    for (int sticker = 0;
         spread_of(&series) > LEAST_SPREAD && sticker < sticker_count(known->cubes[0].size);
         sticker++) {
        const double share = explained(&series, known, sticker);
        best = share > most ? sticker : best;
        most = fmax(most, share);
    }
    return best;
}

// Each sticker's patch is taken from the grip that shows more of it.
static void find_patches(const KnownPictures *known, StickerPatch patches[STICKERS_MAX])
{
    for (int grip = 0; grip < LOCATE_GRIPS; grip++) {
        StickerPatch sums[STICKERS_MAX] = {0};
        for (int y = 0; y < known->pictures[0][0].height; y++)
            for (int x = 0; x < known->pictures[0][0].width; x++) {
                const int sticker = sticker_at_pixel(known, grip, x, y);
                if (sticker >= 0)
                    sums[sticker] = (StickerPatch){sums[sticker].x + x, sums[sticker].y + y,
                                                   sums[sticker].area + 1};
            }
        for (int sticker = 0; sticker < STICKERS_MAX; sticker++) {
            const StickerPatch *sum = &sums[sticker];
            if (sum->area >= LEAST_PIXELS && sum->area > patches[sticker].area)
                patches[sticker] = (StickerPatch){(sum->x / sum->area + 0.5) / known->scale - 0.5,
                                                  (sum->y / sum->area + 0.5) / known->scale - 0.5,
                                                  sum->area / (known->scale * known->scale)};
        }
    }
}

// Fingers may cover one sticker of a 2x2x2 in every grip. It lies across from the opposite one.
static void infer_fourth(StickerPatch *patches)
{
    enum { ACROSS = 1, DOWN = 2 };
    for (int place = 0; place < SIZE_SMALLEST * SIZE_SMALLEST; place++) {
        const StickerPatch *beside = &patches[place ^ ACROSS];
        const StickerPatch *below = &patches[place ^ DOWN];
        const StickerPatch *opposite = &patches[place ^ ACROSS ^ DOWN];
        if (patches[place].area <= 0 && beside->area > 0 && below->area > 0 && opposite->area > 0)
            patches[place] = (StickerPatch){beside->x + below->x - opposite->x,
                                            beside->y + below->y - opposite->y, opposite->area};
    }
}

static bool fit_once(const StickerPatch *patches, int size, Grid *grid)
{
    Point2 places[AREA_MAX];
    Point2 pixels[AREA_MAX];
    int count = 0;
    for (int place = 0; place < size * size; place++) {
        places[count] = (Point2){place % size, floor((double)place / size)};
        pixels[count] = (Point2){patches[place].x, patches[place].y};
        count += patches[place].area > 0;
    }
    return (count >= LEAST_STICKERS || count == size * size) &&
           grid_fit(places, pixels, count, grid);
}

// A sticker that is partly covered has its middle in the wrong place, and is left out.
static bool fit_face(StickerPatch *patches, int size, Grid *grid)
{
    while (fit_once(patches, size, grid)) {
        StickerPatch *worst = NULL;
        double most = MOST_MISS;
        for (int place = 0; place < size * size; place++) {
            const Point2 spot = grid_project(grid, place % size, floor((double)place / size));
            const double miss = patches[place].area > 0
                                    ? hypot(spot.x - patches[place].x, spot.y - patches[place].y) /
                                          sqrt(patches[place].area)
                                    : 0;
            worst = miss > most ? &patches[place] : worst;
            most = fmax(most, miss);
        }
        if (!worst)
            return true;
        worst->area = 0;
    }
    return false;
}

static void check_sticker(const KnownPictures *known, const CalibratedCamera *calibrated,
                          int sticker, LocatedStickers *located)
{
    for (int grip = 0; grip < LOCATE_GRIPS; grip++) {
        PixelSeries series;
        for (int state = 0; state < LOCATE_STATES; state++)
            vision_calibration_sample(calibrated, known->cubes[0].size, sticker,
                                      &known->pictures[grip][state], known->scale,
                                      series.rgb[state]);
        centre(&series);
        located->seen[grip][sticker] = spread_of(&series) > LEAST_SPREAD &&
                                       explained(&series, known, sticker) > LEAST_EXPLAINED;
        if (located->seen[grip][sticker])
            located->spread[sticker] = fmax(located->spread[sticker], spread_of(&series));
    }
}

void locate_stickers(const KnownPictures *known, CalibratedCamera *calibrated,
                     LocatedStickers *located)
{
    const int size = known->cubes[0].size;
    StickerPatch patches[STICKERS_MAX] = {0};
    *located = (LocatedStickers){0};
    find_patches(known, patches);
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const int first = (int)face * size * size;
        if (size == SIZE_SMALLEST)
            infer_fourth(&patches[first]);
        if (!(located->has_face[face] = fit_face(&patches[first], size, &calibrated->grids[face])))
            continue;
        for (int sticker = first; sticker < first + size * size; sticker++)
            check_sticker(known, calibrated, sticker, located);
    }
}

// Correlates each pixel's chroma, over all pictures, with the chroma that each place should have.
//
// No colour is built in. An analysis of variance on a coarse grid of pixels gives a first idea of
// the six chromas, and correlation then improves it. Chroma leaves out the level of the light, and
// correlation leaves out a pixel's own tint and glare.
#include "vision/view/pixels/owners.h"

#include "common/base/memory.h"
#include "vision/view/colours/example.h"
#include "vision/view/pixels/chroma.h"

enum { COARSE_PIXELS = 2500, COARSE_ROUNDS = 2, LEAST_CHANGES = 3, LEAST_DIFFERENCES = 2 };

// A pixel's variance counts as this much more, so that a faint reflection correlates less.
static const float FAINT_VARIANCE = 0.02F;
static const float LEAST_VARIANCE = 0.04F;
static const double LEAST_AGREEMENT = 0.5; // of a picture, over the mean of all

typedef struct {
    const Picture *pictures[VIEW_EXAMPLES_MAX];
    const Cube *cubes[VIEW_EXAMPLES_MAX];
    int count, places;
    LogLevels logs;
    bool can_find[STICKERS_MAX];
    Chroma chromas[COLOUR_COUNT];
    // Each place's series of chromas, less its mean and of length 1.
    float expected[VIEW_EXAMPLES_MAX][2][STICKERS_MAX];
} Survey;

// One pixel in all pictures.
typedef struct {
    Chroma chromas[VIEW_EXAMPLES_MAX]; // less their mean
    Chroma mean;
    float squares;
} PixelSeries;

typedef struct {
    int place;
    float score;
} Owner;

// Fills the series, and returns whether the pixel changes enough to show a sticker.
static bool read_series(const Survey *survey, int x, int y, PixelSeries *series)
{
    const float count = (float)survey->count;
    series->mean = (Chroma){0};
    for (int i = 0; i < survey->count; i++) {
        series->chromas[i] = chroma_of(&survey->logs, picture_at(survey->pictures[i], x, y));
        for (int axis = 0; axis < 2; axis++)
            series->mean.at[axis] += series->chromas[i].at[axis];
    }
    series->squares = 0;
    for (int axis = 0; axis < 2; axis++) {
        series->mean.at[axis] /= count;
        for (int i = 0; i < survey->count; i++) {
            const float change = series->chromas[i].at[axis] -= series->mean.at[axis];
            series->squares += change * change;
        }
    }
    return series->squares > LEAST_VARIANCE * count;
}

// Returns the place whose colours, whatever they look like, explain most of the series' variance.
static Owner owner_by_variance(const Survey *survey, const PixelSeries *series)
{
    Owner best = {0};
    const float count = (float)survey->count;
    for (int place = 0; place < survey->places; place++) {
        if (!survey->can_find[place])
            continue;
        float sums[COLOUR_COUNT][3] = {0};
        for (int i = 0; i < survey->count; i++) {
            float *sum = sums[survey->cubes[i]->colour[place]];
            sum[0] += series->chromas[i].at[0];
            sum[1] += series->chromas[i].at[1];
            sum[2]++;
        }
        float within = series->squares + FAINT_VARIANCE * count;
        float freedom = count;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const float *sum = sums[colour];
            within -= sum[2] > 0 ? (sum[0] * sum[0] + sum[1] * sum[1]) / sum[2] : 0;
            freedom -= sum[2] > 0 ? 1 : 0;
        }
        const float explained = 1 - within / fmaxf(freedom, 1) / (series->squares / (count - 1));
        if (explained > best.score)
            best = (Owner){place, explained};
    }
    return best;
}

static Owner owner_by_correlation(const Survey *survey, const PixelSeries *series)
{
    float products[STICKERS_MAX] = {0};
    for (int i = 0; i < survey->count; i++)
        for (int place = 0; place < STICKERS_MAX; place++)
            products[place] += series->chromas[i].at[0] * survey->expected[i][0][place] +
                               series->chromas[i].at[1] * survey->expected[i][1][place];
    Owner best = {0};
    for (int place = 0; place < survey->places; place++)
        if (products[place] > best.score)
            best = (Owner){place, products[place]};
    best.score /= sqrtf(series->squares + FAINT_VARIANCE * (float)survey->count);
    return best;
}

// A place can be found only if its colour changes, and not in step with another place's.
static bool is_distinct(const Survey *survey, int place)
{
    int shown[COLOUR_COUNT] = {0};
    for (int i = 0; i < survey->count; i++)
        if (++shown[survey->cubes[i]->colour[place]] > survey->count - LEAST_CHANGES)
            return false;
    for (int other = 0; other < survey->places; other++) {
        int differences = 0;
        for (int i = 0; i < survey->count && differences < LEAST_DIFFERENCES; i++)
            differences += survey->cubes[i]->colour[place] != survey->cubes[i]->colour[other];
        if (other != place && differences < LEAST_DIFFERENCES)
            return false;
    }
    return true;
}

static void expect_series(Survey *survey)
{
    for (int place = 0; place < survey->places; place++) {
        survey->can_find[place] = is_distinct(survey, place);
        float squares = 0;
        for (int axis = 0; axis < 2; axis++) {
            float mean = 0;
            for (int i = 0; i < survey->count; i++)
                mean += survey->expected[i][axis][place] =
                    survey->chromas[survey->cubes[i]->colour[place]].at[axis];
            for (int i = 0; i < survey->count; i++) {
                const float change = survey->expected[i][axis][place] -=
                    mean / (float)survey->count;
                squares += change * change;
            }
        }
        const float scale = survey->can_find[place] && squares > 0 ? 1 / sqrtf(squares) : 0;
        for (int i = 0; i < 2 * survey->count; i++)
            survey->expected[i / 2][i % 2][place] *= scale;
    }
}

// Leaves out the pictures that agree with their cubes far less than the others do.
static void drop_disagreeing(Survey *survey, const double *agreements)
{
    double mean = 0;
    for (int i = 0; i < survey->count; i++)
        mean += agreements[i] / survey->count;
    int kept = 0;
    for (int i = 0; i < survey->count; i++)
        if (agreements[i] >= LEAST_AGREEMENT * mean) {
            survey->pictures[kept] = survey->pictures[i];
            survey->cubes[kept++] = survey->cubes[i];
        }
    survey->count = kept;
}

// Sets the six chromas to their means over a coarse grid, where the best-explained pixels count
// most.
static void learn_chromas(Survey *survey, Owner (*owner_of)(const Survey *, const PixelSeries *))
{
    const Picture *first = survey->pictures[0];
    const int step = (int)ceil(sqrt((double)first->width * first->height / COARSE_PIXELS));
    double sums[COLOUR_COUNT][3] = {0};
    double agreements[VIEW_EXAMPLES_MAX] = {0};
    for (int y = step / 2; y < first->height; y += step)
        for (int x = step / 2; x < first->width; x += step) {
            PixelSeries series;
            if (!read_series(survey, x, y, &series))
                continue;
            const Owner owner = owner_of(survey, &series);
            const double weight = pow(owner.score, 16);
            for (int i = 0; i < survey->count; i++) {
                double *sum = sums[survey->cubes[i]->colour[owner.place]];
                sum[2] += weight;
                for (int axis = 0; axis < 2; axis++) {
                    const double change = series.chromas[i].at[axis];
                    sum[axis] += weight * (change + series.mean.at[axis]);
                    agreements[i] += weight * change * survey->expected[i][axis][owner.place];
                }
            }
        }
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int axis = 0; sums[colour][2] > 0 && axis < 2; axis++)
            survey->chromas[colour].at[axis] = (float)(sums[colour][axis] / sums[colour][2]);
    drop_disagreeing(survey, agreements);
    expect_series(survey);
}

// Takes white to have each channel's highest level, but for a few stray pixels. A strong colour
// cast would otherwise give all six colours nearly one chroma.
static LogLevels balanced_levels(const Survey *survey)
{
    enum { ACROSS = 50, BRIGHTER = ACROSS * ACROSS / 100 };
    int counts[3][256] = {0};
    for (int i = 0; i < survey->count * ACROSS * ACROSS; i++) {
        const Picture *picture = survey->pictures[i / (ACROSS * ACROSS)];
        const uint8_t *rgb = picture_at(picture, i % ACROSS * picture->width / ACROSS,
                                        i / ACROSS % ACROSS * picture->height / ACROSS);
        for (int channel = 0; channel < 3; channel++)
            counts[channel][rgb[channel]]++;
    }
    uint8_t white[3] = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
    for (int channel = 0; channel < 3; channel++)
        for (int above = 0; (above += counts[channel][white[channel]]) < BRIGHTER * survey->count;)
            white[channel]--;
    return chroma_log_levels(white);
}

static void find_owners(Survey *survey, PixelOwners *owners)
{
    survey->logs = balanced_levels(survey);
    expect_series(survey);
    learn_chromas(survey, owner_by_variance);
    for (int round = 0; round < COARSE_ROUNDS; round++)
        learn_chromas(survey, owner_by_correlation);
    owners->pictures = survey->count;
    for (int pixel = 0; pixel < owners->width * owners->height; pixel++) {
        PixelSeries series;
        if (!read_series(survey, pixel % owners->width, pixel / owners->width, &series))
            continue;
        const Owner owner = owner_by_correlation(survey, &series);
        owners->places[pixel] = (uint8_t)owner.place;
        owners->correlations[pixel] = owner.score;
    }
}

bool pixel_owners_find(const Picture *pictures, const Cube *cubes, int count, PixelOwners *owners,
                       Error *error)
{
    const size_t pixels = (size_t)pictures->width * (size_t)pictures->height;
    *owners = (PixelOwners){.width = pictures->width,
                            .height = pictures->height,
                            .places = memory_new(pixels, 1, error),
                            .correlations = memory_new(pixels, sizeof(float), error)};
    Survey *survey = memory_new(1, sizeof *survey, error);
    const bool ok = survey && owners->places && owners->correlations;
    if (ok) {
        survey->count = count;
        survey->places = sticker_count(cubes->size);
        for (int i = 0; i < count; i++) {
            survey->pictures[i] = &pictures[i];
            survey->cubes[i] = &cubes[i];
        }
        find_owners(survey, owners);
    }
    free(survey);
    return ok;
}

void pixel_owners_release(PixelOwners *owners)
{
    free(owners->places);
    free(owners->correlations);
    *owners = (PixelOwners){0};
}

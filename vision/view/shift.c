// Searches for the shift, roll and scale that lay the landmarks on a picture's strongest edges.
// Only the cube and its surroundings have landmarks, so a change of background does not count.
#include "vision/view/shift.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"

#include <stdio.h>
#include <string.h>

// Lengths are in cells, of which the longer side of a picture has CELLS.
enum { CELLS = 160, REACH = 48, COARSE_STEP = 2, COARSE_LANDMARKS = 100, ROLLS_EACH_WAY = 3 };
enum { LANDMARK_DIGITS = 7 };

static const double ROLL_STEP = 0.08; // radians
static const double STRONG_CONTRAST = 0.25; // no edge counts for more
static const double DARK_LEVEL = 90; // of six channels together; below it, contrast is noise
// In stickers. A cube sits a little differently each time that it is loaded, as it did in
// calibration.
static const double LEAST_SHIFT = 1.0 / 3;
static const double LEAST_GAIN = 1.15; // of the best placing's score, over that of no shift
static const double LEAST_MIRROR_GAIN = 1.05; // of a mirror image's score, over the best placing's
static const double LEAST_PROMINENCE = 1.8; // of either, over that of an average placing

// The contrast at each cell: across upright edges, and across level ones.
typedef struct {
    int width, height;
    float contrast[CELLS][CELLS][2];
} EdgeMap;

static float contrast_between(const uint8_t *one, const uint8_t *other)
{
    int difference = 0;
    int sum = 0;
    for (int channel = 0; channel < 3; channel++) {
        difference += abs(one[channel] - other[channel]);
        sum += one[channel] + other[channel];
    }
    const double contrast = difference / (sum + DARK_LEVEL);
    return (float)(contrast < STRONG_CONTRAST ? contrast : STRONG_CONTRAST);
}

static bool add_edges(const Picture *picture, EdgeMap *map, Error *error)
{
    const double scale = CELLS / fmax(picture->width, picture->height);
    map->width = (int)fmax(1, round(scale * picture->width));
    map->height = (int)fmax(1, round(scale * picture->height));
    Picture small;
    if (!opencv_resize(picture, map->width, map->height, &small, error))
        return false;
    for (int y = 1; y + 1 < map->height; y++)
        for (int x = 1; x + 1 < map->width; x++) {
            map->contrast[y][x][0] +=
                contrast_between(picture_at(&small, x - 1, y), picture_at(&small, x + 1, y));
            map->contrast[y][x][1] +=
                contrast_between(picture_at(&small, x, y - 1), picture_at(&small, x, y + 1));
        }
    picture_release(&small);
    return true;
}

// The middles of a view's patches, in cells.
typedef struct {
    int count;
    Point2 at[STICKERS_MAX];
    double pitch; // the mean distance to the nearest other one
} Middles;

static double distance_to_nearest(const Middles *middles, Point2 point, int except)
{
    double least = CELLS;
    for (int i = 0; i < middles->count; i++) {
        const double distance = point2_distance(middles->at[i], point);
        least = i != except && distance < least ? distance : least;
    }
    return least;
}

static Middles middles_of(const View *view, const EdgeMap *map)
{
    Middles middles = {0};
    for (int place = 0; place < sticker_count(view->size); place++) {
        if (!view_sees(view, place))
            continue;
        const Point2 share = patch_middle(&view->patches[place]);
        middles.at[middles.count++] = (Point2){share.x * map->width, share.y * map->height};
    }
    for (int i = 0; i < middles.count; i++)
        middles.pitch += distance_to_nearest(&middles, middles.at[i], i) / middles.count;
    return middles;
}

// Adds the strongest edge of the square of cells whose first is at (left, top), if it has an edge.
static void add_strongest(const EdgeMap *map, int left, int top, int side, double least,
                          Landmarks *landmarks)
{
    Landmark *landmark = &landmarks->at[landmarks->count];
    double most = least;
    for (int y = top; y < top + side && y < map->height; y++)
        for (int x = left; x < left + side && x < map->width; x++) {
            const float *contrast = map->contrast[y][x];
            const bool is_level = contrast[1] > contrast[0];
            if (contrast[is_level] <= most)
                continue;
            most = contrast[is_level];
            *landmark = (Landmark){{(uint16_t)((x + 0.5) * PATCH_SCALE / map->width),
                                    (uint16_t)((y + 0.5) * PATCH_SCALE / map->height)},
                                   is_level};
        }
    landmarks->count += most > least;
}

// Takes a landmark from each square of that side. Returns false if they would be too many.
static bool spread_landmarks(const EdgeMap *map, const Middles *middles, int side, double least,
                             Landmarks *landmarks)
{
    landmarks->count = 0;
    for (int top = 0; top < map->height; top += side)
        for (int left = 0; left < map->width; left += side) {
            const Point2 middle = {left + side / 2.0, top + side / 2.0};
            if (distance_to_nearest(middles, middle, -1) > middles->pitch)
                continue;
            if (landmarks->count == LANDMARKS_MAX)
                return false;
            add_strongest(map, left, top, side, least, landmarks);
        }
    return true;
}

bool shift_find_landmarks(const View *view, const Picture *pictures, int count,
                          Landmarks *landmarks, Error *error)
{
    EdgeMap *map = memory_new(1, sizeof *map, error);
    bool ok = map != NULL;
    for (int i = 0; ok && i < count; i++)
        ok = add_edges(&pictures[i], map, error);
    if (ok) {
        const Middles middles = middles_of(view, map);
        int side = 2;
        while (!spread_landmarks(map, &middles, side, count * STRONG_CONTRAST / 2, landmarks))
            side++;
    }
    free(map);
    return ok;
}

// A shift in cells, and a roll in radians and a growth about the landmarks' middle.
enum { SHIFT_X, SHIFT_Y, ROLL, GROWTH, PLACING_TERMS };

typedef struct {
    double terms[PLACING_TERMS];
    double score; // the mean contrast under the landmarks
} Placing;

typedef struct {
    EdgeMap map;
    const Landmarks *landmarks;
    Point2 cells[LANDMARKS_MAX], middle;
} ShiftSearch;

static Point2 placed(const ShiftSearch *search, const Placing *placing, int index)
{
    const double *terms = placing->terms;
    const Point2 at = search->cells[index];
    const double x = at.x - search->middle.x;
    const double y = at.y - search->middle.y;
    return (Point2){at.x + terms[SHIFT_X] + terms[GROWTH] * x - terms[ROLL] * y,
                    at.y + terms[SHIFT_Y] + terms[GROWTH] * y + terms[ROLL] * x};
}

static float contrast_at(const EdgeMap *map, int x, int y, bool is_level)
{
    return x >= 0 && x < map->width && y >= 0 && y < map->height ? map->contrast[y][x][is_level]
                                                                 : 0;
}

static Placing scored(const ShiftSearch *search, Placing placing)
{
    const Landmarks *landmarks = search->landmarks;
    placing.score = 0;
    for (int i = 0; i < landmarks->count; i++) {
        const Point2 at = placed(search, &placing, i);
        placing.score += contrast_at(&search->map, (int)at.x, (int)at.y, landmarks->at[i].is_level);
    }
    placing.score /= landmarks->count;
    return placing;
}

// Improves a placing one term at a time, until no step helps.
static Placing refined(const ShiftSearch *search, Placing placing)
{
    static const double steps[PLACING_TERMS] = {1, 1, 0.02, 0.02};
    Placing best = scored(search, placing);
    for (double before = -1; best.score > before;) {
        before = best.score;
        for (int i = 0; i < 2 * PLACING_TERMS; i++) {
            Placing next = best;
            next.terms[i / 2] += i % 2 ? steps[i / 2] : -steps[i / 2];
            next = scored(search, next);
            best = next.score > best.score ? next : best;
        }
    }
    return best;
}

// Tries every coarse shift at one roll, with some of the landmarks. Returns the best, and sets
// `mean` to the mean score of those that keep the cube near its place.
static Placing best_shift(const ShiftSearch *search, double roll, double *mean)
{
    enum { SIDE = 2 * REACH / COARSE_STEP + 1 };
    const Landmarks *landmarks = search->landmarks;
    const int stride = 1 + (landmarks->count - 1) / COARSE_LANDMARKS;
    float sums[SIDE][SIDE] = {0};
    int used = 0;
    for (int i = 0; i < landmarks->count; i += stride, used++) {
        const Point2 at = placed(search, &(Placing){.terms[ROLL] = roll}, i);
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                sums[row][column] +=
                    contrast_at(&search->map, (int)at.x + COARSE_STEP * column - REACH,
                                (int)at.y + COARSE_STEP * row - REACH, landmarks->at[i].is_level);
    }
    Placing best = {.score = -1};
    *mean = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const double score = (double)sums[row][column] / used;
            *mean += score / (SIDE * SIDE);
            if (score > best.score)
                best = (Placing){{COARSE_STEP * column - REACH, COARSE_STEP * row - REACH, roll},
                                 score};
        }
    return best;
}

// Returns the best placing anywhere, and sets `mean` to the score of an average one.
static Placing best_placing(const ShiftSearch *search, double *mean)
{
    Placing best = refined(search, (Placing){0});
    for (int roll = -ROLLS_EACH_WAY; roll <= ROLLS_EACH_WAY; roll++) {
        const Placing placing = refined(search, best_shift(search, roll * ROLL_STEP, mean));
        best = placing.score > best.score ? placing : best;
    }
    return best;
}

// Returns the root mean square of how far a placing moves the landmarks, in cells.
static double cells_moved(const ShiftSearch *search, const Placing *placing)
{
    double squares = 0;
    for (int i = 0; i < search->landmarks->count; i++)
        squares += pow(point2_distance(placed(search, placing, i), search->cells[i]), 2);
    return sqrt(squares / search->landmarks->count);
}

// Returns a search for the caller to free, or NULL if there are no landmarks or no memory.
static ShiftSearch *search_new(const Landmarks *landmarks, const Picture *picture)
{
    Error ignored;
    ShiftSearch *search = landmarks->count ? memory_new(1, sizeof *search, &ignored) : NULL;
    if (!search || !add_edges(picture, &search->map, &ignored)) {
        free(search);
        return NULL;
    }
    search->landmarks = landmarks;
    for (int i = 0; i < landmarks->count; i++) {
        const PatchPoint at = landmarks->at[i].at;
        search->cells[i] = (Point2){(double)at.x * search->map.width / PATCH_SCALE,
                                    (double)at.y * search->map.height / PATCH_SCALE};
        search->middle.x += search->cells[i].x / landmarks->count;
        search->middle.y += search->cells[i].y / landmarks->count;
    }
    return search;
}

// Returns the score of the landmarks at their own places in the picture, once it is mirrored left
// to right, or top to bottom.
static double mirrored_score(const ShiftSearch *search, bool is_top_to_bottom)
{
    const EdgeMap *map = &search->map;
    double sum = 0;
    for (int i = 0; i < search->landmarks->count; i++) {
        const int x = (int)search->cells[i].x;
        const int y = (int)search->cells[i].y;
        sum += contrast_at(map, is_top_to_bottom ? x : map->width - 1 - x,
                           is_top_to_bottom ? map->height - 1 - y : y,
                           search->landmarks->at[i].is_level);
    }
    return sum / search->landmarks->count;
}

static Shift judge(const ShiftSearch *search, const View *view)
{
    double mean = 0;
    const Placing best = best_placing(search, &mean);
    const double mirrored = fmax(mirrored_score(search, false), mirrored_score(search, true));
    if (fmax(best.score, mirrored) <= LEAST_PROMINENCE * mean)
        return (Shift){0};
    if (mirrored > LEAST_MIRROR_GAIN * best.score)
        return (Shift){.is_mirrored = true};
    const double stickers =
        cells_moved(search, &best) / fmax(1, middles_of(view, &search->map).pitch);
    if (best.score <= LEAST_GAIN * scored(search, (Placing){0}).score || stickers < LEAST_SHIFT)
        return (Shift){.is_in_place = true};
    return (Shift){.stickers = stickers};
}

Shift shift_measure(const View *view, const Landmarks *landmarks, const Picture *picture)
{
    ShiftSearch *search = search_new(landmarks, picture);
    const Shift shift = search ? judge(search, view) : (Shift){0};
    free(search);
    return shift;
}

json_t *shift_landmarks_to_json(const Landmarks *landmarks)
{
    char text[LANDMARKS_MAX * LANDMARK_DIGITS + 1] = "";
    for (size_t i = 0; i < (size_t)landmarks->count; i++) {
        const Landmark *landmark = &landmarks->at[i];
        snprintf(text + i * LANDMARK_DIGITS, LANDMARK_DIGITS + 1, "%03x%03x%x",
                 landmark->at.x & 0xfffU, landmark->at.y & 0xfffU, (unsigned)landmark->is_level);
    }
    return json_string(text);
}

bool shift_landmarks_from_json(const json_t *text, Landmarks *landmarks, Error *error)
{
    const char *digits = text ? json_string_value(text) : "";
    const size_t length = digits ? strlen(digits) : 0;
    landmarks->count = 0;
    if (!digits || length % LANDMARK_DIGITS || length / LANDMARK_DIGITS > LANDMARKS_MAX ||
        strspn(digits, "0123456789abcdefABCDEF") != length)
        return FAIL(error, ERROR_INPUT, "its landmarks are damaged");
    for (; *digits; digits += LANDMARK_DIGITS) {
        char one[LANDMARK_DIGITS + 1] = "";
        memcpy(one, digits, LANDMARK_DIGITS);
        const unsigned long bits = strtoul(one, NULL, 16);
        landmarks->at[landmarks->count++] =
            (Landmark){{bits >> 16 & 0xfff, bits >> 4 & 0xfff}, bits & 1};
    }
    return true;
}

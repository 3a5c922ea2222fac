// Draws over each photo where it was sampled, and what was made of each sticker.
#include "vision/photos/annotate.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/legality.h"
#include "vision/grid/search/blobs.h"

#include <math.h>
#include <string.h>

enum { SIDE = 960, CAPTION_HEIGHT = 20, PAINTED_PITCH = 40, LEAST_LABEL_PITCH = 70 };

static const uint8_t BLACK[3] = {0, 0, 0};
static const uint8_t WHITE[3] = {255, 255, 255};
static const uint8_t DOUBT[3] = {255, 0, 255};

// A copy of a picture, at a size that suits the labels.
typedef struct {
    const Picture *source;
    Picture picture;
    double zoom;
} Annotated;

typedef struct {
    int size, sticker, colour;
    bool is_doubtful;
    Point2 middle; // in the annotated picture
    double pitch; // the distance to the next sticker there
} StickerLabel;

bool annotate_paint_readings(const Readings *readings, Photos *photos, Error *error)
{
    const int size = photos->size = readings->size;
    const int pitch = PAINTED_PITCH;
    for (FacePhoto *photo = photos->of; photo < photos->of + FACE_COUNT; photo++) {
        if (!picture_create(&photo->picture, (size + 1) * pitch, (size + 1) * pitch, error))
            return false;
        photo->grids.grid[size] = (Grid){{pitch, 0, pitch - 0.5, 0, pitch, pitch - 0.5}, 1};
        photo->grids.merit[size] = 1;
    }
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++) {
        const Picture *picture = &photos->of[sticker_face(size, reading->sticker)].picture;
        const int left = reading->place % size * pitch + pitch / 2;
        const int top = reading->place / size * pitch + pitch / 2;
        for (int y = top + 2; y < top + pitch - 2; y++)
            for (int i = 3 * 2; i < 3 * (pitch - 2); i++)
                picture_at(picture, left, y)[i] = (uint8_t)lrintf(reading->rgb[i % 3]);
    }
    return true;
}

static Point2 output_point(const Annotated *output, const Grid *grid, double column, double row)
{
    const Point2 point = grid_project(grid, column, row);
    return (Point2){(point.x + 0.5) * output->zoom - 0.5, (point.y + 0.5) * output->zoom - 0.5};
}

static bool draw_square(Annotated *output, const Grid *grid, int column, int row, double width,
                        const uint8_t rgb[3], Error *error)
{
    double corners[4][2];
    for (int i = 0; i < 4; i++) {
        const Point2 point =
            output_point(output, grid, column + (i == 1 || i == 2 ? width : -width) / 2,
                         row + (i >= 2 ? width : -width) / 2);
        corners[i][0] = point.x;
        corners[i][1] = point.y;
    }
    const double(*outline)[2] = (const double(*)[2])corners;
    return opencv_draw_polygon(&output->picture, outline, 4, BLACK, 4, error) &&
           opencv_draw_polygon(&output->picture, outline, 4, rgb, 2, error);
}

static bool draw_label(Annotated *output, const StickerLabel *label, Error *error)
{
    const Point2 middle = label->middle;
    const double pitch = label->pitch;
    const char letter[] = {FACE_LETTERS[label->colour], label->is_doubtful ? '?' : '\0', '\0'};
    return opencv_draw_text(&output->picture, letter, middle.x, middle.y - 0.08 * pitch,
                            fmax(8, 0.26 * pitch), CUBE_STANDARD_RGB[label->colour], error) &&
           opencv_draw_text(&output->picture, sticker_name(label->size, label->sticker).text,
                            middle.x, middle.y + 0.2 * pitch, fmax(6, 0.12 * pitch), WHITE, error);
}

static bool draw_sticker(Annotated *output, const Grid *grid, int size, int sticker,
                         const Scan *scan, Error *error)
{
    const int column = sticker % size;
    const int row = sticker / size % size;
    const double width = grid_sample_width(grid);
    if (!scan->cube.size)
        return draw_square(output, grid, column, row, width, WHITE, error);
    StickerLabel label = {size, sticker, turns_as_seen(&scan->cube, scan->turns).colour[sticker],
                          scan->doubtful[sticker],
                          .middle = output_point(output, grid, column, row)};
    label.pitch = point2_distance(label.middle, output_point(output, grid, column + 1, row));
    return draw_square(output, grid, column, row, width, label.is_doubtful ? DOUBT : WHITE,
                       error) &&
           draw_label(output, &label, error);
}

// With no face to show, the patches that could have been stickers tell what went wrong.
static bool draw_blobs(Annotated *output, Error *error)
{
    const Picture *picture = output->source;
    const BlobView view = {.shrink = 1, .least_edge = 4, .most_edge = 80, .through_glare = true};
    Blobs blobs;
    bool ok = blobs_find(picture, view, &blobs, error);
    for (const Blob *blob = blobs.items; ok && blob < blobs.items + blobs.count; blob++)
        ok = draw_square(output, &(Grid){.h = {1, 0, blob->x, 0, 1, blob->y}}, 0, 0, blob->side,
                         DOUBT, error);
    return ok;
}

// The caller ends the copy with picture_release, also after a failure.
static bool begin(Annotated *output, const Picture *source, Error *error)
{
    *output = (Annotated){source, .zoom = SIDE / fmax(source->width, source->height)};
    return opencv_resize(source, (int)fmax(1, round(source->width * output->zoom)),
                         (int)fmax(1, round(source->height * output->zoom)), &output->picture,
                         error);
}

static bool finish(Annotated *output, const char *caption, const char *path, Error *error)
{
    return opencv_draw_text(&output->picture, caption, output->picture.width / 2.0, CAPTION_HEIGHT,
                            CAPTION_HEIGHT, WHITE, error) &&
           picture_write_png(&output->picture, path, error);
}

static bool annotate_photo(const Photos *photos, Face face, const Scan *scan, const char *path,
                           Error *error)
{
    const FacePhoto *photo = &photos->of[face];
    const int size = photos->size;
    const bool has_face = grids_fit(&photo->grids, size);
    char caption[64] = {FACE_LETTERS[face]};
    if (has_face)
        text_append(caption, sizeof caption, ": %dx%d", size, size);
    else
        text_append(caption, sizeof caption, ": no face found");
    if (scan->turns.quarters[face])
        text_append(caption, sizeof caption, ", upright after %d degrees clockwise",
                    90 * scan->turns.quarters[face]);
    Annotated output;
    bool ok = begin(&output, &photo->picture, error) && (has_face || draw_blobs(&output, error));
    for (int place = 0; ok && has_face && place < size * size; place++)
        ok = draw_sticker(&output, &photo->grids.grid[size], size, (int)face * size * size + place,
                          scan, error);
    ok = ok && finish(&output, caption, path, error);
    picture_release(&output.picture);
    return ok;
}

bool annotate_photos(const Photos *photos, const Scan *scan, const char *folder, Error *error)
{
    bool ok = file_make_folders(folder, error);
    for (Face face = FACE_U; ok && face < FACE_COUNT; face++) {
        char name[] = "?-seen.png";
        char path[PATH_MAX];
        name[0] = FACE_LETTERS[face];
        if (photos->of[face].picture.pixels)
            ok = file_join_path(path, folder, name, error) &&
                 annotate_photo(photos, face, scan, path, error);
    }
    return ok;
}

// Each dot has a black rim, so that it shows on any colour.
static void draw_points(Picture *picture, const Patch *patch, const uint8_t rgb[3])
{
    for (const PatchPoint *point = patch->points; point < patch->points + patch->count; point++) {
        const int left = point->x * picture->width / PATCH_SCALE - 2;
        const int top = point->y * picture->height / PATCH_SCALE - 2;
        for (int y = top; y < top + 4; y++)
            for (int x = left; x < left + 4; x++) {
                const bool is_rim = x == left + 3 || y == top + 3;
                if (x >= 0 && y >= 0 && x < picture->width && y < picture->height)
                    memcpy(picture_at(picture, x, y), is_rim ? BLACK : rgb, 3);
            }
    }
}

static bool draw_patch(Annotated *output, const Patch *patch, int sticker, const Scan *scan,
                       Error *error)
{
    Picture *picture = &output->picture;
    draw_points(picture, patch, scan->doubtful[sticker] ? DOUBT : WHITE);
    const Point2 share = patch_middle(patch);
    const StickerLabel label = {
        scan->cube.size,
        sticker,
        scan->cube.colour[sticker],
        scan->doubtful[sticker],
        {share.x * picture->width, share.y * picture->height},
        fmax(LEAST_LABEL_PITCH, sqrt((double)patch->area * picture->width * picture->height))};
    return !scan->cube.size || draw_label(output, &label, error);
}

bool annotate_frame(const SampledFrame *frame, const Scan *scan, const char *path, Error *error)
{
    Annotated output;
    bool ok = begin(&output, frame->picture, error);
    bool has_patches = false;
    for (int place = 0; ok && place < sticker_count(frame->size); place++) {
        has_patches |= frame->patches[place].count > 0;
        if (frame->patches[place].count && frame->stickers[place] >= 0)
            ok = draw_patch(&output, &frame->patches[place], frame->stickers[place], scan, error);
    }
    ok = ok && (has_patches || draw_blobs(&output, error)) &&
         finish(&output, frame->caption, path, error);
    picture_release(&output.picture);
    return ok;
}

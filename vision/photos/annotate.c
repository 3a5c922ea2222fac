// Draws over each photo where it was sampled, and what was made of each sticker.
#include "vision/photos/annotate.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/legality.h"
#include "vision/grid/search/blobs.h"

#include <math.h>

enum { SIDE = 960, CAPTION_HEIGHT = 20, PAINTED_PITCH = 40 };

static const uint8_t WHITE[3] = {255, 255, 255};
static const uint8_t DOUBT[3] = {255, 0, 255};

typedef struct {
    const FacePhoto *photo;
    Face face;
    Picture picture;
    double zoom;
} AnnotatedPhoto;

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

static Point2 output_point(const AnnotatedPhoto *output, const Grid *grid, double column,
                           double row)
{
    const Point2 point = grid_project(grid, column, row);
    return (Point2){(point.x + 0.5) * output->zoom - 0.5, (point.y + 0.5) * output->zoom - 0.5};
}

static bool draw_square(AnnotatedPhoto *output, const Grid *grid, int column, int row, double width,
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
    return opencv_draw_polygon(&output->picture, outline, 4, (uint8_t[3]){0}, 4, error) &&
           opencv_draw_polygon(&output->picture, outline, 4, rgb, 2, error);
}

static bool draw_sticker(AnnotatedPhoto *output, int size, int place, const Scan *scan,
                         Error *error)
{
    const Grid *grid = &output->photo->grids.grid[size];
    const int sticker = (int)output->face * size * size + place;
    const int column = place % size;
    const int row = place / size;
    const double width = grid_sample_width(grid);
    if (!scan->cube.size)
        return draw_square(output, grid, column, row, width, WHITE, error);
    const int colour = turns_as_seen(&scan->cube, scan->turns).colour[sticker];
    const bool doubtful = scan->doubtful[sticker];
    const Point2 middle = output_point(output, grid, column, row);
    const double pitch = point2_distance(middle, output_point(output, grid, column + 1, row));
    const char letter[] = {FACE_LETTERS[colour], doubtful ? '?' : '\0', '\0'};
    return draw_square(output, grid, column, row, width, doubtful ? DOUBT : WHITE, error) &&
           opencv_draw_text(&output->picture, letter, middle.x, middle.y - 0.08 * pitch,
                            fmax(8, 0.26 * pitch), CUBE_STANDARD_RGB[colour], error) &&
           opencv_draw_text(&output->picture, sticker_name(size, sticker).text, middle.x,
                            middle.y + 0.2 * pitch, fmax(6, 0.12 * pitch), WHITE, error);
}

// With no face to show, the patches that could have been stickers tell what went wrong.
static bool draw_blobs(AnnotatedPhoto *output, Error *error)
{
    const Picture *picture = &output->photo->picture;
    const BlobView view = {.shrink = 1, .least_edge = 4, .most_edge = 80, .through_glare = true};
    Blobs blobs;
    bool ok = blobs_find(picture, view, &blobs, error);
    for (const Blob *blob = blobs.items; ok && blob < blobs.items + blobs.count; blob++)
        ok = draw_square(output, &(Grid){.h = {1, 0, blob->x, 0, 1, blob->y}}, 0, 0, blob->side,
                         DOUBT, error);
    return ok;
}

static bool draw(AnnotatedPhoto *output, int size, const Scan *scan, Error *error)
{
    const bool has_face = output->photo->grids.merit[size] > 0;
    char caption[64] = {FACE_LETTERS[output->face]};
    if (has_face)
        text_append(caption, sizeof caption, ": %dx%d", size, size);
    else
        text_append(caption, sizeof caption, ": no face found");
    if (scan->turns.quarters[output->face])
        text_append(caption, sizeof caption, ", upright after %d degrees clockwise",
                    90 * scan->turns.quarters[output->face]);
    bool ok = has_face || draw_blobs(output, error);
    for (int place = 0; ok && has_face && place < size * size; place++)
        ok = draw_sticker(output, size, place, scan, error);
    return ok && opencv_draw_text(&output->picture, caption, output->picture.width / 2.0,
                                  CAPTION_HEIGHT, CAPTION_HEIGHT, WHITE, error);
}

bool annotate_photos(const Photos *photos, const Scan *scan, const char *folder, Error *error)
{
    bool ok = file_make_folders(folder, error);
    for (Face face = FACE_U; ok && face < FACE_COUNT; face++) {
        const Picture *picture = &photos->of[face].picture;
        if (!picture->pixels)
            continue;
        AnnotatedPhoto output = {&photos->of[face], face,
                                 .zoom = SIDE / fmax(picture->width, picture->height)};
        char name[] = "?-seen.png";
        char path[PATH_MAX];
        name[0] = FACE_LETTERS[face];
        ok = file_join_path(path, folder, name, error) &&
             opencv_resize(picture, (int)fmax(1, round(picture->width * output.zoom)),
                           (int)fmax(1, round(picture->height * output.zoom)), &output.picture,
                           error) &&
             draw(&output, photos->size, scan, error) &&
             picture_write_png(&output.picture, path, error);
        picture_release(&output.picture);
    }
    return ok;
}

// Casts a ray through each pixel at a cube, in front of a jumble of boxes and ripples.
#include "common/picture/opencv.h"
#include "tests/vision/synthetic/synthetic.h"
#include "twin/render/canvas.h"

#include <math.h>

enum { BOXES = 25, FINGER_LEVEL = 190 };

typedef struct {
    const SyntheticCube *synthetic;
    Viewpoint view;
    Vector3 shine; // where the glare is, on the face
    double shine_radius, glare;
    Face face;
    Vector3 right, down; // from one of its stickers to the next
    double finger_reach;
} PhotoScene;

static uint8_t level_of(double value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

static Vector3 between(int size, int from, int to)
{
    return vector_add_scaled(vector_from_point(sticker_point(size, to)), -1,
                             vector_from_point(sticker_point(size, from)));
}

// The pitch is 2, as in the geometry.
static PhotoScene make_scene(const SyntheticCube *synthetic, Face face,
                             const PhotoConditions *conditions, Random *random)
{
    const int size = synthetic->cube.size;
    const int first = (int)face * size * size;
    const Vector3 right = between(size, first, first + 1);
    const Vector3 down = between(size, first, first + size);
    const double distance = size * random_between(random, 6, 10);
    Vector3 eye = {0};
    eye.at[face_axis(face)] = face_side(face) * distance * cos(conditions->tilt);
    eye = vector_add_scaled(
        eye, distance * sin(conditions->tilt) * cos(conditions->tilt_towards) / 2, right);
    eye = vector_add_scaled(
        eye, distance * sin(conditions->tilt) * sin(conditions->tilt_towards) / 2, down);
    const Vector3 rolled = vector_add_scaled(down, tan(conditions->roll), right);
    PhotoScene scene = {synthetic,
                        viewpoint_look_at_origin(eye, rolled,
                                                 conditions->face_width * conditions->side *
                                                     (distance - size) / (2 * size)),
                        .glare = 255 * conditions->glare,
                        .face = face,
                        .right = right,
                        .down = down,
                        .finger_reach = conditions->finger_reach};
    scene.shine = vector_add_scaled(vector_from_point(sticker_point(size, first)),
                                    random_between(random, 0, size - 1), right);
    scene.shine = vector_add_scaled(scene.shine, random_between(random, 0, size - 1), down);
    scene.shine_radius = random_between(random, 0.2, 0.9);
    return scene;
}

Grid synthetic_grid(const SyntheticCube *synthetic, Face face, const PhotoConditions *conditions,
                    Random random)
{
    const int size = synthetic->cube.size;
    const Viewpoint view = make_scene(synthetic, face, conditions, &random).view;
    const int width = conditions->side * 4 / 3;
    Point2 places[4];
    Point2 pixels[4];
    for (int corner = 0; corner < 4; corner++) {
        const int column = corner % 2 * (size - 1);
        const int row = corner / 2 * (size - 1);
        const Point sticker = sticker_point(size, ((int)face * size + row) * size + column);
        const Vector3 ray = vector_add_scaled(vector_from_point(sticker), -1, view.eye);
        const double scale = view.focal_pixels / vector_dot(ray, view.forward);
        places[corner] = (Point2){column, row};
        pixels[corner] = (Point2){width / 2.0 + scale * vector_dot(ray, view.right),
                                  conditions->side / 2.0 + scale * vector_dot(ray, view.down)};
    }
    Grid grid;
    grid_fit(places, pixels, 4, &grid);
    return grid;
}

// Negative inside a square with round corners.
static double beyond_square(double x, double y, double width, double radius)
{
    const double across = fabs(x) - width / 2 + radius;
    const double down = fabs(y) - width / 2 + radius;
    return (across > 0 && down > 0 ? sqrt(across * across + down * down)
            : across > down        ? across
                                   : down) -
           radius;
}

static double share_inside(double beyond, double pixel)
{
    const double share = 0.5 - beyond / pixel;
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

// `pixel` is a pixel's width there, over the pitch.
static void paint_cube(const PhotoScene *scene, Vector3 hit, int axis, double pixel, double rgb[3])
{
    const SyntheticCube *synthetic = scene->synthetic;
    const int size = synthetic->cube.size;
    Point point;
    for (int i = 0; i < AXIS_COUNT; i++)
        point.at[i] = i == axis
                          ? (int)lround(hit.at[i])
                          : 2 * (int)fmin(size - 1, fmax(0, (hit.at[i] + size) / 2)) + 1 - size;
    const int sticker = sticker_at(size, point);
    const double x = (hit.at[(axis + 1) % 3] - point.at[(axis + 1) % 3]) / 2;
    const double y = (hit.at[(axis + 2) % 3] - point.at[(axis + 2) % 3]) / 2;
    const bool bare = synthetic->body == BODY_STICKERLESS;
    const double on_sticker = share_inside(
        beyond_square(x, y, synthetic->sticker_width, synthetic->corner_radius), pixel);
    const double on_piece = share_inside(beyond_square(x, y, 0.97, 0.05), pixel);
    const bool on_logo = sticker == synthetic->logo_sticker && fabs(x) < 0.27 && fabs(y) < 0.2 &&
                         sin(30 * x + 12 * y) > 0;
    const Vector3 off = vector_add_scaled(hit, -1, scene->shine);
    const double away = (off.at[0] * off.at[0] + off.at[1] * off.at[1] + off.at[2] * off.at[2]) /
                        (scene->shine_radius * scene->shine_radius);
    const double glare = scene->glare / (1 + away * away);
    for (int channel = 0; channel < 3; channel++) {
        const double own = synthetic->rgb[synthetic->cube.colour[sticker]][channel];
        const double fading = synthetic->seam_fading;
        const double body = bare                            ? (0.45 + 0.55 * fading) * own
                            : synthetic->body == BODY_WHITE ? 110 + 115 * fmax(on_piece, fading)
                                                            : 20;
        rgb[channel] = glare + (on_logo ? 30 + 50 * channel : body + on_sticker * (own - body));
    }
}

// The fingers lie flat on the face, and reach in from far outside it.
static bool is_on_finger(const PhotoScene *scene, Vector3 hit)
{
    const int size = scene->synthetic->cube.size;
    return fabs(vector_dot(hit, scene->right) / 2) > size - 2 * scene->finger_reach &&
           fabs(vector_dot(hit, scene->down) / 2 + size - 3) < 0.7;
}

static void trace(const PhotoScene *scene, double x, double y, double rgb[3])
{
    const Viewpoint *view = &scene->view;
    const int size = scene->synthetic->cube.size;
    const Vector3 ray =
        vector_add_scaled(vector_add_scaled(view->forward, x / view->focal_pixels, view->right),
                          y / view->focal_pixels, view->down);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (fabs(view->eye.at[axis]) <= size || view->eye.at[axis] * ray.at[axis] >= 0)
            continue;
        const double depth =
            (copysign(size, view->eye.at[axis]) - view->eye.at[axis]) / ray.at[axis];
        const Vector3 hit = vector_add_scaled(view->eye, depth, ray);
        if (fabs(hit.at[(axis + 1) % 3]) < size && fabs(hit.at[(axis + 2) % 3]) < size)
            paint_cube(scene, hit, axis, depth / view->focal_pixels / 2, rgb);
        if (scene->finger_reach > 0 && axis == (int)face_axis(scene->face) &&
            is_on_finger(scene, hit)) {
            rgb[0] = rgb[1] = rgb[2] = FINGER_LEVEL;
            return;
        }
    }
}

static void paint_clutter(Picture *picture, Random *random)
{
    for (int box = 0; box < BOXES; box++) {
        const int width = box ? 1 + random_below(random, picture->height / 3) : picture->width;
        const int height = box ? 1 + random_below(random, picture->height / 3) : picture->height;
        const int left = random_below(random, picture->width - width + 1);
        const int top = random_below(random, picture->height - height + 1);
        const int ripple = random_below(random, 3) * 12;
        const uint64_t rgb = random_next(random);
        for (int y = top; y < top + height; y++)
            for (int i = 3 * left; i < 3 * (left + width); i++)
                picture_at(picture, 0, y)[i] =
                    (uint8_t)((rgb >> 16 * (i % 3)) % 220 +
                              (unsigned)((i / 3 + 2 * y) / 7 % 2 * ripple));
    }
}

bool synthetic_photograph(const SyntheticCube *synthetic, Face face,
                          const PhotoConditions *conditions, Random *random, Picture *picture,
                          Error *error)
{
    if (!picture_create(picture, conditions->side * 4 / 3, conditions->side, error))
        return false;
    const PhotoScene scene = make_scene(synthetic, face, conditions, random);
    paint_clutter(picture, random);
    const double slope = random_between(random, -0.3, 0.3) / picture->width;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            uint8_t *pixel = picture_at(picture, x, y);
            double rgb[3] = {pixel[0], pixel[1], pixel[2]};
            const double across = x - picture->width / 2.0;
            trace(&scene, across, y - picture->height / 2.0, rgb);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] =
                    level_of(rgb[channel] * conditions->gain[channel] * (1 + slope * across));
        }
    if (!opencv_blur(picture, conditions->blur_pixels, error))
        return false;
    for (size_t i = 0; i < picture->stride * (size_t)picture->height; i++)
        picture->pixels[i] = level_of(picture->pixels[i] + conditions->noise_levels *
                                                               random_between(random, -1.73, 1.73));
    return true;
}

// The new picture is large enough for all of the old, so that no sticker is cut off.
bool synthetic_distort(const Picture *picture, const Distortion *distortion, Picture *distorted,
                       Error *error)
{
    const double angle = distortion->roll + distortion->quarters * M_PI / 2;
    const double c = cos(angle);
    const double s = sin(angle);
    Picture scaled = {0};
    *distorted = (Picture){0};
    bool ok = opencv_resize(picture, (int)(picture->width * distortion->scale),
                            (int)(picture->height * distortion->scale), &scaled, error);
    const int width = (int)(fabs(c) * scaled.width + fabs(s) * scaled.height);
    const int height = (int)(fabs(s) * scaled.width + fabs(c) * scaled.height);
    const double h[9] = {c,  s, (scaled.width - c * width - s * height) / 2,
                         -s, c, (scaled.height + s * width - c * height) / 2,
                         0,  0, 1};
    ok = ok && opencv_warp(&scaled, h, width, height, distorted, error) &&
         opencv_blur(distorted, distortion->blur_pixels, error);
    for (size_t i = 0; ok && i < distorted->stride * (size_t)height; i++)
        distorted->pixels[i] = level_of(distorted->pixels[i] * distortion->gain[i % 3]);
    picture_release(&scaled);
    return ok;
}

// Exposes frames: perspective, motion blur, uneven light, soft focus and sensor noise.
#include "twin/view/lens.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "twin/view/scene.h"

#include <math.h>
#include <string.h>

enum { MOMENTS = 6 }; // of an exposure in which something moves

static const Paint BACKGROUND = {{70, 66, 62}};

static void mount(Lens *lens, Random *random)
{
    const RigCamera *settings = lens->settings;
    const int size = lens->motors->rig->size;
    const int first = (int)settings->face * size * size;
    const double side = face_side(settings->face);
    const double distance = size * random_between(random, 4.5, 5.5);
    Vector eye = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        eye.at[axis] =
            axis == AXIS_Y ? side * distance : distance * random_between(random, -0.12, 0.12);
    const Vector down = vector_plus(vector_of(sticker_point(size, first + size)), -1,
                                    vector_of(sticker_point(size, first)));
    const double roll = settings->rotation + random_between(random, -0.06, 0.06);
    const double face_pixels =
        fmin(settings->width, settings->height) * random_between(random, 0.6, 0.72);
    lens->canvas.view = viewpoint_from(eye, vector_turned(down, AXIS_Y, -side * roll),
                                       face_pixels * (distance - size) / (2 * size));
}

static void hang_lamp(Lens *lens, Random *random)
{
    const int width = lens->canvas.width;
    const int height = lens->canvas.height;
    const double strength = random_between(random, 0.65, 1.1);
    const double warmth = random_between(random, -0.12, 0.12);
    const double falloff = random_between(random, 0.3, 1);
    const double lamp_x = width * random_between(random, 0.25, 0.75);
    const double lamp_y = height * random_between(random, 0.25, 0.75);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double away = hypot(x - lamp_x, y - lamp_y) / fmin(width, height);
            for (int channel = 0; channel < 3; channel++)
                lens->light[y * width + x].at[channel] =
                    (float)(strength * (1 + warmth * (1 - channel)) / (1 + falloff * away * away));
        }
}

static bool look_alike(const Mechanics *one, const Mechanics *other)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (one->joint[joint] != other->joint[joint])
            return false;
    return true;
}

static void expose(Lens *lens, int64_t start_ns, int64_t exposure_ns)
{
    const size_t pixels = (size_t)lens->canvas.width * (size_t)lens->canvas.height;
    Mechanics moments[MOMENTS];
    for (int i = 0; i < MOMENTS; i++)
        moments[i] = motors_state_at(lens->motors, start_ns + exposure_ns * i / (MOMENTS - 1));
    const int count = look_alike(&moments[0], &moments[MOMENTS - 1]) ? 1 : MOMENTS;
    memset(lens->exposed, 0, pixels * sizeof *lens->exposed);
    for (int i = 0; i < count; i++) {
        canvas_clear(&lens->canvas, BACKGROUND);
        scene_draw_fingers(&lens->canvas, &moments[i], lens->settings);
        scene_draw_cube(&lens->canvas, &moments[i], lens->stickers);
        for (size_t pixel = 0; pixel < pixels; pixel++)
            for (int channel = 0; channel < 3; channel++)
                lens->exposed[pixel].at[channel] +=
                    lens->canvas.paint[pixel].at[channel] / (float)count;
    }
}

static uint8_t level_of(float value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

static bool develop(Lens *lens, Error *error)
{
    const size_t pixels = (size_t)lens->canvas.width * (size_t)lens->canvas.height;
    uint8_t *bytes = lens->picture.pixels;
    const float flicker = (float)(1 + 0.03 * random_normal(&lens->random));
    for (size_t pixel = 0; pixel < pixels; pixel++)
        for (size_t channel = 0; channel < 3; channel++)
            bytes[3 * pixel + channel] = level_of(flicker * lens->exposed[pixel].at[channel] *
                                                  lens->light[pixel].at[channel]);
    if (!opencv_blur(&lens->picture, lens->blur_pixels, error))
        return false;
    // The difference of two random bytes is near enough to a bell curve, and far quicker.
    const float scale = (float)lens->noise / 104.5F;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        uint64_t bits = random_next(&lens->random);
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++, bits >>= 16)
            bytes[i] = level_of((float)bytes[i] +
                                scale * (float)((int)(bits & 255) - (int)(bits >> 8 & 255)));
    }
    return true;
}

static bool frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *error)
{
    Lens *lens = (Lens *)camera;
    const int64_t played_ns = motors_played_ns(lens->motors);
    const int64_t wait_ns = (time_ns > played_ns ? time_ns : played_ns) - lens->first_frame_ns;
    const int64_t period_ns = NS_PER_SECOND / lens->settings->fps;
    const int64_t start_ns =
        lens->first_frame_ns + (wait_ns + period_ns - 1) / period_ns * period_ns;
    const int64_t exposure_ns = lens->settings->exposure_ms * NS_PER_MS;
    clock_wait_until(lens->motors->clock, start_ns + exposure_ns);
    expose(lens, start_ns, exposure_ns);
    const Picture *picture = &lens->picture;
    *frame = (Frame){.format = FRAME_RGB24,
                     .width = picture->width,
                     .height = picture->height,
                     .stride = picture->stride,
                     .bytes = picture->pixels,
                     .exposure_start_ns = start_ns};
    return develop(lens, error);
}

static void give_back(Camera *camera, Frame *frame)
{
    (void)camera;
    frame->bytes = NULL;
}

bool lens_init(Lens *lens, const RigCamera *settings, Motors *motors, const Paint *stickers,
               Random *random, Error *error)
{
    *lens = (Lens){.camera = {frame_after, give_back},
                   .settings = settings,
                   .motors = motors,
                   .stickers = stickers};
    lens->random.state = random_next(random);
    lens->first_frame_ns =
        motors_played_ns(motors) - random_below(random, 1000 / settings->fps) * NS_PER_MS;
    lens->blur_pixels =
        random_between(random, 0.6, 1.2) * fmin(settings->width, settings->height) / 240;
    lens->noise = random_between(random, 2, 5);
    const size_t pixels = (size_t)settings->width * (size_t)settings->height;
    if (!canvas_create(&lens->canvas, settings->width, settings->height, error) ||
        !picture_create(&lens->picture, settings->width, settings->height, error) ||
        !(lens->light = memory_new(pixels, sizeof *lens->light, error)) ||
        !(lens->exposed = memory_new(pixels, sizeof *lens->exposed, error)))
        return false;
    mount(lens, random);
    hang_lamp(lens, random);
    return true;
}

void lens_release(Lens *lens)
{
    canvas_release(&lens->canvas);
    picture_release(&lens->picture);
    free(lens->light);
    free(lens->exposed);
}

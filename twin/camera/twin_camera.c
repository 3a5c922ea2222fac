// Exposes frames: perspective, motion blur, uneven light, soft focus and sensor noise.
#include "twin/camera/twin_camera.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "common/rig/cameras/visibility.h"
#include "twin/camera/scene.h"

#include <math.h>
#include <string.h>

enum { MOMENTS = 6 }; // of an exposure in which something moves

static const FloatRgb BACKGROUND = {{70, 66, 62}};

static void mount(Lens *lens, Random *random)
{
    const RigCamera *settings = lens->settings;
    const int size = lens->motors->rig->kinematics.size;
    const int first = (int)settings->face * size * size;
    const Axis normal = face_axis(settings->face);
    const double side = face_side(settings->face);
    const double distance = size * random_between(random, 4.5, 5.5);
    Vector3 eye = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        eye.at[axis] =
            axis == (int)normal ? side * distance : distance * random_between(random, -0.12, 0.12);
    const bool tilted = lens->flaws & 1U << FLAW_TILT;
    if (tilted && !settings->other_faces)
        eye.at[normal == AXIS_X ? AXIS_Z : AXIS_X] += distance * random_between(random, 0.3, 0.5);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (settings->other_faces >> face & 1)
            eye.at[face_axis(face)] += face_side(face) * distance;
    const Vector3 down = vector_add_scaled(vector_from_point(sticker_point(size, first + size)), -1,
                                    vector_from_point(sticker_point(size, first)));
    double roll = settings->rotation + random_between(random, -0.06, 0.06);
    if (tilted)
        roll += random_between(random, 0.7, 3.3);
    const double face_pixels = fmin(settings->width, settings->height) *
                               random_between(random, 0.6, 0.72) *
                               (settings->other_faces ? 1.4
                                : tilted              ? 0.9
                                                      : 1);
    lens->canvas.view = viewpoint_look_at_origin(eye, vector_rotate(down, normal, -side * roll),
                                       face_pixels * (distance - size) / (2 * size));
}

// As a builder would who aims for what the rig file says: upright, and near to the diagonal.
static void mount_at_corner(Lens *lens, Random *random)
{
    const RigCamera *settings = lens->settings;
    const int size = lens->motors->rig->kinematics.size;
    Vector3 eye = vector_from_point(camera_direction(settings));
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        eye.at[axis] += random_between(random, -0.06, 0.06);
    const double distance = size * random_between(random, 7, 9);
    eye = vector_add_scaled((Vector3){0}, distance, vector_normalise(eye));
    const double edge_pixels = fmin(settings->width, settings->height) * settings->span_percent /
                               100 * random_between(random, 0.94, 1.06);
    const Viewpoint upright = viewpoint_look_at_origin(eye, (Vector3){{0, -1, 0}}, 1);
    const double roll = M_PI_2 * (settings->rotation + random_between(random, -0.04, 0.04));
    lens->canvas.view = viewpoint_look_at_origin(
        eye,
        vector_add_scaled(vector_add_scaled((Vector3){0}, cos(roll), upright.down), -sin(roll), upright.right),
        edge_pixels * distance / (2 * size));
}

static void hang_lamp(Lens *lens, Random *random)
{
    const int width = lens->canvas.width;
    const int height = lens->canvas.height;
    const bool dim = lens->flaws & 1U << FLAW_LIGHT;
    const double strength = random_between(random, 0.65, 1.1) * (dim ? 0.04 : 1);
    const double warmth = random_between(random, -0.12, 0.12) + (dim ? 0.45 : 0);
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

static void expose(Lens *lens, const Mechanics *moments, int count)
{
    const size_t pixels = (size_t)lens->canvas.width * (size_t)lens->canvas.height;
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

static double setting(int hundredths, double otherwise)
{
    return hundredths == RIG_AUTOMATIC ? otherwise : hundredths / 100.0;
}

// A dim lamp here is a cheap one, which flickers at 100 Hz. An exposure takes the mean of that.
static double lamp_during(const Lens *lens, int64_t start_ns)
{
    const double half_angle = M_PI * lens->settings->exposure_ms / 10;
    const double phase = 2 * M_PI * (double)(start_ns % (10 * NS_PER_MS)) / (10 * NS_PER_MS);
    return lens->flaws & 1U << FLAW_LIGHT
               ? 1 + 0.5 * sin(phase + half_angle) * sin(half_angle) / half_angle
               : 1;
}

static double blur_of(const Lens *lens, int64_t start_ns)
{
    const double defocus =
        fabs(setting(lens->settings->focus_dioptres, lens->focus_dioptres) - lens->focus_dioptres);
    const bool shakes =
        lens->shake_ms && start_ns < motors_moved_ns(lens->motors) + lens->shake_ms * NS_PER_MS;
    return lens->blur_pixels + (0.5 * defocus + 16 * shakes) * lens->canvas.height / 240;
}

static bool develop(Lens *lens, int64_t start_ns, Error *error)
{
    const RigCamera *settings = lens->settings;
    const size_t width = (size_t)lens->canvas.width;
    const size_t pixels = width * (size_t)lens->canvas.height;
    uint8_t *bytes = lens->picture.pixels;
    // Left to choose its gain, it makes do with that of a well-lit room.
    const double exposure = settings->exposure_ms / 8.0;
    const double gain = setting(settings->gain, 1 / exposure);
    const double level =
        (1 + 0.03 * random_normal(&lens->random)) * exposure * gain * lamp_during(lens, start_ns);
    const float levels[] = {(float)(level * setting(settings->red_gain, 1)), (float)level,
                            (float)(level * setting(settings->blue_gain, 1))};
    const bool mirrors = lens->flaws & 1U << FLAW_MIRROR;
    for (size_t row = 0; row < pixels; row += width)
        for (size_t x = 0; x < width; x++)
            for (size_t channel = 0; channel < 3; channel++)
                bytes[3 * (row + (mirrors ? width - 1 - x : x)) + channel] =
                    level_of(levels[channel] * lens->exposed[row + x].at[channel] *
                             lens->light[row + x].at[channel]);
    if (!opencv_blur(&lens->picture, blur_of(lens, start_ns), error))
        return false;
    // The difference of two random bytes is near enough to a bell curve, and far quicker.
    const float scale = (float)(lens->noise * sqrt(fmax(1, gain)) / 104.5);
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
    Mechanics moments[MOMENTS];
    for (int i = 0; i < MOMENTS; i++)
        moments[i] = motors_state_at(lens->motors, start_ns + exposure_ns * i / (MOMENTS - 1));
    expose(lens, moments, look_alike(&moments[0], &moments[MOMENTS - 1]) ? 1 : MOMENTS);
    const Picture *picture = &lens->picture;
    *frame = (Frame){.format = FRAME_RGB24,
                     .width = picture->width,
                     .height = picture->height,
                     .stride = picture->stride,
                     .bytes = picture->pixels,
                     .exposure_start_ns = start_ns};
    return develop(lens, start_ns, error);
}

static void give_back(Camera *camera, Frame *frame)
{
    (void)camera;
    frame->bytes = NULL;
}

static bool load_film(Lens *lens, int width, int height, Error *error)
{
    return canvas_create(&lens->canvas, width, height, error) &&
           picture_create(&lens->picture, width, height, error) &&
           (lens->exposed =
                memory_new((size_t)width * (size_t)height, sizeof *lens->exposed, error));
}

// Through a second lens in the same place, so that the frames of the first stay as they would be.
static bool peek(Camera *camera, Picture *picture, Error *error)
{
    const Lens *lens = (Lens *)camera;
    const RigCamera settings = *lens->settings;
    const int64_t now_ns = clock_now_ns(lens->motors->clock);
    Lens second = {.settings = &settings,
                   .motors = lens->motors,
                   .stickers = lens->stickers,
                   .random = {(uint64_t)clock_real_ns(), false},
                   .blur_pixels = lens->blur_pixels,
                   .noise = lens->noise,
                   .flaws = lens->flaws,
                   .focus_dioptres = lens->focus_dioptres,
                   .light = lens->light};
    bool ok = load_film(&second, lens->canvas.width, lens->canvas.height, error);
    if (ok) {
        const Mechanics mechanics = motors_state_at(lens->motors, 0);
        second.canvas.view = lens->canvas.view;
        expose(&second, &mechanics, 1);
        ok = develop(&second, now_ns, error);
    }
    *picture = ok ? second.picture : (Picture){0};
    second.picture.pixels = ok ? NULL : second.picture.pixels;
    second.light = NULL;
    lens_release(&second);
    return ok;
}

bool lens_init(Lens *lens, const RigCamera *settings, TwinMotors *motors, const FloatRgb *stickers,
               unsigned flaws, Random *random, Error *error)
{
    *lens = (Lens){.camera = {frame_after, give_back, peek},
                   .settings = settings,
                   .motors = motors,
                   .stickers = stickers,
                   .flaws = flaws};
    lens->random.state = random_next(random);
    lens->first_frame_ns =
        motors_played_ns(motors) - random_below(random, 1000 / settings->fps) * NS_PER_MS;
    lens->blur_pixels =
        random_between(random, 0.6, 1.2) * fmin(settings->width, settings->height) / 240;
    lens->noise = random_between(random, 2, 5);
    lens->focus_dioptres = 3 + (double)(lens->random.state % 700) / 100;
    lens->shake_ms = flaws & 1U << FLAW_SHAKE ? 40 + random_below(random, 40) : 0;
    const size_t pixels = (size_t)settings->width * (size_t)settings->height;
    if (!load_film(lens, settings->width, settings->height, error) ||
        !(lens->light = memory_new(pixels, sizeof *lens->light, error)))
        return false;
    (settings->span_percent && !(flaws & 1U << FLAW_TILT) ? mount_at_corner : mount)(lens, random);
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

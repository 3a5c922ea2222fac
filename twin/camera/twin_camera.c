// The twin's camera.
//
// A frame is made in four stages. The scene is drawn at several instants of the exposure and
// averaged, which gives motion blur. That is multiplied by the lamp's light and the gains, then
// blurred for the focus, and last given sensor noise.
#include "twin/camera/twin_camera.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "twin/camera/placement.h"
#include "twin/camera/scene.h"
#include "twin/physics/mechanics.h"

#include <math.h>

enum { INSTANTS = 6 }; // how many are drawn of an exposure in which something moves

static const FloatRgb BACKGROUND = {{70, 66, 62}};

static bool is_still(const Mechanics instants[INSTANTS])
{
    for (int i = 1; i < INSTANTS; i++)
        for (int joint = 0; joint < JOINT_COUNT; joint++)
            if (instants[i].joint[joint] != instants[0].joint[joint])
                return false;
    return true;
}

// Draws the cube in a person's hand, turned so that the shown face is where the camera looks.
static void draw_shown_face(TwinCamera *camera, const Mechanics *mechanics)
{
    const Face face = atomic_load(&camera->shown_face);
    if (face == FACE_COUNT)
        return;
    Cube cube = cubelets_to_cube(&mechanics->cubelets);
    const int area = cube.size * cube.size;
    Symmetry rotation = 0;
    while (symmetry_move_sticker(rotation, cube.size, (int)face * area) !=
           (int)camera->settings->face * area)
        rotation++;
    cube_rotate(&cube, rotation);
    const Mechanics in_hand = mechanics_from_cube(camera->motors->rig, &cube);
    scene_draw_cube(&camera->canvas, &in_hand, camera->sticker_colours);
}

static void draw_scene(TwinCamera *camera, const Mechanics *mechanics)
{
    canvas_clear(&camera->canvas, BACKGROUND);
    if (camera->motors->rig->cameras.is_by_hand) {
        draw_shown_face(camera, mechanics);
        return;
    }
    scene_draw_arms(&camera->canvas, mechanics, camera->settings);
    scene_draw_cube(&camera->canvas, mechanics, camera->sticker_colours);
}

// Sets the camera's `exposure`, which is all zeros, to the mean of the scene at these instants.
static void render_exposure(TwinCamera *camera, const Mechanics *instants, int count)
{
    const size_t pixel_count = (size_t)camera->canvas.width * (size_t)camera->canvas.height;
    for (int i = 0; i < count; i++) {
        draw_scene(camera, &instants[i]);
        for (size_t pixel = 0; pixel < pixel_count; pixel++)
            for (int channel = 0; channel < 3; channel++)
                camera->exposure[pixel].at[channel] +=
                    camera->canvas.pixels[pixel].at[channel] / (float)count;
    }
}

static uint8_t clamp_to_byte(float value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

// Returns a setting of the rig file, or `automatic` if the file leaves it to the camera.
static double setting_or(int hundredths, double automatic)
{
    return hundredths == RIG_AUTOMATIC ? automatic : hundredths / 100.0;
}

// Returns the lamp's mean brightness over an exposure, as a factor. The flawed lamp is a cheap one,
// which flickers as a sine of 100 Hz.
static double flicker_factor(const TwinCamera *camera, int64_t start_ns)
{
    if (!flaws_include(camera->flaws, FLAW_LIGHT))
        return 1;
    const double half_angle = M_PI * camera->settings->exposure_ms / 10;
    const double phase = 2 * M_PI * (double)(start_ns % (10 * NS_PER_MS)) / (10 * NS_PER_MS);
    return 1 + 0.5 * sin(phase + half_angle) * sin(half_angle) / half_angle;
}

static double blur_pixels_at(const TwinCamera *camera, int64_t start_ns)
{
    const double defocus =
        fabs(setting_or(camera->settings->focus_dioptres, camera->sharp_dioptres) -
             camera->sharp_dioptres);
    const bool shakes = camera->shake_ms && start_ns < twin_motors_moved_ns(camera->motors) +
                                                           camera->shake_ms * NS_PER_MS;
    return camera->blur_pixels + (0.5 * defocus + 16 * shakes) * camera->canvas.height / 240;
}

// Returns the exposure time as a multiple of the one that suits a well-lit room.
static double relative_exposure(const RigCamera *settings)
{
    return settings->exposure_ms / 8.0;
}

// A camera that is left to choose its gain takes the one that suits a well-lit room.
static double gain_of(const RigCamera *settings)
{
    return setting_or(settings->gain, 1 / relative_exposure(settings));
}

// Fills the picture from the exposure, under the lamp and with the gains.
static void apply_light(TwinCamera *camera, int64_t start_ns)
{
    const RigCamera *settings = camera->settings;
    const size_t width = (size_t)camera->canvas.width;
    const size_t pixel_count = width * (size_t)camera->canvas.height;
    uint8_t *bytes = camera->picture.pixels;
    const double level = (1 + 0.03 * random_normal(&camera->random)) * relative_exposure(settings) *
                         gain_of(settings) * flicker_factor(camera, start_ns);
    const float levels[] = {(float)(level * setting_or(settings->red_gain, 1)), (float)level,
                            (float)(level * setting_or(settings->blue_gain, 1))};
    const bool is_mirrored = flaws_include(camera->flaws, FLAW_MIRROR);
    for (size_t row = 0; row < pixel_count; row += width)
        for (size_t x = 0; x < width; x++)
            for (size_t channel = 0; channel < 3; channel++)
                bytes[3 * (row + (is_mirrored ? width - 1 - x : x)) + channel] =
                    clamp_to_byte(levels[channel] * camera->exposure[row + x].at[channel] *
                                  camera->light[row + x].at[channel]);
}

// The difference of two random bytes is near enough to a bell curve, and far quicker to make.
static void add_noise(TwinCamera *camera)
{
    const double difference_deviation = 104.5;
    const size_t pixel_count = (size_t)camera->canvas.width * (size_t)camera->canvas.height;
    const float scale = (float)(camera->noise_levels * sqrt(fmax(1, gain_of(camera->settings))) /
                                difference_deviation);
    uint8_t *bytes = camera->picture.pixels;
    for (size_t pixel = 0; pixel < pixel_count; pixel++) {
        uint64_t bits = random_next(&camera->random);
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++, bits >>= 16)
            bytes[i] = clamp_to_byte((float)bytes[i] +
                                     scale * (float)((int)(bits & 255) - (int)(bits >> 8 & 255)));
    }
}

// Makes the picture from the exposure, which began at `start_ns`.
static bool finish_picture(TwinCamera *camera, int64_t start_ns, Error *error)
{
    apply_light(camera, start_ns);
    if (!opencv_blur(&camera->picture, blur_pixels_at(camera, start_ns), error))
        return false;
    add_noise(camera);
    return true;
}

// The canvas and the exposure take nine times the picture's memory, so they last only this long.
static bool make_picture(TwinCamera *camera, const Mechanics *instants, int count, int64_t start_ns,
                         Error *error)
{
    const int width = camera->picture.width;
    const int height = camera->picture.height;
    camera->exposure = memory_new((size_t)width * (size_t)height, sizeof *camera->exposure, error);
    bool ok = canvas_create(&camera->canvas, width, height, error) && camera->exposure;
    if (ok) {
        camera->canvas.view = camera->view;
        render_exposure(camera, instants, count);
        ok = finish_picture(camera, start_ns, error);
    }
    canvas_release(&camera->canvas);
    free(camera->exposure);
    return ok;
}

// Returns when the first frame starts that is neither before `time_ns` nor already in the
// simulation's past.
static int64_t next_frame_ns(const TwinCamera *camera, int64_t time_ns)
{
    const int64_t played_ns = twin_motors_played_ns(camera->motors);
    const int64_t since_first_ns =
        (time_ns > played_ns ? time_ns : played_ns) - camera->first_frame_ns;
    const int64_t period_ns = NS_PER_SECOND / camera->settings->fps;
    return camera->first_frame_ns + (since_first_ns + period_ns - 1) / period_ns * period_ns;
}

static bool frame_after(Camera *interface, int64_t time_ns, Frame *frame, Error *error)
{
    TwinCamera *camera = (TwinCamera *)interface;
    const int64_t start_ns = next_frame_ns(camera, time_ns);
    const int64_t exposure_ns = camera->settings->exposure_ms * NS_PER_MS;
    clock_wait_until(camera->motors->clock, start_ns + exposure_ns);
    Mechanics instants[INSTANTS];
    for (int i = 0; i < INSTANTS; i++)
        instants[i] =
            twin_motors_mechanics_at(camera->motors, start_ns + exposure_ns * i / (INSTANTS - 1));
    const Picture *picture = &camera->picture;
    *frame = (Frame){.format = FRAME_RGB24,
                     .width = picture->width,
                     .height = picture->height,
                     .stride = picture->stride,
                     .bytes = picture->pixels,
                     .exposure_start_ns = start_ns};
    return make_picture(camera, instants, is_still(instants) ? 1 : INSTANTS, start_ns, error);
}

static void give_back(Camera *interface, Frame *frame)
{
    (void)interface;
    frame->bytes = NULL;
}

// Renders with a copy of the camera that has its own buffers and noise, so that a preview changes
// none of the frames that a seed gives.
static bool peek(Camera *interface, Picture *picture, Error *error)
{
    const TwinCamera *camera = (TwinCamera *)interface;
    const RigCamera settings = *camera->settings;
    const int64_t now_ns = clock_now_ns(camera->motors->clock);
    TwinCamera copy = {.settings = &settings,
                       .motors = camera->motors,
                       .sticker_colours = camera->sticker_colours,
                       .random = {(uint64_t)clock_real_ns(), false},
                       .blur_pixels = camera->blur_pixels,
                       .noise_levels = camera->noise_levels,
                       .flaws = camera->flaws,
                       .shown_face = atomic_load(&camera->shown_face),
                       .sharp_dioptres = camera->sharp_dioptres,
                       .view = camera->view,
                       .light = camera->light};
    const Mechanics mechanics = twin_motors_mechanics_at(camera->motors, 0);
    const bool ok =
        picture_create(&copy.picture, camera->picture.width, camera->picture.height, error) &&
        make_picture(&copy, &mechanics, 1, now_ns, error);
    *picture = (Picture){0};
    if (ok) { // the caller takes the picture over
        *picture = copy.picture;
        copy.picture = (Picture){0};
    }
    copy.light = NULL; // it was only borrowed
    twin_camera_release(&copy);
    return ok;
}

bool twin_camera_init(TwinCamera *camera, const RigCamera *settings, TwinMotors *motors,
                      const FloatRgb sticker_colours[COLOUR_COUNT], unsigned flaws, Random *random,
                      Error *error)
{
    *camera = (TwinCamera){
        .interface = {.frame_after = frame_after, .give_back = give_back, .peek = peek},
        .settings = settings,
        .motors = motors,
        .sticker_colours = sticker_colours,
        .flaws = flaws,
        .shown_face = FACE_COUNT};
    camera->random.state = random_next(random);
    camera->first_frame_ns =
        twin_motors_played_ns(motors) - random_below(random, 1000 / settings->fps) * NS_PER_MS;
    camera->blur_pixels =
        random_between(random, 0.6, 1.2) * fmin(settings->width, settings->height) / 240;
    camera->noise_levels = random_between(random, 2, 5);
    camera->sharp_dioptres = 3 + (double)(camera->random.state % 700) / 100;
    camera->shake_ms = flaws_include(flaws, FLAW_SHAKE) ? 40 + random_below(random, 40) : 0;
    const size_t pixel_count = (size_t)settings->width * (size_t)settings->height;
    if (!picture_create(&camera->picture, settings->width, settings->height, error))
        return false;
    camera->light = memory_new(pixel_count, sizeof *camera->light, error);
    if (!camera->light)
        return false;
    camera->view =
        placement_choose_viewpoint(settings, motors->rig->kinematics.size, flaws, random);
    placement_choose_light(settings, flaws, random, camera->light);
    return true;
}

void twin_camera_release(TwinCamera *camera)
{
    picture_release(&camera->picture);
    free(camera->light);
}

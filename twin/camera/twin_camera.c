// The twin's camera.
//
// A frame is made in three stages. The scene is drawn at several instants of the exposure and
// averaged, which gives motion blur. That is blurred for the focus, and last given sensor noise.
#include "twin/camera/twin_camera.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "twin/camera/placement.h"
#include "twin/camera/plain.h"
#include "twin/physics/mechanics.h"

#include <math.h>
#include <string.h>

enum { INSTANTS = 6 }; // how many are drawn of an exposure in which something moves

static const FloatRgb FLAWED_LAMP = {{0.058F, 0.04F, 0.022F}}; // its factors in a realistic picture

static bool is_still(const Mechanics instants[INSTANTS])
{
    for (int i = 1; i < INSTANTS; i++)
        for (int joint = 0; joint < JOINT_COUNT; joint++)
            if (instants[i].joint[joint] != instants[0].joint[joint])
                return false;
    return true;
}

static void list_scene(const TwinCamera *camera, const Mechanics *mechanics, SceneSolids *scene)
{
    if (camera->motors->rig->cameras.is_by_hand) {
        const Cube cube = cubelets_to_cube(&mechanics->cubelets);
        scene_list_in_hand(scene, &cube, atomic_load(&camera->shown_face), camera->settings);
    } else {
        scene_list(scene, mechanics, camera->settings, camera->realistic);
    }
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
    return camera->blur_pixels + (0.5 * defocus + 16 * shakes + 2.4 * camera->mishap.blur_percent) *
                                     camera->picture.height / 240;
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

// Returns the factor for each channel from the exposure, the gains and the lamp's flicker.
static FloatRgb choose_gains(TwinCamera *camera, int64_t start_ns)
{
    const RigCamera *settings = camera->settings;
    const double level = (1 + 0.03 * random_normal(&camera->random)) * relative_exposure(settings) *
                         gain_of(settings) * flicker_factor(camera, start_ns) *
                         exp2(camera->mishap.light_stops);
    return (FloatRgb){{(float)(level * setting_or(settings->red_gain, 1)), (float)level,
                       (float)(level * setting_or(settings->blue_gain, 1))}};
}

// Fills the picture with the mean of realistic pictures of the scenes.
static bool draw_realistic(TwinCamera *camera, const SceneSolids *scenes, int count,
                           int64_t start_ns, Error *error)
{
    Moment moment = {.time_ns = start_ns - camera->first_frame_ns,
                     .load = atomic_load(&camera->loads),
                     .gains = choose_gains(camera, start_ns)};
    for (int channel = 0; channel < 3; channel++)
        moment.gains.at[channel] *=
            flaws_include(camera->flaws, FLAW_LIGHT) ? FLAWED_LAMP.at[channel] : 1;
    Picture *mean = &camera->picture;
    Picture next = {0};
    bool ok = realistic_draw(camera->realistic, scenes, &moment, mean, error) &&
              (count == 1 || picture_create(&next, mean->width, mean->height, error));
    for (int i = 1; ok && i < count; i++) {
        ok = realistic_draw(camera->realistic, &scenes[i], &moment, &next, error);
        for (size_t byte = 0; byte < mean->stride * (size_t)mean->height; byte++)
            mean->pixels[byte] =
                (uint8_t)((i * mean->pixels[byte] + next.pixels[byte] + i / 2) / (i + 1));
    }
    picture_release(&next);
    return ok;
}

static bool draw(TwinCamera *camera, const Mechanics *instants, int count, int64_t start_ns,
                 Error *error)
{
    SceneSolids scenes[INSTANTS];
    for (int i = 0; i < count; i++)
        list_scene(camera, &instants[i], &scenes[i]);
    if (camera->realistic)
        return draw_realistic(camera, scenes, count, start_ns, error);
    const PlainShot shot = {&camera->view, camera->colours, camera->light,
                            choose_gains(camera, start_ns)};
    return plain_draw(&shot, scenes, count, &camera->picture, error);
}

static void cover_and_mirror(TwinCamera *camera)
{
    const int cover_level = 24;
    const Picture *picture = &camera->picture;
    const size_t covered = (size_t)(picture->width * fmin(1, camera->mishap.covered_percent / 100));
    const bool mirrors = flaws_include(camera->flaws, FLAW_MIRROR) != camera->mishap.is_mirrored;
    for (int y = 0; y < picture->height; y++) {
        memset(picture_at(picture, 0, y), cover_level, 3 * covered);
        for (int x = 0; mirrors && x < picture->width / 2; x++) {
            uint8_t *left = picture_at(picture, x, y);
            uint8_t *right = picture_at(picture, picture->width - 1 - x, y);
            uint8_t kept[3];
            memcpy(kept, left, 3);
            memcpy(left, right, 3);
            memcpy(right, kept, 3);
        }
    }
}

// The difference of two random bytes is near enough to a bell curve, and far quicker to make.
static void add_noise(TwinCamera *camera)
{
    const double difference_deviation = 104.5;
    const size_t pixel_count = (size_t)camera->picture.width * (size_t)camera->picture.height;
    const float scale = (float)(camera->noise_levels * sqrt(fmax(1, gain_of(camera->settings))) /
                                difference_deviation);
    int noise_of[2 * UINT8_MAX + 1];
    for (int difference = -UINT8_MAX; difference <= UINT8_MAX; difference++)
        noise_of[UINT8_MAX + difference] = (int)floorf(scale * (float)difference);
    uint8_t *bytes = camera->picture.pixels;
    for (size_t pixel = 0; pixel < pixel_count; pixel++) {
        uint64_t bits = random_next(&camera->random);
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++, bits >>= 16) {
            const int level = bytes[i] + noise_of[UINT8_MAX + (bits & 255) - (bits >> 8 & 255)];
            bytes[i] = (uint8_t)(level < 0 ? 0 : level > UINT8_MAX ? UINT8_MAX : level);
        }
    }
}

// Makes the picture of an exposure that began at `start_ns`.
static bool make_picture(TwinCamera *camera, const Mechanics *instants, int count, int64_t start_ns,
                         Error *error)
{
    if (!draw(camera, instants, count, start_ns, error))
        return false;
    cover_and_mirror(camera);
    if (!opencv_blur(&camera->picture, blur_pixels_at(camera, start_ns), error))
        return false;
    add_noise(camera);
    return true;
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
                       .colours = camera->colours,
                       .loads = atomic_load(&camera->loads),
                       .mishap = camera->mishap,
                       .first_frame_ns = camera->first_frame_ns,
                       .realistic = camera->realistic,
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
    if (!ok)
        picture_release(&copy.picture);
    *picture = ok ? copy.picture : (Picture){0}; // the caller takes it over
    return ok;
}

bool twin_camera_init(TwinCamera *camera, const RigCamera *settings, TwinMotors *motors,
                      const SceneColours *colours, unsigned flaws, Random *random, Error *error)
{
    *camera = (TwinCamera){
        .interface = {.frame_after = frame_after, .give_back = give_back, .peek = peek},
        .settings = settings,
        .motors = motors,
        .colours = colours,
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
    camera->view = camera->mounting =
        placement_choose_viewpoint(motors->rig, settings, flaws, random);
    if (motors->rig->twin.is_realistic) {
        camera->realistic =
            realistic_new(motors->rig, settings, &camera->view, colours, random, error);
        return camera->realistic;
    }
    camera->light = memory_new(pixel_count, sizeof *camera->light, error);
    if (!camera->light)
        return false;
    placement_choose_light(settings, flaws, random, camera->light);
    return true;
}

void twin_camera_set_mishap(TwinCamera *camera, const CameraMishap *mishap)
{
    camera->mishap = *mishap;
    camera->view = placement_knock(camera->mounting, camera->settings, mishap);
    if (camera->realistic)
        realistic_aim(camera->realistic, &camera->view);
}

void twin_camera_release(TwinCamera *camera)
{
    picture_release(&camera->picture);
    free(camera->light);
    realistic_free(camera->realistic);
}

// Tests that the twin's realistic pictures have each thing that makes real ones hard, and that the
// cache changes none of them.
#include "common/base/clock.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "twin/camera/placement.h"
#include "twin/camera/realistic/realistic.h"
#include "twin/camera/realistic/tracing.h"
#include "twin/physics/mechanics.h"

enum { WIDTH = 120, HEIGHT = 90, PIXELS = WIDTH * HEIGHT };

// What a rig's first camera has before it.
typedef struct {
    Rig rig;
    SceneColours colours;
    Surroundings surroundings;
    SceneSolids scene;
    Surface surfaces[PIXELS];
} Traced;

static Traced *trace(const char *rig_name, bool is_stickerless, uint64_t seed)
{
    static Traced traced;
    Random random = {.state = seed};
    Rig *rig = &traced.rig;
    *rig = rig_named(rig_name);
    rig->twin.is_realistic = true;
    RigCamera *camera = rig->cameras.at;
    camera->width = WIDTH;
    camera->height = HEIGHT;
    const Cube cube = cube_solved(rig->kinematics.size);
    const Mechanics mechanics = mechanics_from_cube(rig, &cube);
    Surroundings *surroundings = &traced.surroundings;
    traced.colours = scene_choose_colours(&rig->twin, &random);
    surroundings->lens =
        (Lens){placement_choose_viewpoint(rig, camera, 0, &random), WIDTH, HEIGHT, 0.1};
    surroundings->room = room_choose(surroundings->lens.view.eye, cube.size, &random);
    surroundings->is_stickerless = is_stickerless;
    backdrop_paint(&surroundings->backdrop, &surroundings->lens, &random);
    scene_list(&traced.scene, &mechanics, camera, true);
    assert_ok(tracing_find_surfaces(surroundings, &traced.scene, traced.surfaces, &error));
    return &traced;
}

static int count_pixels(const Traced *traced, int material)
{
    int count = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        count += traced->surfaces[pixel].material == material;
    return count;
}

TEST(a_stickerless_cube_shows_no_body_and_stands_before_clutter)
{
    const Traced *traced = trace("revenger", true, 1);
    assert_int_equal(count_pixels(traced, MATERIAL_BODY), 0);
    for (int sticker = 0; sticker < 3 * 16; sticker++) // the faces U, R and F
        assert_true(count_pixels(traced, sticker) > 0);
    assert_true(count_pixels(traced, MATERIAL_GREY) > PIXELS / 50);
    assert_true(count_pixels(traced, MATERIAL_FINGER) > 0); // the holder
    assert_true(count_pixels(trace("revenger", false, 1), MATERIAL_BODY) > PIXELS / 20);
}

TEST(a_hub_hides_most_of_the_sticker_behind_it)
{
    const Traced *traced = trace("direct", true, 2);
    const int behind = 0; // U1, U5 and U9 are in line with the camera
    const int beside = 2;
    assert_true(3 * count_pixels(traced, behind) < count_pixels(traced, beside));
}

TEST(faces_differ_in_light_and_reflections_cover_some_whole_stickers)
{
    const Traced *traced = trace("revenger", true, 3);
    int light[FACE_COUNT] = {0};
    int pixels[FACE_COUNT] = {0};
    int glossy[STICKERS_MAX] = {0};
    for (const Surface *at = traced->surfaces; at < traced->surfaces + PIXELS; at++)
        if (at->material < STICKERS_MAX) {
            light[at->material / 16] += at->lamp + at->daylight;
            pixels[at->material / 16]++;
            glossy[at->material] += at->gloss > SURFACE_FULL_LIGHT / 10;
        }
    double least = INFINITY;
    double most = 0;
    for (Face face = FACE_U; face <= FACE_F; face++) {
        least = fmin(least, (double)light[face] / pixels[face]);
        most = fmax(most, (double)light[face] / pixels[face]);
    }
    assert_true(most > 1.15 * least);
    int whole = 0;
    int free_of_it = 0;
    for (int sticker = 0; sticker < 3 * 16; sticker++) {
        whole += 4 * glossy[sticker] > 3 * count_pixels(traced, sticker);
        free_of_it += glossy[sticker] == 0;
    }
    assert_true(whole > 0 && free_of_it > 0);
}

TEST(the_lens_bends_straight_lines_and_its_bounds_hold_every_solid)
{
    const Traced *traced = trace("direct", true, 4);
    const Lens *lens = &traced->surroundings.lens;
    const double at_corner = vector_dot(lens_direction(lens, 0, 0), lens->view.down);
    assert_true(at_corner / vector_dot(lens_direction(lens, WIDTH / 2, 0), lens->view.down) > 1.1);
    assert_true(lens_transmission(lens, 0, 0) <
                0.6 * lens_transmission(lens, WIDTH / 2, HEIGHT / 2));
    for (int i = 0; i < traced->scene.count; i += 3) {
        const RayTarget target = solid_prepare(traced->scene.items[i].solid);
        const PixelBounds bounds = lens_bounds(lens, &target.solid.box);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const int x = pixel % WIDTH;
            const int y = pixel / WIDTH;
            const Ray ray = {lens->view.eye, lens_direction(lens, x, y)};
            assert_true(solid_distance(&target, &ray) == INFINITY ||
                        (x >= bounds.low[0] && x < bounds.high[0] && y >= bounds.low[1] &&
                         y < bounds.high[1]));
        }
    }
}

TEST(fingers_take_every_colour_by_the_seed_unless_one_is_named)
{
    const TwinSettings named = {.is_realistic = true, .finger_colour = FACE_B};
    const TwinSettings any = {.is_realistic = true, .finger_colour = -1};
    unsigned seen = 0;
    int purple = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        SceneColours colours = scene_choose_colours(&named, &(Random){.state = seed});
        assert_memory_equal(&colours.finger, &colours.stickers[FACE_B], sizeof colours.finger);
        colours = scene_choose_colours(&any, &(Random){.state = seed});
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            seen |= (unsigned)(colours.finger.at[0] == colours.stickers[colour].at[0]) << colour;
        purple += fminf(colours.finger.at[0], colours.finger.at[2]) > colours.finger.at[1] + 40;
    }
    assert_int_equal(seen, (1 << COLOUR_COUNT) - 1);
    assert_true(purple > 0);
}

static Realistic *renderer_of(const Traced *traced)
{
    Realistic *realistic =
        realistic_new(&traced->rig, traced->rig.cameras.at, &traced->surroundings.lens.view,
                      &traced->colours, &(Random){.state = 5}, &error);
    assert_ok(realistic);
    return realistic;
}

// Draws a scene into `bytes`, and returns the picture's red over its blue.
static double draw(Realistic *realistic, const SceneSolids *scene, Moment moment,
                   uint8_t bytes[3 * PIXELS])
{
    moment.gains = (FloatRgb){{1, 1, 1}};
    Picture picture = {WIDTH, HEIGHT, 3 * (size_t)WIDTH, NULL};
    picture.pixels = bytes;
    assert_ok(realistic_draw(realistic, scene, &moment, &picture, &error));
    double sums[3] = {0};
    for (int i = 0; i < 3 * PIXELS; i++)
        sums[i % 3] += bytes[i];
    return sums[0] / sums[2];
}

TEST(the_white_balance_drifts_slowly_and_jumps_with_each_cube)
{
    static uint8_t bytes[3 * PIXELS];
    const Traced *traced = trace("quad", true, 5);
    Realistic *realistic = renderer_of(traced);
    const double first = draw(realistic, &traced->scene, (Moment){0}, bytes);
    const Moment soon = {.time_ns = 100 * NS_PER_MS};
    assert_true(fabs(draw(realistic, &traced->scene, soon, bytes) / first - 1) < 0.005);
    double with_time = 0;
    double with_cubes = 0;
    for (unsigned i = 1; i < 6; i++) {
        const Moment later = {.time_ns = 10 * NS_PER_SECOND * i};
        const Moment reloaded = {.load = i};
        with_time = fmax(with_time, fabs(draw(realistic, &traced->scene, later, bytes) - first));
        with_cubes =
            fmax(with_cubes, fabs(draw(realistic, &traced->scene, reloaded, bytes) - first));
    }
    assert_true(with_time > 0.04 && with_cubes > 0.04);
    realistic_free(realistic);
}

// Returns the mean green of the pixels that show, or that reflect, a range of materials.
static double green_of(const Traced *traced, const uint8_t bytes[3 * PIXELS], int first, int count)
{
    double sum = 0;
    int pixels = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const Surface *surface = &traced->surfaces[pixel];
        const int material = first < STICKERS_MAX ? surface->material : surface->reflected;
        if (surface->material < STICKERS_MAX && material >= first && material < first + count) {
            sum += bytes[3 * pixel + 1];
            pixels++;
        }
    }
    assert_true(pixels > 0);
    return sum / pixels;
}

// Returns by what factor the ratio of two ranges' brightness varies over some cubes.
static double variation_between(const Traced *traced, int one, int other, int count)
{
    static uint8_t bytes[3 * PIXELS];
    static Colouring colouring;
    Picture picture = {WIDTH, HEIGHT, 3 * (size_t)WIDTH, bytes};
    Cube red = {.size = 4};
    memset(red.colour, FACE_R, sizeof red.colour);
    colouring_choose(&colouring, &traced->colours, &(Random){.state = 7});
    double least = INFINITY;
    double most = 0;
    for (unsigned load = 0; load < 12; load++) {
        const Moment moment = {.load = load, .gains = {{1, 1, 1}}};
        colouring_paint(&colouring, &moment, &red, traced->surfaces, &picture);
        const double ratio =
            green_of(traced, bytes, one, count) / green_of(traced, bytes, other, count);
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    return most / least;
}

TEST(each_face_and_each_reflection_changes_apart_from_the_others)
{
    const Traced *traced = trace("revenger", true, 3);
    assert_true(variation_between(traced, 16 * FACE_R, 16 * FACE_F, 16) > 1.5);
    assert_true(variation_between(traced, MATERIAL_WINDOW + 1, MATERIAL_WINDOW + 2, 1) > 1.5);
}

TEST(layers_rest_a_little_out_of_line_in_a_way_that_the_cube_decides)
{
    static SceneSolids scene;
    const Rig rig = rig_named("revenger");
    Random random = {.state = 8};
    unsigned axes = 0;
    for (int i = 0; i < 12; i++) {
        const Mechanics mechanics =
            mechanics_from_cube(&rig, (Cube[]){pieces_random_cube(4, &random)});
        scene_list(&scene, &mechanics, rig.cameras.at, false);
        assert_true(scene.is_square);
        scene_list(&scene, &mechanics, rig.cameras.at, true);
        assert_false(scene.is_square);
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
            const double cosine = scene.items[scene.arm_count].solid.box.half[axis].at[axis];
            assert_true(cosine > cos(3 * M_PI / 180));
            axes |= (unsigned)(cosine == 1) << axis; // the layers are turned about this one
        }
    }
    assert_int_equal(axes, (1 << AXIS_COUNT) - 1);
}

TEST(a_far_too_long_exposure_gives_white)
{
    static uint8_t bytes[3 * PIXELS];
    const Traced *traced = trace("quad", true, 9);
    Realistic *realistic = renderer_of(traced);
    Picture picture = {WIDTH, HEIGHT, 3 * (size_t)WIDTH, bytes};
    assert_ok(realistic_draw(realistic, &traced->scene, &(Moment){.gains = {{1e7F, 1e7F, 1e7F}}},
                             &picture, &error));
    for (int i = 0; i < 3 * PIXELS; i++)
        assert_int_equal(bytes[i], UINT8_MAX);
    realistic_free(realistic);
}

TEST(a_cached_scene_is_drawn_as_a_new_one_is)
{
    static uint8_t cached[3 * PIXELS];
    static uint8_t fresh[3 * PIXELS];
    Traced *traced = trace("quad", true, 6);
    SceneSolids *scene = &traced->scene;
    Realistic *used = renderer_of(traced);
    draw(used, scene, (Moment){0}, cached);
    for (int change = 0; change < 3; change++) {
        Realistic *newer = renderer_of(traced);
        const Viewpoint knocked =
            placement_knock(traced->surroundings.lens.view, traced->rig.cameras.at,
                            &(CameraMishap){.knock_down_percent = 5});
        if (change == 0)
            scene->cube = pieces_random_cube(4, &(Random){.state = 6});
        if (change == 1)
            scene->items[0].solid.box.centre.at[AXIS_X] += 2;
        if (change == 2) {
            realistic_aim(used, &knocked);
            realistic_aim(newer, &knocked);
        }
        draw(newer, scene, (Moment){0}, fresh);
        assert_memory_not_equal(cached, fresh, sizeof fresh);
        draw(used, scene, (Moment){0}, cached);
        assert_memory_equal(cached, fresh, sizeof fresh);
        realistic_free(newer);
    }
    realistic_free(used);
}

RUN_TESTS(CASE(a_stickerless_cube_shows_no_body_and_stands_before_clutter),
          CASE(a_hub_hides_most_of_the_sticker_behind_it),
          CASE(faces_differ_in_light_and_reflections_cover_some_whole_stickers),
          CASE(the_lens_bends_straight_lines_and_its_bounds_hold_every_solid),
          CASE(fingers_take_every_colour_by_the_seed_unless_one_is_named),
          CASE(the_white_balance_drifts_slowly_and_jumps_with_each_cube),
          CASE(each_face_and_each_reflection_changes_apart_from_the_others),
          CASE(layers_rest_a_little_out_of_line_in_a_way_that_the_cube_decides),
          CASE(a_far_too_long_exposure_gives_white), CASE(a_cached_scene_is_drawn_as_a_new_one_is))

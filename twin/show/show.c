// The pictures and animations of `fourfold show`. They have one of three subjects: a puzzle that
// makes turns, a puzzle that is built up from its core, or a rig that carries out a plan.
#include "twin/show/show.h"

#include "common/base/clock.h"
#include "common/base/io/text.h"
#include "common/picture/gif_file.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/text/notation.h"
#include "motion/timeline/segment.h"
#include "twin/show/draw_arms.h"
#include "twin/show/draw_puzzle.h"
#include "twin/show/draw_timeline.h"
#include "twin/show/palette.h"
#include "twin/show/shading.h"

#include <math.h>
#include <stdlib.h>

enum {
    TURN_MS = 480,
    BUILD_MS = 1200, // for each kind of cubelet
    HOLD_MS = 1200, // how long the first and the last frame stay
    FOLLOWABLE_TURN_MS = 200, // the quickest quarter turn that the eye can follow
};

enum { PNG_SAMPLES = 3, GIF_SAMPLES = 2 }; // across and down, for one pixel

// The state of a picture or an animation that is being drawn. Its time only goes forwards.
typedef struct {
    const ShowSpec *spec;
    Canvas canvas;
    Picture picture;
    ShownPuzzle puzzle; // as it now is
    int turns_done;
    // For a plan:
    Mechanics mechanics;
    int played_ms;
    size_t first_unfinished; // of the joint motions
} Animation;

static double smoothstep(double share)
{
    const double part = fmin(1, fmax(0, share));
    return part * part * (3 - 2 * part);
}

static bool write_caption(Animation *animation, int left, const char *text, Error *error)
{
    const int height = animation->picture.height;
    return opencv_draw_label(&animation->picture, text, left + height / 2.0, 0.955 * height,
                             height / 26.0, PALETTE_TEXT, error);
}

static bool draw_turns(Animation *animation, double ms, bool has_caption, Error *error)
{
    const ShowSpec *spec = animation->spec;
    Cubelets *cubelets = &animation->puzzle.cubelets;
    while (animation->turns_done < spec->turn_count &&
           ms >= (animation->turns_done + 1.0) * TURN_MS)
        cubelets_turn(cubelets, spec->turns[animation->turns_done++]);
    const bool is_turning = animation->turns_done < spec->turn_count;
    const Turn turn = is_turning ? spec->turns[animation->turns_done] : (Turn){0};
    PuzzlePose pose = {0};
    for (int layer = 0; layer < cubelets->size; layer++)
        pose.angles.quarters[face_axis(turn.face)][layer] =
            cubelets_layer_quarters(cubelets->size, layer, turn) *
            smoothstep(1.15 * (ms / TURN_MS - animation->turns_done));
    draw_puzzle(&animation->canvas, &animation->puzzle, &pose);
    shading_flush(&animation->canvas, &animation->picture, 0);
    if (!is_turning || !has_caption)
        return true;
    char *name = notation_format(
        &turn, 1, animation->puzzle.is_domino ? PUZZLE_DOMINO : cubelets->size, error);
    char caption[64] = "";
    text_append(caption, sizeof caption, "%d of %d:  %s", animation->turns_done + 1,
                spec->turn_count, name ? name : "");
    const bool ok = name && write_caption(animation, 0, caption, error);
    free(name);
    return ok;
}

// Lists the kinds of cubelet that a puzzle has, in the order of building, and returns how many.
static int list_kinds(const ShownPuzzle *puzzle, CubeletKind kinds[KIND_COUNT])
{
    int count = 0;
    kinds[count++] = KIND_CORE;
    if (puzzle->cubelets.size > 2) {
        kinds[count++] = KIND_CENTRES;
        kinds[count++] = KIND_EDGES;
    }
    kinds[count++] = KIND_CORNERS;
    return count;
}

// Draws the puzzle with its cubelets up to this kind, from the picture's column `left` on.
static bool draw_build_stage(Animation *animation, CubeletKind kind, double explosion, int left,
                             Error *error)
{
    static const char *const names[KIND_COUNT] = {"core", "centres", "edges", "corners"};
    draw_puzzle(&animation->canvas, &animation->puzzle,
                &(PuzzlePose){.missing_kinds = (int)(KIND_CORNERS - kind), .explosion = explosion});
    shading_flush(&animation->canvas, &animation->picture, left);
    return write_caption(animation, left, names[kind], error);
}

static bool draw_building(Animation *animation, double ms, Error *error)
{
    CubeletKind kinds[KIND_COUNT];
    list_kinds(&animation->puzzle, kinds);
    const int stage = (int)ceil(ms / BUILD_MS);
    const double share_done = ms / BUILD_MS - stage + 1;
    const double explosion = 2 * pow(fmax(0, 1 - 1.4 * share_done), 3); // they slow as they arrive
    return draw_build_stage(animation, kinds[stage], explosion, 0, error);
}

static int32_t steps_of(const JointProfile *profile, int joint, double position)
{
    const int whole = (int)lround(position);
    return joint_is_slide(joint) ? profile->stops[whole] : whole * profile->quarter_steps;
}

// Returns where the motion has its joint at this time. Moves that overlap rely on the real ramps.
static double position_at(const Kinematics *kinematics, const JointMotion *motion, int now_ms)
{
    const JointProfile *profile = &kinematics->profiles[motion->joint];
    Segment segment = {.from_steps = steps_of(profile, motion->joint, motion->from),
                       .target_steps = steps_of(profile, motion->joint, motion->to),
                       .start_ns = motion->start_ms * NS_PER_MS,
                       .duration_ns = motion->ms * NS_PER_MS};
    segment_set_ramp(&segment, profile->acceleration);
    return kinematics_position_at(kinematics, motion->joint,
                                  segment_steps_at(&segment, now_ms * NS_PER_MS));
}

// Plays one more millisecond of the plan on the mechanics, and notes which joints are then moving.
static bool play_one_ms(Animation *animation, bool is_moving[JOINT_COUNT], Error *error)
{
    const JointMotion *motions = animation->spec->joint_motions;
    const size_t count = animation->spec->joint_motion_count;
    const int now_ms = ++animation->played_ms;
    double joint[JOINT_COUNT];
    for (int i = 0; i < JOINT_COUNT; i++) {
        joint[i] = animation->mechanics.joint[i];
        is_moving[i] = false;
    }
    // Only the motions of the next two groups can be under way.
    size_t first = animation->first_unfinished;
    for (size_t i = first; i < count && i < first + 2UL * JOINT_COUNT; i++) {
        const JointMotion *motion = &motions[i];
        const double share = (double)(now_ms - motion->start_ms) / motion->ms;
        if (share <= 0 || share > 1)
            continue;
        animation->mechanics.command = motion->command;
        joint[motion->joint] = position_at(animation->mechanics.kinematics, motion, now_ms);
        is_moving[motion->joint] = share < 1;
    }
    while (first < count && motions[first].start_ms + motions[first].ms <= now_ms)
        first++;
    animation->first_unfinished = first;
    return mechanics_move(&animation->mechanics, joint, error);
}

// Draws the rig at a time of its plan, beside the timeline. `ms` is negative for a still picture.
static bool draw_plan(Animation *animation, double ms, Error *error)
{
    const Mechanics *mechanics = &animation->mechanics;
    bool is_moving[JOINT_COUNT] = {0};
    while (animation->played_ms < lround(ms))
        if (!play_one_ms(animation, is_moving, error))
            return false;
    PuzzlePose pose = {.angles = mechanics_layer_angles(mechanics)};
    // A cube that a flipper tips rises, since it rolls over its edge.
    if (kinematics_carries_cube(mechanics->kinematics) && mechanics->axis != AXIS_Y)
        pose.lift = mechanics->cubelets.size *
                    (M_SQRT2 * cos((0.5 - fabs(mechanics->off_square[0])) * M_PI_2) - 1);
    animation->puzzle.cubelets = mechanics->cubelets;
    draw_puzzle(&animation->canvas, &animation->puzzle, &pose);
    draw_arms(&animation->canvas, mechanics, is_moving);
    shading_flush(&animation->canvas, &animation->picture, 0);
    return !animation->spec->joint_motion_count ||
           draw_timeline(&animation->picture, animation->picture.height, animation->spec, ms,
                         error);
}

// Returns the radius round the origin that must be in view.
static double scene_radius(const ShowSpec *spec)
{
    const int size = spec->puzzle.cubelets.size;
    if (!spec->rig)
        return (spec->puzzle.is_domino ? 1.8 : 2) * size;
    double radius = 2.75 * size;
    EACH_ARM (arm, &spec->rig->kinematics) // the arms of R, L, F and B are seen foreshortened
        if (spec->rig->kinematics.arms[arm].part.shape != SHAPE_RING)
            radius =
                fmax(radius, (arm < ARM_U ? 0.96 : 1.08) *
                                 (1.4 * size + 2 * spec->rig->kinematics.arms[arm].layers + 2));
    return radius;
}

// Prepares a picture of so many square panels, side by side. The caller ends the animation with
// animation_release, also after a failure.
static bool animation_init(Animation *animation, const ShowSpec *spec, int panels, int samples,
                           Error *error)
{
    *animation = (Animation){.spec = spec, .puzzle = spec->puzzle};
    if (spec->rig) {
        const Cube cube = cubelets_to_cube(&spec->puzzle.cubelets);
        animation->mechanics = mechanics_from_cube(spec->rig, &cube);
    }
    return shading_create_canvas(&animation->canvas, samples * spec->height, scene_radius(spec),
                                 spec->from_behind, error) &&
           picture_create(&animation->picture, panels * spec->height, spec->height, error);
}

static void animation_release(Animation *animation)
{
    canvas_release(&animation->canvas);
    picture_release(&animation->picture);
}

static int count_panels(const ShowSpec *spec)
{
    return spec->joint_motion_count ? 2 : 1; // the timeline takes one
}

static bool draw_all_build_stages(Animation *animation, Error *error)
{
    CubeletKind kinds[KIND_COUNT];
    const int count = list_kinds(&animation->puzzle, kinds);
    for (int i = 0; i < count; i++)
        if (!draw_build_stage(animation, kinds[i], 0, i * animation->spec->height, error))
            return false;
    return true;
}

static bool draw_still(Animation *animation, Error *error)
{
    if (animation->spec->builds_up)
        return draw_all_build_stages(animation, error);
    if (animation->spec->rig)
        return draw_plan(animation, -1, error);
    return draw_turns(animation, INFINITY, false, error);
}

bool show_write_png(const ShowSpec *spec, const char *path, Error *error)
{
    CubeletKind kinds[KIND_COUNT];
    const int panels = spec->builds_up ? list_kinds(&spec->puzzle, kinds) : count_panels(spec);
    Animation animation;
    const bool ok = animation_init(&animation, spec, panels, PNG_SAMPLES, error) &&
                    draw_still(&animation, error) &&
                    picture_write_png(&animation.picture, path, error);
    animation_release(&animation);
    return ok;
}

// Returns how much of the subject's own time passes from one frame to the next.
static double ms_per_frame(const ShowSpec *spec)
{
    const double followable =
        spec->rig ? fmin(1, (double)spec->rig->kinematics.turn_ms[1][1] / FOLLOWABLE_TURN_MS) : 1;
    return SHOW_FRAME_MS * (spec->speed_percent ? spec->speed_percent / 100.0 : followable);
}

static int duration_ms(const ShowSpec *spec)
{
    CubeletKind kinds[KIND_COUNT];
    if (spec->rig)
        return draw_timeline_end_ms(spec);
    if (spec->builds_up)
        return (list_kinds(&spec->puzzle, kinds) - 1) * BUILD_MS;
    return spec->turn_count * TURN_MS;
}

static bool draw_frame(Animation *animation, double ms, Error *error)
{
    if (animation->spec->rig)
        return draw_plan(animation, ms, error);
    if (animation->spec->builds_up)
        return draw_building(animation, ms, error);
    return draw_turns(animation, ms, true, error);
}

static bool add_frames(Animation *animation, GifFile *gif, int frames, Error *error)
{
    const int end_ms = duration_ms(animation->spec);
    const double step_ms = ms_per_frame(animation->spec);
    for (int frame = 0; frame < frames; frame++) {
        const bool is_held = frame == 0 || frame == frames - 1;
        if (!draw_frame(animation, fmin(end_ms, frame * step_ms), error))
            return false;
        if (!gif_file_add(gif, &animation->picture, is_held ? HOLD_MS : SHOW_FRAME_MS, error))
            return false;
    }
    return true;
}

bool show_write_gif(const ShowSpec *spec, const char *path, int *frames, Error *error)
{
    *frames = 1 + (int)ceil(duration_ms(spec) / ms_per_frame(spec));
    if (*frames > SHOW_FRAMES_MAX)
        return FAIL(error, ERROR_INPUT,
                    "that would take %d frames, and the limit is %d: give fewer moves, or a higher "
                    "--speed",
                    *frames, SHOW_FRAMES_MAX);
    Animation animation;
    GifFile *gif = NULL;
    if (animation_init(&animation, spec, count_panels(spec), GIF_SAMPLES, error))
        gif = gif_file_new(animation.picture.width, animation.picture.height, error);
    const bool ok =
        gif && add_frames(&animation, gif, *frames, error) && gif_file_save(gif, path, error);
    gif_file_free(gif);
    animation_release(&animation);
    return ok;
}

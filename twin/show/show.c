// Three kinds of show: turns, a puzzle being built up, and a plan on the twin's mechanics.
#include "common/base/io/text.h"
#include "common/picture/gif_file.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/text/notation.h"
#include "twin/show/shading.h"

#include <math.h>
#include <stdlib.h>

enum { TURN_MS = 480, BUILD_MS = 1200, HOLD_MS = 1200, FOLLOWABLE_TURN_MS = 200 };

enum { STILL_SAMPLES = 3, FILM_SAMPLES = 2 }; // each way, for one pixel

// Its time only goes forwards.
typedef struct {
    const ShowSpec *show;
    Canvas stage;
    Picture picture;
    ShownPuzzle puzzle;
    int done; // turns, or milliseconds of the plan
    Mechanics mechanics;
    size_t first_stroke; // that has not ended
} Performance;

static double eased(double share)
{
    const double part = fmin(1, fmax(0, share));
    return part * part * (3 - 2 * part);
}

static bool write_caption(Performance *now, int left, const char *text, Error *error)
{
    const int height = now->picture.height;
    return stage_write(&now->picture, text, left + height / 2.0, 0.955 * height, height / 26.0,
                       error);
}

static bool draw_turns(Performance *now, double ms, bool has_caption, Error *error)
{
    const ShowSpec *show = now->show;
    Cubelets *cubelets = &now->puzzle.cubelets;
    while (now->done < show->turn_count && ms >= (now->done + 1.0) * TURN_MS)
        cubelets_turn(cubelets, show->turns[now->done++]);
    const bool turns = now->done < show->turn_count;
    const Turn turn = turns ? show->turns[now->done] : (Turn){0};
    Posture posture = {.axis = face_axis(turn.face)};
    for (int layer = 0; layer < cubelets->size; layer++)
        posture.turned[layer] = cubelets_layer_quarters(cubelets->size, layer, turn) *
                                eased(1.15 * (ms / TURN_MS - now->done));
    puzzle_draw(&now->stage, &now->puzzle, &posture);
    stage_develop(&now->stage, &now->picture, 0);
    if (!turns || !has_caption)
        return true;
    char *name =
        notation_format(&turn, 1, now->puzzle.is_domino ? PUZZLE_DOMINO : cubelets->size, error);
    char caption[64] = "";
    text_append(caption, sizeof caption, "%d of %d:  %s", now->done + 1, show->turn_count,
                name ? name : "");
    const bool ok = name && write_caption(now, 0, caption, error);
    free(name);
    return ok;
}

static int list_kinds(const ShownPuzzle *exhibit, CubeletKind kinds[KIND_COUNT])
{
    int count = 0;
    for (CubeletKind kind = KIND_CORE; kind < KIND_COUNT; kind++)
        if (puzzle_has_kind(exhibit, kind))
            kinds[count++] = kind;
    return count;
}

static bool draw_kind(Performance *now, CubeletKind kind, double away, int left, Error *error)
{
    static const char *const names[KIND_COUNT] = {"core", "centres", "edges", "corners"};
    puzzle_draw(&now->stage, &now->puzzle,
                &(Posture){.missing = (int)(KIND_CORNERS - kind), .away = away});
    stage_develop(&now->stage, &now->picture, left);
    return write_caption(now, left, names[kind], error);
}

static bool draw_building(Performance *now, double ms, Error *error)
{
    CubeletKind kinds[KIND_COUNT];
    list_kinds(&now->puzzle, kinds);
    const int step = (int)ceil(ms / BUILD_MS);
    return draw_kind(now, kinds[step], 2 * pow(fmax(0, 1 - 1.4 * (ms / BUILD_MS - step + 1)), 3), 0,
                     error);
}

// The twin's own mechanics turn the cube, a millisecond at a time.
static bool play_until(Performance *now, int ms, bool is_moving[JOINT_COUNT], Error *error)
{
    const JointMotion *strokes = now->show->joint_motions;
    const size_t count = now->show->joint_motion_count;
    bool ok = true;
    while (ok && now->done < ms) {
        now->done++;
        double joint[JOINT_COUNT];
        for (int i = 0; i < JOINT_COUNT; i++) {
            joint[i] = now->mechanics.joint[i];
            is_moving[i] = false;
        }
        for (size_t i = now->first_stroke; i < count && i < now->first_stroke + 2UL * JOINT_COUNT;
             i++) {
            const double share = (double)(now->done - strokes[i].start_ms) / strokes[i].ms;
            if (share <= 0 || share > 1)
                continue;
            joint[strokes[i].joint] = strokes[i].from + share * (strokes[i].to - strokes[i].from);
            is_moving[strokes[i].joint] = share < 1;
        }
        while (now->first_stroke < count &&
               strokes[now->first_stroke].start_ms + strokes[now->first_stroke].ms <= now->done)
            now->first_stroke++;
        ok = mechanics_move(&now->mechanics, joint, error);
    }
    return ok;
}

// `ms` is negative for a still.
static bool draw_plan(Performance *now, double ms, Error *error)
{
    const Mechanics *mechanics = &now->mechanics;
    bool is_moving[JOINT_COUNT] = {0};
    if (!play_until(now, (int)lround(ms), is_moving, error))
        return false;
    Posture posture = {.axis = mechanics->axis};
    for (int layer = 0; layer < SIZE_LARGEST; layer++)
        posture.turned[layer] = mechanics->off_square[layer];
    if (mechanics->kinematics->mechanism == MECHANISM_TURNTABLE &&
        posture.axis != AXIS_Y) // over its edge
        posture.lift = mechanics->cubelets.size *
                       (M_SQRT2 * cos((0.5 - fabs(posture.turned[0])) * M_PI_2) - 1);
    now->puzzle.cubelets = mechanics->cubelets;
    puzzle_draw(&now->stage, &now->puzzle, &posture);
    arms_draw(&now->stage, mechanics, is_moving);
    stage_develop(&now->stage, &now->picture, 0);
    return !now->show->joint_motion_count ||
           timeline_draw(&now->picture, now->picture.height, now->show, ms, error);
}

static double radius_of(const ShowSpec *show)
{
    const int size = show->puzzle.cubelets.size;
    if (!show->rig)
        return (show->puzzle.is_domino ? 1.8 : 2) * size;
    double radius = 2.75 * size;
    EACH_ARM (arm, &show->rig->kinematics) // the arms of R, L, F and B are seen foreshortened
        if (show->rig->kinematics.arms[arm].part != PART_COVER)
            radius =
                fmax(radius, (arm < ARM_U ? 0.96 : 1.08) *
                                 (1.4 * size + 2 * show->rig->kinematics.arms[arm].layers + 2));
    return radius;
}

static bool begin(Performance *now, const ShowSpec *show, int panels, int samples, Error *error)
{
    *now = (Performance){.show = show, .puzzle = show->puzzle};
    if (show->rig) {
        const Cube cube = cubelets_to_cube(&show->puzzle.cubelets);
        now->mechanics = mechanics_from_cube(show->rig, &cube);
    }
    return stage_open(&now->stage, samples * show->height, radius_of(show), show->from_behind,
                      error) &&
           picture_create(&now->picture, panels * show->height, show->height, error);
}

static void end(Performance *now)
{
    canvas_release(&now->stage);
    picture_release(&now->picture);
}

bool show_write_png(const ShowSpec *show, const char *path, Error *error)
{
    CubeletKind kinds[KIND_COUNT];
    const int count = show->builds_up ? list_kinds(&show->puzzle, kinds) : 0;
    Performance now;
    bool ok = begin(&now, show, count ? count : show->joint_motion_count ? 2 : 1, STILL_SAMPLES, error);
    for (int i = 0; ok && i < count; i++)
        ok = draw_kind(&now, kinds[i], 0, i * show->height, error);
    if (ok && !count)
        ok = show->rig ? draw_plan(&now, -1, error) : draw_turns(&now, INFINITY, false, error);
    ok = ok && picture_write_png(&now.picture, path, error);
    end(&now);
    return ok;
}

static double step_ms_of(const ShowSpec *show)
{
    const double followable =
        show->rig ? fmin(1, (double)show->rig->kinematics.turn_ms[1][1] / FOLLOWABLE_TURN_MS) : 1;
    return SHOW_FRAME_MS * (show->speed_percent ? show->speed_percent / 100.0 : followable);
}

bool show_write_gif(const ShowSpec *show, const char *path, int *frames, Error *error)
{
    CubeletKind kinds[KIND_COUNT];
    const int end_ms = show->rig         ? timeline_ms(show)
                       : show->builds_up ? (list_kinds(&show->puzzle, kinds) - 1) * BUILD_MS
                                         : show->turn_count * TURN_MS;
    const double step_ms = step_ms_of(show);
    *frames = 1 + (int)ceil(end_ms / step_ms);
    if (*frames > SHOW_FRAMES_MAX)
        return FAIL(error, ERROR_INPUT,
                    "that would take %d frames, and the limit is %d: give fewer moves, or a higher "
                    "--speed",
                    *frames, SHOW_FRAMES_MAX);
    Performance now;
    GifFile *gif = NULL;
    bool ok = begin(&now, show, show->joint_motion_count ? 2 : 1, FILM_SAMPLES, error) &&
              (gif = gif_file_new(now.picture.width, now.picture.height, error));
    for (int frame = 0; ok && frame < *frames; frame++) {
        const double ms = fmin(end_ms, frame * step_ms);
        ok = (show->rig         ? draw_plan(&now, ms, error)
              : show->builds_up ? draw_building(&now, ms, error)
                                : draw_turns(&now, ms, true, error)) &&
             gif_file_add(gif, &now.picture,
                          frame == 0 || frame == *frames - 1 ? HOLD_MS : SHOW_FRAME_MS, error);
    }
    ok = ok && gif_file_save(gif, path, error);
    gif_file_free(gif);
    end(&now);
    return ok;
}

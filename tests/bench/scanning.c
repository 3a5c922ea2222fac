// Scans many seeded cases. Prints how many were right, refused and wrong, and the mean milliseconds
// of CPU time for the twin's last frame and for resolving. Misses go to standard error.
//
// usage: scanning twin FIRST COUNT                    the reference rig's twin
//        scanning drawn|readings FIRST COUNT          drawn photos, or hard readings, of every size
//        scanning alike FIRST COUNT                   readings whose orange is nearly red
//        scanning unseen FIRST COUNT                  hard readings, with up to 12 stickers unseen
//        scanning mistakes FIRST COUNT                hard readings with a person's mistake in them
//        scanning unnamed|unnamed-mistakes FIRST COUNT   readings of photos in any order
//        scanning distorted FIRST COUNT SOURCE STATE [TURNS]  real photos or readings of this state
//
// Photos are turned at random in half of the cases. With TURNS, a digit for each face, they are
// instead turned upright by so many clockwise quarters.
#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "common/puzzle/pieces.h"
#include "controller/look.h"
#include "tests/vision/synthetic/synthetic.h"
#include "twin/twin.h"
#include "vision/photos/photos.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TWINS_TIMED = 100 };

typedef struct {
    Random random;
    Cube truth;
    Photos photos;
    Readings readings;
    Scan scan;
    double frame_ms, resolve_ms;
    Error error;
} ScanTrial;

// What the trials share.
typedef struct {
    Rig rig;
    ScanPlan scan_plan;
    int timed; // trials so far
    Photos photos;
    Readings readings;
    Cube truth;
    const char *upright_turns; // NULL to turn photos at random
} SharedInputs;

static double cpu_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

static bool resolve(ScanTrial *trial, Resolver *resolver)
{
    const VisionTuning tuning = vision_tuning_default();
    const double start_ms = cpu_ms();
    const bool ok = resolver(&trial->readings, &tuning, &trial->scan, &trial->error);
    trial->resolve_ms = cpu_ms() - start_ms;
    return ok;
}

static bool scan_photos(ScanTrial *trial)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        trial->photos.of[face].path[0] = FACE_LETTERS[face];
    return photos_find_grids(&trial->photos, 0, &trial->error) &&
           photos_read(&trial->photos, &trial->readings, &trial->error) &&
           resolve(trial, resolve_turned_cube);
}

// Reads the captured frames again, to time what is left to do once the last frame has come.
static void time_last_frame(const Rig *rig, const CapturedFrames *frames, ScanTrial *trial)
{
    Observations observations = {.rig = rig, .readings.size = rig->kinematics.size};
    for (const CapturedFrame *photo = frames->items; photo < frames->items + frames->count;
         photo++) {
        const double start_ms = cpu_ms();
        observations_add(&observations, photo->camera, &photo->picture, photo->stickers,
                         &trial->error);
        trial->frame_ms = cpu_ms() - start_ms;
    }
    trial->readings = observations.readings;
    resolve(trial, resolve_cube);
}

static bool try_twin(SharedInputs *inputs, ScanTrial *trial)
{
    Error *error = &trial->error;
    Clock clock = {.is_virtual = true};
    trial->truth = synthetic_cube(inputs->rig.kinematics.size, BODY_BLACK, &trial->random).cube;
    Twin *twin = twin_new(&inputs->rig, &clock, &trial->truth, random_next(&trial->random), error);
    if (!twin)
        return false;
    const ControllerParts parts = {.rig = &inputs->rig,
                                   .clock = &clock,
                                   .driver = twin_driver(twin),
                                   .cameras = {twin_camera(twin, 0)}};
    Controller *robot = controller_new(&parts, error);
    CapturedFrames frames = {0};
    const bool ok =
        robot &&
        (inputs->scan_plan.count ||
         scan_plan_make(&robot->planner->routes, &robot->parts.rig->cameras, &robot->state,
                        &inputs->scan_plan, error)) &&
        look_at_cube(robot, &inputs->scan_plan, inputs->timed < TWINS_TIMED ? &frames : NULL,
                     &trial->scan, error) == LOOK_SURE;
    if (ok && frames.count)
        time_last_frame(&inputs->rig, &frames, trial);
    captured_frames_release(&frames);
    controller_free(robot);
    twin_free(twin);
    return ok;
}

static bool try_drawn(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    Random *random = &trial->random;
    const int size = SIZE_SMALLEST + random_below(random, 3);
    const SyntheticCube synthetic =
        synthetic_cube(size, (Body)random_below(random, BODY_COUNT), random);
    trial->truth = synthetic.cube;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const PhotoConditions conditions = synthetic_conditions(random);
        if (!synthetic_photograph(&synthetic, face, &conditions, random,
                                  &trial->photos.of[face].picture, &trial->error))
            return false;
    }
    return scan_photos(trial);
}

static void draw_hard_readings(ScanTrial *trial)
{
    Random *random = &trial->random;
    const SyntheticCube synthetic =
        synthetic_cube(SIZE_SMALLEST + random_below(random, 3), BODY_BLACK, random);
    trial->truth = synthetic.cube;
    synthetic_readings(&synthetic, random_between(random, 0, 1), random, &trial->readings);
}

static bool try_readings(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    draw_hard_readings(trial);
    return resolve(trial, resolve_upright_cube);
}

static bool try_alike(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    trial->truth = synthetic_alike_readings(&trial->random, &trial->readings);
    return resolve(trial, resolve_upright_cube);
}

static bool try_unseen(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    draw_hard_readings(trial);
    synthetic_hide_stickers(1 + random_below(&trial->random, 12), &trial->random, &trial->readings);
    return resolve(trial, resolve_upright_cube);
}

// Only a mistake in the pictures leaves a cube that may be given.
static bool try_mistakes(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    Random *random = &trial->random;
    SyntheticCube synthetic;
    UserMistake mistake = USER_MISTAKE_COUNT;
    MistakenCube mistaken;
    do {
        synthetic = synthetic_cube(SIZE_SMALLEST + random_below(random, 3), BODY_BLACK, random);
        mistake = (UserMistake)random_below(random, USER_MISTAKE_COUNT);
    } while (!synthetic_make_mistake(&synthetic.cube, mistake, random, &mistaken));
    trial->truth = mistake < USER_SWAPPED_FACES ? mistaken.seen : synthetic.cube;
    synthetic.cube = mistaken.seen;
    synthetic_readings(&synthetic, random_between(random, 0, 1), random, &trial->readings);
    const bool as_photos = mistake != USER_TURNED_FACE && random_below(random, 2);
    return resolve(trial, as_photos ? resolve_turned_cube : resolve_upright_cube);
}

// Returns whether the scan gave a cube. If that is the true one held another way, it becomes the
// trial's truth.
static bool scan_unnamed(ScanTrial *trial, bool has_mistake)
{
    Random *random = &trial->random;
    SyntheticCube synthetic;
    UserMistake mistake = USER_MISTAKE_COUNT;
    MistakenCube mistaken;
    do {
        synthetic = synthetic_cube(SIZE_SMALLEST + random_below(random, 3), BODY_BLACK, random);
        mistaken.seen = synthetic.cube = pieces_random_cube(synthetic.cube.size, random);
        mistake = has_mistake ? (UserMistake)random_below(random, USER_MISTAKE_COUNT) : mistake;
    } while (has_mistake && !synthetic_make_mistake(&synthetic.cube, mistake, random, &mistaken));
    trial->truth = mistake < USER_SWAPPED_FACES ? mistaken.seen : synthetic.cube;
    synthetic.cube = synthetic_shuffle_faces(&mistaken.seen, random);
    synthetic_readings(&synthetic, random_between(random, 0, 0.6), random, &trial->readings);
    if (!resolve(trial, resolve_unnamed_cube))
        return false;
    if (synthetic_is_same_cube(&trial->truth, &trial->scan.cube))
        trial->truth = trial->scan.cube;
    return true;
}

static bool try_unnamed(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    return scan_unnamed(trial, false);
}

static bool try_unnamed_mistakes(SharedInputs *inputs, ScanTrial *trial)
{
    (void)inputs;
    return scan_unnamed(trial, true);
}

static bool try_cast_readings(SharedInputs *inputs, ScanTrial *trial)
{
    double lamp[3];
    double gains[FACE_COUNT][3];
    synthetic_gain(0.1, 0.1, &trial->random, lamp);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        synthetic_gain(0.1, 0.03, &trial->random, gains[face]);
    trial->truth = inputs->truth;
    trial->readings = inputs->readings;
    for (int i = 0; i < 3 * trial->readings.count; i++) {
        Reading *reading = &trial->readings.items[i / 3];
        reading->rgb[i % 3] = (float)fmin(
            255, round(0.9 * reading->rgb[i % 3] * lamp[i % 3] * gains[reading->frame][i % 3]));
    }
    return resolve(trial, resolve_upright_cube);
}

static bool try_distorted_photos(SharedInputs *inputs, ScanTrial *trial)
{
    Random *random = &trial->random;
    const bool turned = random_below(random, 2);
    double lamp[3];
    synthetic_gain(0.1, 0.1, random, lamp);
    trial->truth = inputs->truth;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        Distortion distortion = {.quarters = turned ? random_below(random, 4) : 0};
        if (inputs->upright_turns)
            distortion.quarters = inputs->upright_turns[face] - '0';
        distortion.roll = random_between(random, -0.45, 0.45);
        distortion.scale = exp(random_between(random, log(0.25), log(1.2)));
        distortion.blur_pixels = 0.3 + distortion.scale * random_between(random, 0, 3);
        synthetic_gain(0.1, 0.03, random, distortion.gain);
        for (int channel = 0; channel < 3; channel++)
            distortion.gain[channel] *= 0.9 * lamp[channel];
        if (!synthetic_distort(&inputs->photos.of[face].picture, &distortion,
                               &trial->photos.of[face].picture, &trial->error))
            return false;
    }
    return scan_photos(trial);
}

static bool load_inputs(SharedInputs *inputs, const char *source, const char *state, Error *error)
{
    inputs->truth.size = (int)lround(sqrt(fmin(STICKERS_MAX, (double)strlen(state)) / FACE_COUNT));
    for (int sticker = 0; sticker < STICKERS_MAX && state[sticker]; sticker++)
        inputs->truth.colour[sticker] = (uint8_t)(face_from_letter(state[sticker]) % FACE_COUNT);
    if (!file_is_folder(source))
        return readings_load(source, &inputs->readings, error);
    return photos_find(&inputs->photos, source, error) &&
           photos_find_grids(&inputs->photos, 0, error);
}

typedef bool TrialFunction(SharedInputs *inputs, ScanTrial *trial);

static const struct {
    const char *kind;
    TrialFunction *try;
} GENERATED[] = {
    {"drawn", try_drawn},
    {"readings", try_readings},
    {"alike", try_alike},
    {"unseen", try_unseen},
    {"mistakes", try_mistakes},
    {"unnamed", try_unnamed},
    {"unnamed-mistakes", try_unnamed_mistakes},
};

static TrialFunction *prepare(SharedInputs *inputs, int count, char **words, Error *error)
{
    const char *kind = count >= 4 ? words[1] : "";
    if (strcmp(kind, "twin") == 0)
        return rig_load("quad", 0, &inputs->rig, error) ? try_twin : NULL;
    for (size_t i = 0; i < sizeof GENERATED / sizeof *GENERATED; i++)
        if (strcmp(kind, GENERATED[i].kind) == 0)
            return GENERATED[i].try;
    if (count == 7 && strlen(words[6]) == FACE_COUNT)
        inputs->upright_turns = words[6];
    if (strcmp(kind, "distorted") != 0 || count != (inputs->upright_turns ? 7 : 6))
        error_record(error, ERROR_INPUT, "see the usage in tests/bench/scanning.c");
    else if (load_inputs(inputs, words[4], words[5], error))
        return inputs->readings.count ? try_cast_readings : try_distorted_photos;
    return NULL;
}

int main(int count, char **words)
{
    static SharedInputs inputs;
    static ScanTrial trial;
    TrialFunction *try = prepare(&inputs, count, words, &trial.error);
    if (!try) {
        fprintf(stderr, "%s\n", trial.error.message);
        return 2;
    }
    const long first = strtol(words[2], NULL, 10);
    const long cases = strtol(words[3], NULL, 10);
    long refused = 0;
    long wrong = 0;
    double frame_ms = 0;
    double resolve_ms = 0;
    for (long seed = first; seed < first + cases; seed++) {
        trial = (ScanTrial){.random.state = (uint64_t)seed};
        const bool ok = try(&inputs, &trial);
        const bool right = ok && cube_equals_up_to_colours(&trial.scan.cube, &trial.truth);
        refused += !ok;
        wrong += ok && !right;
        frame_ms += trial.frame_ms;
        resolve_ms += trial.resolve_ms;
        inputs.timed += trial.resolve_ms > 0;
        if (ok && !right)
            fprintf(stderr, "seed %ld, size %d: WRONG\n", seed, trial.truth.size);
        photos_release(&trial.photos);
    }
    photos_release(&inputs.photos);
    scan_plan_release(&inputs.scan_plan);
    printf("%ld %ld %ld %.2f %.2f\n", cases - refused - wrong, refused, wrong,
           frame_ms / fmax(1, inputs.timed), resolve_ms / fmax(1, inputs.timed));
    return 0;
}

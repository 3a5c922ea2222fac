// Asks a person for each face of the cube, and reads the camera's pictures as `scan` reads photos.
#include "controller/operations/hand_scan.h"

#include "common/base/memory.h"
#include "vision/frame.h"
#include "vision/grid/face.h"
#include "vision/resolve.h"

enum { READING_MS = 30000 };

// In this order, each face but the last two follows from a quarter turn in the hand.
static const struct {
    Face face;
    const char *how;
} FACES[FACE_COUNT] = {
    {FACE_F, "Choose a front face and a top face. Show the front face to the camera, with the top "
             "face up, and hold it there until you are asked for the next"},
    {FACE_R, "Show the right face to the camera, with the top face up"},
    {FACE_B, "Show the back face to the camera, with the top face up"},
    {FACE_L, "Show the left face to the camera, with the top face up"},
    {FACE_U, "Show the top face to the camera, with the front face down"},
    {FACE_D, "Show the bottom face to the camera, with the front face up"},
};

static bool take_picture(RobotMotion *motion, Picture *picture, Error *error)
{
    const ControllerParts parts = motion_parts(motion);
    Camera *camera = parts.cameras[0];
    Frame frame;
    if (!camera->frame_after(camera, clock_now_ns(parts.clock), &frame, error))
        return false;
    const bool ok = frame_to_picture(&frame, picture, error);
    camera->give_back(camera, &frame);
    return ok;
}

// Adds the face to the readings, if the picture shows one. Sets `is_found` to whether it does.
static bool read_face(const Picture *picture, Face face, Readings *readings, bool *is_found,
                      Error *error)
{
    const int size = readings->size;
    Grids grids;
    if (!grid_find_any(picture, &grids, error))
        return false;
    *is_found = grids.merit[size] > 0;
    if (*is_found)
        face_sample_photo(picture, &grids.grid[size], face, readings);
    return true;
}

static bool ask_for_face(RobotMotion *motion, int index, Readings *readings, Error *error)
{
    Error words;
    error_record(&words, ERROR_NONE, "Face %d of %d. %s", index + 1, FACE_COUNT, FACES[index].how);
    for (bool is_found = false; !is_found;) {
        const PromptText text = {.prompt = PROMPT_READY, .message = words.message};
        if (!motion_ask(motion, text, NULL, error))
            return false;
        // A camera chooses its gain and its focus when it is opened, and needs the cube for that.
        if (index == 0 && !motion_reopen_cameras(motion, error))
            return false;
        motion_extend_watchdog(motion, READING_MS);
        Picture picture = {0};
        const bool ok = take_picture(motion, &picture, error) &&
                        read_face(&picture, FACES[index].face, readings, &is_found, error);
        picture_release(&picture);
        if (!ok)
            return false;
        error_record(&words, ERROR_NONE,
                     "The camera found no %dx%d face. Hold the cube still, in good light, with no "
                     "finger on a sticker. %s",
                     readings->size, readings->size, FACES[index].how);
    }
    return true;
}

// Puts the readings in the order of their stickers, as those of six photos are.
static int compare_stickers(const void *one, const void *other)
{
    return ((const Reading *)one)->sticker - ((const Reading *)other)->sticker;
}

LookResult hand_scan(RobotMotion *motion, HandScanListener *on_face, void *context, Scan *scan,
                     Error *error)
{
    *scan = (Scan){0};
    Readings *readings = memory_new(1, sizeof *readings, error);
    if (!readings)
        return LOOK_FAILED;
    readings->size = motion_config(motion)->rig->kinematics.size;
    readings->frames = FACE_COUNT;
    bool ok = true;
    for (int i = 0; ok && i < FACE_COUNT; i++) {
        on_face(context, FACES[i].face);
        ok = ask_for_face(motion, i, readings, error);
    }
    on_face(context, FACE_COUNT);
    qsort(readings->items, (size_t)readings->count, sizeof *readings->items, compare_stickers);
    const VisionTuning tuning = vision_tuning_default();
    const bool is_sure = ok && resolve_turned_cube(readings, &tuning, scan, error);
    free(readings);
    if (!ok)
        return LOOK_FAILED;
    return is_sure ? LOOK_SURE : LOOK_UNSURE;
}

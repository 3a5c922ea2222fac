// A camera that reads a picture file, and polls its modification time to know when it is new.
#include "vision/cameras/file_camera.h"

#include "common/base/cancel.h"
#include "common/picture/picture_file.h"
#include "vision/cameras/timing.h"
#include "vision/frame.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { POLL_MS = 2, AGE_SECONDS_MAX = 1000 * 1000 * 1000 };

static const char PREFIX[] = "file:";

static const char *path_of(const RigCamera *settings)
{
    return settings->device + strlen(PREFIX);
}

static int side_of(const RigCamera *settings)
{
    return settings->width > settings->height ? settings->width : settings->height;
}

// Sets `changed_ns` to the file's last change, on the monotonic clock. Returns NULL, or why it
// cannot.
static const char *find_change(const char *path, int64_t *changed_ns)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a plain file";
    // In this order, a delay between the two clocks makes the file seem older.
    const int64_t now_ns = clock_real_ns();
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    const struct timespec changed = status.st_mtim;
    if (changed.tv_sec > wall.tv_sec ||
        (changed.tv_sec == wall.tv_sec && changed.tv_nsec > wall.tv_nsec))
        return "it is dated in the future";
    const int64_t seconds = changed.tv_sec < wall.tv_sec - AGE_SECONDS_MAX
                                ? AGE_SECONDS_MAX
                                : wall.tv_sec - changed.tv_sec;
    *changed_ns = now_ns - seconds * NS_PER_SECOND - (wall.tv_nsec - changed.tv_nsec);
    return NULL;
}

// A picture that cannot be read is passed over, since the next one may be whole.
static bool wait_for_picture(const RigCamera *settings, int64_t time_ns, Picture *picture,
                             int64_t *start_ns, Error *error)
{
    const int64_t deadline_ns = timing_deadline_ns(settings, time_ns);
    Error damage = {0};
    for (;;) {
        const bool last_try = clock_real_ns() >= deadline_ns;
        int64_t changed_ns = 0;
        const char *fault = find_change(path_of(settings), &changed_ns);
        *start_ns = changed_ns - timing_period_ns(settings);
        if (!fault && *start_ns >= time_ns) {
            // Should the file be replaced just now, the picture is only newer than its stamp.
            if (picture_read(path_of(settings), side_of(settings), picture, &damage))
                return true;
            time_ns = *start_ns + NS_PER_MS;
        }
        if (last_try)
            return FAIL(error, ERROR_FAILED,
                        "the camera stalled: no new picture at %s for %.0f ms: %s; start the "
                        "program that writes it, or correct device in the rig file",
                        path_of(settings), clock_to_ms(timing_timeout_ns(settings)),
                        fault                       ? fault
                        : damage.kind != ERROR_NONE ? damage.message
                                                    : "nothing is replacing it");
        if (!cancel_check(error))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = POLL_MS * NS_PER_MS}, NULL);
    }
}

static bool frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *error)
{
    FileCamera *file = (FileCamera *)camera;
    picture_release(&file->picture);
    int64_t start_ns = 0;
    if (!wait_for_picture(&file->settings, time_ns, &file->picture, &start_ns, error))
        return FAIL_IN(error, "[%s]", file->settings.name);
    *frame = frame_of_picture(&file->picture, start_ns);
    return true;
}

static void give_back(Camera *camera, Frame *frame)
{
    file_camera_release((FileCamera *)camera);
    frame->bytes = NULL;
}

static bool peek(Camera *camera, Picture *picture, Error *error)
{
    const RigCamera *settings = &((FileCamera *)camera)->settings;
    return picture_read(path_of(settings), side_of(settings), picture, error);
}

bool file_camera_wanted(const RigCamera *settings)
{
    return strncmp(settings->device, PREFIX, strlen(PREFIX)) == 0;
}

bool file_camera_init(FileCamera *file, const RigCamera *settings, Error *error)
{
    *file = (FileCamera){.camera = {frame_after, give_back, peek}, .settings = *settings};
    const char *path = path_of(settings);
    return (*path && strcmp(path, "-") != 0) ||
           FAIL(error, ERROR_INPUT, "device = file: needs a path after the colon");
}

void file_camera_release(FileCamera *file)
{
    picture_release(&file->picture);
}

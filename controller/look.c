// Follows a tour, and reads each stop's frames while the arms move on to the next.
#include "controller/look.h"

#include "common/base/memory.h"
#include "vision/face.h"
#include "vision/frame.h"

static bool read_frame(const Rig *rig, int index, const Stance *stance, const Frame *frame,
                       Readings *readings, Album *album, Error *error)
{
    const RigCamera *camera = &rig->cameras[index];
    Photo photo = {.camera = index, .exposure_start_ns = frame->exposure_start_ns};
    // Turning the grid instead of the picture gives the same.
    const Symmetry upright = symmetry_about(camera->face, camera->rotation);
    const int area = rig->size * rig->size;
    for (int place = 0; place < area; place++) {
        const int in_net =
            symmetry_move_sticker(upright, rig->size, (int)camera->face * area + place);
        photo.stickers[place] = tour_sticker_seen(rig, camera, stance, in_net % area);
    }
    const bool ok = frame_to_picture(frame, &photo.picture, error) &&
                    face_read(&photo.picture, photo.stickers, readings, error);
    album_add(album, &photo);
    return ok || FAIL_IN(error, "[%s]", camera->name);
}

static bool visit_stop(Robot *robot, const Tour *tour, int index, Readings *readings, Album *album,
                       Error *error)
{
    const Rig *rig = robot->parts.rig;
    if (!executor_wait_all(robot->executor, error))
        return false;
    const int64_t still_ns = clock_now_ns(robot->parts.clock);
    Frame frames[RIG_CAMERAS_MAX];
    int taken = 0;
    bool ok = true;
    while (ok && taken < rig->camera_count) {
        Camera *camera = robot->parts.cameras[taken];
        ok = camera->frame_after(camera, still_ns + rig->cameras[taken].settle_ms * NS_PER_MS,
                                 &frames[taken], error);
        taken += ok;
    }
    ok = ok && (index + 1 == tour->count ||
                executor_append(robot->executor, &tour->stops[index + 1].approach, error));
    for (int i = 0; i < taken; i++) {
        ok = ok &&
             read_frame(rig, i, &tour->stops[index].stance, &frames[i], readings, album, error);
        robot->parts.cameras[i]->give_back(robot->parts.cameras[i], &frames[i]);
    }
    return ok;
}

Sight look_at_cube(Robot *robot, const Tour *tour, Album *album, Scan *scan, Error *error)
{
    Readings *readings = memory_new(1, sizeof *readings, error);
    if (!readings)
        return SIGHT_FAILED;
    if (album)
        album->looks++;
    readings->size = robot->parts.rig->size;
    bool ok = executor_append(robot->executor, &tour->stops[0].approach, error);
    for (int i = 0; ok && i < tour->count; i++)
        ok = visit_stop(robot, tour, i, readings, album, error);
    if (ok)
        robot->stance = tour->stops[tour->count - 1].stance;
    const Sight sight = !ok                                                   ? SIGHT_FAILED
                        : resolve_cube(readings, &robot->vision, scan, error) ? SIGHT_SURE
                                                                              : SIGHT_UNSURE;
    free(readings);
    return sight;
}

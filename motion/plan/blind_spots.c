// Looks through every camera, in every pose and orientation that the rig can reach.
#include "motion/plan/blind_spots.h"

#include "common/puzzle/legality.h"
#include "common/rig/cameras/visibility.h"

enum { NAMES_MAX = 8 };

// Stickers are numbered as on the cube when it is loaded.
typedef struct {
    bool is_seen[STICKERS_MAX];
    bool is_faced[STICKERS_MAX]; // a camera would see it, if no arm were in the way
    bool sees_any[RIG_CAMERAS_MAX];
} Sight;

static void look(const Kinematics *kinematics, const RigCameras *cameras, const RigState *state,
                 Sight *sight)
{
    for (int sticker = 0; sticker < sticker_count(kinematics->size); sticker++) {
        const int place = symmetry_move_sticker(state->orientation, kinematics->size, sticker);
        for (int i = 0; i < cameras->count; i++) {
            const bool sees = !mechanism_hides(kinematics, &cameras->at[i], &state->pose, place);
            sight->is_seen[sticker] |= sees;
            sight->sees_any[i] |= sees;
            sight->is_faced[sticker] |=
                !mechanism_hides(kinematics, &cameras->at[i], &(Pose){0}, place);
        }
    }
}

static Sight look_everywhere(const Routes *routes, const RigCameras *cameras, RouteNode start)
{
    const PoseGraph *graph = &routes->graph;
    Sight sight = {0};
    for (Symmetry orientation = 0; orientation < ROTATION_COUNT; orientation++) {
        bool has_looked[POSES_MAX] = {0}; // with each setting of the slides
        for (uint16_t pose = 0; pose < graph->pose_count; pose++) {
            if (has_looked[graph->setting_of[pose]])
                continue;
            if (routes_ms(routes, start, (RouteNode){pose, orientation}) == ROUTE_NONE)
                continue;
            has_looked[graph->setting_of[pose]] = true;
            look(graph->kinematics, cameras, &(RigState){graph->poses[pose], orientation}, &sight);
        }
    }
    return sight;
}

static int count_false(const bool *stickers, int size)
{
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        count += !stickers[sticker];
    return count;
}

// Appends the names of the first few stickers that are false, and how many more there are.
static void append_names(const bool *stickers, int size, Error *error)
{
    const int count = count_false(stickers, size);
    for (int sticker = 0, named = 0; sticker < sticker_count(size) && named < NAMES_MAX; sticker++)
        if (!stickers[sticker])
            error_append(error, "%s%s", named++ ? ", " : "", sticker_name(size, sticker).text);
    if (count > NAMES_MAX)
        error_append(error, " and %d more", count - NAMES_MAX);
}

// Returns the first camera that never sees a sticker, or NULL.
static const RigCamera *blind_camera(const RigCameras *cameras, const Sight *sight)
{
    for (int i = 0; i < cameras->count; i++)
        if (!sight->sees_any[i])
            return &cameras->at[i];
    return NULL;
}

static void append_cause(const Kinematics *kinematics, const RigCameras *cameras,
                         const Sight *sight, Error *error)
{
    const RigCamera *blind = blind_camera(cameras, sight);
    if (blind && blind->other_faces)
        error_append(error,
                     "[%s] looks at an edge or a corner, so any arm that grips the cube is in its "
                     "way, and on this rig some arm always grips. Point a camera straight at one "
                     "face, or hold the cube with [rig] holders",
                     blind->name);
    else if (blind)
        error_append(error,
                     "[%s] looks at face %c, which an arm always covers. Point it at a face that "
                     "has no arm",
                     blind->name, FACE_LETTERS[blind->face]);
    else if (count_false(sight->is_faced, kinematics->size))
        error_append(error, "The rig cannot turn them all towards a camera. Add a [camera] that "
                            "faces them");
    else
        error_append(error, "A finger covers them in every grip. Check the finger_* keys, move a "
                            "finger to another row or column, or add a [camera] at another face");
}

void blind_spots_explain(const Routes *routes, const RigCameras *cameras, RouteNode start,
                         Error *error)
{
    const Kinematics *kinematics = routes->graph.kinematics;
    const Sight sight = look_everywhere(routes, cameras, start);
    error_record(error, ERROR_INPUT, "rig %s cannot scan its cube: ", kinematics->name);
    if (!count_false(sight.is_seen, kinematics->size)) {
        error_append(error, "the fingers hide so much that it would take too many pictures. Move a "
                            "finger to another row or column, or add a [camera] at another face");
        return;
    }
    error_append(error, "no camera ever sees the stickers ");
    append_names(sight.is_seen, kinematics->size, error);
    error_append(error, ". ");
    append_cause(kinematics, cameras, &sight, error);
    if (kinematics->has_motors && !cameras->at[0].is_located)
        error_suggest(error, "if your cameras really see more,", "calibrate camera");
}

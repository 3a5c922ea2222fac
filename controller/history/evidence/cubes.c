// Checks that the cubes in an attempt's pictures, its state, its solution and its actions agree.
#include "common/puzzle/text/notation.h"
#include "controller/history/evidence/checks.h"

#include <string.h>

// The groups from `first` to before `end`.
typedef struct {
    size_t first, end;
} GroupRange;

// Returns the groups between a look and the next. After a DNF there may be no next one.
static GroupRange groups_after(const Verification *verification, size_t look)
{
    const FrameLog *log = &verification->frames;
    const RecordedFrame *last = &log->frames[log->looks[look].last];
    return (GroupRange){last->groups_before, look + 1 < log->look_count
                                                 ? last[1].groups_before
                                                 : verification->motion.count};
}

static bool is_followed_by_solve(const Verification *verification, size_t look)
{
    const GroupRange range = groups_after(verification, look);
    return motion_log_next_twist(&verification->motion, range.first) < range.end;
}

// Returns the look that the first solve began from. Any looks before it were unsure.
static size_t scan_look(const Verification *verification)
{
    size_t look = 0;
    while (look + 1 < verification->frames.look_count && !is_followed_by_solve(verification, look))
        look++;
    return look;
}

// Returns the first of the frames `first` to `last` whose stickers are not where the groups have
// brought them, or `last` + 1. The cube has the given orientation before group `since`.
static size_t first_stray_frame(const Verification *verification, size_t first, size_t last,
                                size_t since, Symmetry orientation)
{
    for (; first <= last; first++) {
        const RecordedFrame *frame = &verification->frames.frames[first];
        const Symmetry rotation =
            motion_log_rotation(&verification->motion, since, frame->groups_before);
        if (!(frame->orientations >> symmetry_compose(orientation, rotation) & 1))
            break;
    }
    return first;
}

// Gives a look's likeliest cube. The robot was sure of it, but from frames that had not been
// compressed; here it is enough that the rest of the evidence agrees with it.
static bool likeliest_cube(const Verification *verification, size_t look, Cube *cube, Error *error)
{
    Scan scan;
    frame_log_scan(&verification->frames, look, verification->vision_calibration, &scan, error);
    *cube = scan.cube;
    return cube->size != 0;
}

bool cubes_check_scan(Verification *verification, Error *error)
{
    const size_t look = scan_look(verification);
    const size_t last = verification->frames.looks[look].last;
    const size_t stray = first_stray_frame(verification, 0, last, 0, 0);
    if (stray <= last)
        return FAIL(error, ERROR_FAILED,
                    "frame %zu shows a side of the cube that the actions had not brought there",
                    stray + 1);
    Cube cube;
    return likeliest_cube(verification, look, &cube, error) &&
           (cube_equals_up_to_colours(&cube, &verification->cube) ||
            FAIL(error, ERROR_FAILED, "look %zu shows another cube than the state", look + 1));
}

static bool solves(const Moves *moves, Cube cube)
{
    cube_apply(&cube, moves->turns, moves->count);
    return cube_is_solved(&cube);
}

// Whether both turn the same layers in the same order, however they hold the cube.
static bool are_same_moves(const Moves *moves, const Moves *others, int size)
{
    Twist twists[MOVES_MAX];
    Twist other_twists[MOVES_MAX];
    const int count = moves_to_twists(moves->turns, moves->count, size, twists);
    return count == moves_to_twists(others->turns, others->count, size, other_twists) &&
           memcmp(twists, other_twists, (size_t)count * sizeof *twists) == 0;
}

// Checks the solution against the groups before `end`.
static bool check_first_solve(const Verification *verification, size_t end, Error *error)
{
    const int size = verification->cube.size;
    const char *text = NULL;
    json_int_t length = 0;
    Moves solution;
    Moves made;
    if (json_unpack(verification->evidence->record, "{ss sI}", "solution", &text, "length",
                    &length) != 0)
        return FAIL(error, ERROR_FAILED, "the record lacks solution or length");
    if (!notation_parse(text, size, LOWERCASE_UNSAID, &solution, error))
        return false;
    if (!solves(&solution, verification->cube))
        return FAIL(error, ERROR_FAILED, "the solution does not solve the state");
    const int counted = moves_length(solution.turns, solution.count, size);
    if (length != counted)
        return FAIL(error, ERROR_FAILED, "length is %lld, but the solution has %d moves", length,
                    counted);
    if (!motion_log_moves(&verification->motion, 0, end, &made, error))
        return false;
    if (!solves(&made, verification->cube))
        return FAIL(error, ERROR_FAILED, "the actions do not solve the state");
    return are_same_moves(&solution, &made, size) ||
           FAIL(error, ERROR_FAILED, "the actions make other moves than the solution");
}

// Gives how the cube lies at the end of a look, by the stickers that its frames show.
static bool find_orientation(const Verification *verification, size_t index, Symmetry *orientation,
                             Error *error)
{
    const RecordedLook *look = &verification->frames.looks[index];
    const size_t since = verification->frames.frames[look->first].groups_before;
    const Symmetry rotation =
        motion_log_rotation(&verification->motion, since, groups_after(verification, index).first);
    for (Symmetry start = 0; start < ROTATION_COUNT; start++)
        if (first_stray_frame(verification, look->first, look->last, since, start) > look->last) {
            *orientation = symmetry_compose(start, rotation);
            return true;
        }
    return FAIL(error, ERROR_FAILED, "the frames of look %zu do not follow the actions", index + 1);
}

// After a slip, the robot solves the cube that it then sees.
static bool check_recovery(const Verification *verification, size_t look, Error *error)
{
    const GroupRange range = groups_after(verification, look);
    Cube cube;
    Symmetry orientation = 0;
    Moves made;
    if (!likeliest_cube(verification, look, &cube, error) ||
        !find_orientation(verification, look, &orientation, error) ||
        !motion_log_moves(&verification->motion, range.first, range.end, &made, error))
        return false;
    cube_rotate(&cube, orientation);
    return solves(&made, cube) ||
           FAIL(error, ERROR_FAILED,
                "the actions after look %zu do not solve the cube that it shows", look + 1);
}

// The robot looks again without turning only when it is unsure.
static bool check_repeated_look(const Verification *verification, size_t look, Error *error)
{
    Scan scan;
    return !frame_log_scan(&verification->frames, look, verification->vision_calibration, &scan,
                           error) ||
           cube_is_solved(&scan.cube) ||
           FAIL(error, ERROR_FAILED, "look %zu shows an unsolved cube, and no actions solve it",
                look + 1);
}

bool cubes_check_solution(Verification *verification, Error *error)
{
    if (verification->is_unconfirmed)
        return check_first_solve(verification, verification->motion.count, error);
    const size_t first = scan_look(verification);
    if (!check_first_solve(verification, groups_after(verification, first).end, error))
        return false;
    for (size_t look = first + 1; look + 1 < verification->frames.look_count; look++) {
        if (is_followed_by_solve(verification, look) && !check_recovery(verification, look, error))
            return false;
        const bool is_after_last_turn =
            groups_after(verification, look).first == verification->motion.count;
        if (is_after_last_turn && !check_repeated_look(verification, look, error))
            return false;
    }
    return true;
}

bool cubes_check_finish(Verification *verification, Error *error)
{
    const char *reason =
        json_string_value(json_object_get(verification->evidence->record, "reason"));
    if (!verification->is_solved)
        return FAIL(error, ERROR_FAILED, "the attempt is a DNF: %s", reason);
    return true;
}

bool cubes_check_confirmation(Verification *verification, Error *error)
{
    if (!cubes_check_finish(verification, error))
        return false;
    Scan scan;
    if (!frame_log_scan(&verification->frames, verification->frames.look_count - 1,
                        verification->vision_calibration, &scan, error))
        return false;
    if (!cube_is_solved(&scan.cube))
        return FAIL(error, ERROR_FAILED, "the last look shows an unsolved cube");
    if (scan.rests_on_upright &&
        !json_is_true(json_object_get(verification->evidence->record, "rests_on_upright")))
        return FAIL(error, ERROR_FAILED,
                    "the last look does not show the centres, but the record does not say so");
    return true;
}

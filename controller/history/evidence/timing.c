// Checks the times in an attempt's evidence against each other, and against the rig.
#include "controller/history/evidence/checks.h"
#include "controller/history/evidence/overlaps.h"

#include <math.h>

// A record's times are whole microseconds, so a sum of a few may be off by ROUNDING_MS.
static const double MICROSECOND_MS = 0.001;
static const double ROUNDING_MS = 0.01;

// How far recorded times may fall short of true ones.
typedef struct {
    double offset_ms; // of any one time
    double rate; // the least share of a true duration that is recorded
} TimeTolerance;

// A twin's times are exact. A board's times come from its own clock, whose rate the host knows
// within 2%, and whose offset it knows within the latency of a USB serial chip. A sketch may be
// quicker than its listed times by any amount.
static TimeTolerance tolerance_of(const Verification *verification)
{
    if (!verification->is_simulated && kinematics_has_sketch(&verification->rig->kinematics))
        return (TimeTolerance){ROUNDING_MS, 0};
    return verification->is_simulated ? (TimeTolerance){ROUNDING_MS, 1} : (TimeTolerance){20, 0.98};
}

static double end_of(const RecordedGroup *recorded)
{
    return recorded->at_ms + recorded->actual_ms;
}

// Returns when the arms are at rest after a group, at the earliest. Taking up slack and wiggling
// count in `actual_ms`, and use up some of the settling.
static double settled_after(const RecordedGroup *recorded, double start_ms, TimeTolerance tolerance)
{
    return fmax(start_ms + tolerance.rate * (recorded->planned_ms + recorded->group.settle_ms),
                end_of(recorded));
}

// Returns what a group has to wait for, in words.
static const char *awaited_by(const Verification *verification, size_t index)
{
    if (!index)
        return "the start signal";
    if (kinematics_has_tolerances(&verification->rig->kinematics))
        return "the motion before it can have settled within its tolerance";
    return "the motion before it can have ended and settled";
}

static bool check_groups(const Verification *verification, Error *error)
{
    const TimeTolerance tolerance = tolerance_of(verification);
    Overlaps overlaps =
        overlaps_start(&verification->motion, verification->rig, verification->speed_percent);
    // It carries on from group to group, so that the tolerance cannot be gained again at each.
    double settled_ms = 0;
    for (size_t i = 0; i < verification->motion.count; i++) {
        const RecordedGroup *recorded = &verification->motion.groups[i];
        const double needed_ms =
            group_motion_ms(&recorded->group) * 100.0 / verification->speed_percent;
        if (fabs(recorded->planned_ms - needed_ms) > ROUNDING_MS)
            return FAIL(error, ERROR_FAILED,
                        "group %zu is planned for %.1f ms, but its actions take %.1f ms at %d%% "
                        "speed",
                        i + 1, recorded->planned_ms, needed_ms, verification->speed_percent);
        const double earliest_ms = settled_ms - overlaps_most_ms(&overlaps);
        if (recorded->at_ms < earliest_ms - tolerance.offset_ms)
            return FAIL(error, ERROR_FAILED, "group %zu starts at %.1f ms, before %s at %.1f ms",
                        i + 1, recorded->at_ms, awaited_by(verification, i), earliest_ms);
        const double start_ms = fmax(earliest_ms, recorded->at_ms);
        if ((recorded->actual_ms <= 0 && tolerance.rate > 0) ||
            end_of(recorded) < start_ms + tolerance.rate * needed_ms - tolerance.offset_ms)
            return FAIL(error, ERROR_FAILED,
                        "group %zu is quicker than the rig allows: it takes %.1f ms of %.1f", i + 1,
                        recorded->actual_ms, needed_ms);
        if (!overlaps_pass(&overlaps, settled_ms - start_ms, error))
            return FAIL_IN(error, "group %zu", i + 1);
        settled_ms = settled_after(recorded, start_ms, tolerance) - MICROSECOND_MS;
    }
    return true;
}

static bool check_total(const Verification *verification, double total_ms, Error *error)
{
    const MotionLog *motion = &verification->motion;
    if (!motion->count || motion_log_next_twist(motion, motion->count - 1) == motion->count)
        return FAIL(error, ERROR_FAILED, "the groups do not end with the turn of a layer");
    const double end_ms = end_of(&motion->groups[motion->count - 1]);
    // The total is cut to whole milliseconds.
    if (total_ms > end_ms + ROUNDING_MS || total_ms <= end_ms - 1 - ROUNDING_MS)
        return FAIL(error, ERROR_FAILED, "the last turn ends at %.1f ms, but the total is %.0f ms",
                    end_ms, total_ms);
    if (verification->is_unconfirmed)
        return true;
    const FrameLog *frames = &verification->frames;
    for (size_t i = frames->looks[frames->look_count - 1].first; i < frames->count; i++)
        if (frames->frames[i].at_ms < end_ms - ROUNDING_MS)
            return FAIL(error, ERROR_FAILED,
                        "frame %zu confirms the result at %.1f ms, before the last turn ends at "
                        "%.1f ms",
                        i + 1, frames->frames[i].at_ms, end_ms);
    return true;
}

// Finds the rest between two groups in which a frame was taken.
static bool place_frame(const Verification *verification, RecordedFrame *frame, Error *error)
{
    const TimeTolerance tolerance = tolerance_of(verification);
    const RecordedGroup *groups = verification->motion.groups;
    if (frame->at_ms < 0)
        return FAIL(error, ERROR_FAILED, "it is from before the start signal");
    size_t next = 0;
    while (next < verification->motion.count &&
           groups[next].at_ms + groups[next].actual_ms / 2 < frame->at_ms)
        next++;
    frame->groups_before = next;
    if (next < verification->motion.count &&
        frame->at_ms > groups[next].at_ms + tolerance.offset_ms)
        return FAIL(error, ERROR_FAILED, "at %.1f ms, group %zu is moving", frame->at_ms, next + 1);
    if (next == 0)
        return true;
    const double sharp_ms = settled_after(&groups[next - 1], groups[next - 1].at_ms, tolerance) +
                            verification->rig->cameras.at[frame->camera].settle_ms;
    return frame->at_ms >= sharp_ms - tolerance.offset_ms ||
           FAIL(error, ERROR_FAILED, "at %.1f ms, group %zu has not ended and settled",
                frame->at_ms, next);
}

static bool place_look(Verification *verification, size_t index, Error *error)
{
    const RecordedLook *look = &verification->frames.looks[index];
    RecordedFrame *frames = verification->frames.frames;
    const size_t cameras = (size_t)verification->rig->cameras.count;
    for (size_t i = look->first; i <= look->last; i++) {
        if (!place_frame(verification, &frames[i], error))
            return FAIL_IN(error, "frame %zu", i + 1);
        const size_t twist = motion_log_next_twist(&verification->motion,
                                                   index ? frames[look->first].groups_before : 0);
        if (frames[i].groups_before > twist)
            return FAIL(
                error, ERROR_FAILED,
                "frame %zu is outside look %zu: it comes after group %zu has turned a layer", i + 1,
                index + 1, twist + 1);
        // At each stop of the arms every camera takes a frame, in any order of time.
        if ((i > 0 && frames[i].groups_before < frames[i - 1].groups_before) ||
            (i >= cameras && frames[i].at_ms <= frames[i - cameras].at_ms))
            return FAIL(error, ERROR_FAILED, "frame %zu is no later than the frames before it",
                        i + 1);
    }
    return true;
}

typedef struct {
    double scan_ms, think_ms, move_ms, total_ms;
} RecordedSplits;

// Returns whether the group is a sketch's command that is no move, as may follow a scan's last
// frame.
static bool ends_scan(const MotionLog *motion, size_t index)
{
    const int command = motion->groups[index].group.actions[0].command;
    return command && !sketch_is_move(&motion->kinematics->sketch, command);
}

// Returns the least that the frames and the groups leave for `scan` and `move`. The time between a
// look's last frame and the solve's first group may belong to any split.
static RecordedSplits least_splits(const Verification *verification)
{
    const MotionLog *motion = &verification->motion;
    const FrameLog *log = &verification->frames;
    // The splits are cut to whole milliseconds, and a board's clock puts groups a little off.
    const double spare_ms = 1 + tolerance_of(verification).offset_ms;
    RecordedSplits least = {0};
    if (verification->is_unconfirmed)
        least.move_ms =
            end_of(&motion->groups[motion->count - 1]) - motion->groups[0].at_ms - spare_ms;
    double scan_start_ms = 0;
    for (size_t look = 0; look + 1 < log->look_count; look++) {
        const RecordedFrame *last_frame = &log->frames[log->looks[look].last];
        size_t first = last_frame->groups_before;
        size_t end = last_frame[1].groups_before;
        if (motion_log_next_twist(motion, first) >= end)
            continue;
        while (ends_scan(motion, first))
            first++;
        while (motion_log_next_twist(motion, end - 1) != end - 1)
            end--;
        const double end_ms = end_of(&motion->groups[end - 1]);
        least.scan_ms += last_frame->at_ms - scan_start_ms - spare_ms;
        least.move_ms += end_ms - motion->groups[first].at_ms - spare_ms;
        scan_start_ms = end_ms;
    }
    return least;
}

static bool check_splits(const Verification *verification, const RecordedSplits *splits,
                         Error *error)
{
    const double sum_ms = splits->scan_ms + splits->think_ms + splits->move_ms;
    if (fabs(sum_ms - splits->total_ms) > ROUNDING_MS)
        return FAIL(error, ERROR_FAILED,
                    "scan, think and move add up to %.0f ms, but the total is %.0f ms", sum_ms,
                    splits->total_ms);
    const RecordedSplits least = least_splits(verification);
    if (splits->scan_ms < least.scan_ms)
        return FAIL(error, ERROR_FAILED, "scan is %.0f ms, but its frames take at least %.0f ms",
                    splits->scan_ms, least.scan_ms);
    if (splits->move_ms < least.move_ms)
        return FAIL(error, ERROR_FAILED, "move is %.0f ms, but its groups take at least %.0f ms",
                    splits->move_ms, least.move_ms);
    return splits->think_ms >= 0 || FAIL(error, ERROR_FAILED, "think is less than 0 ms");
}

// Returns a group's time, less what it shares with the next.
static double own_ms(const MotionLog *motion, size_t index)
{
    const RecordedGroup *recorded = &motion->groups[index];
    if (index + 1 == motion->count || !kinematics_has_tolerances(motion->kinematics))
        return recorded->actual_ms;
    return fmin(recorded->actual_ms, recorded[1].at_ms - recorded->at_ms);
}

// A group counts as turning or as sliding by its first action.
static bool check_busy_time(const Verification *verification, const char *field, bool slides,
                            Error *error)
{
    double sum_ms = 0;
    for (size_t i = 0; i < verification->motion.count; i++)
        if (joint_is_slide(verification->motion.groups[i].group.actions[0].joint) == slides)
            sum_ms += own_ms(&verification->motion, i);
    const double recorded_ms =
        json_number_value(json_object_get(verification->evidence->record, field));
    return fabs(recorded_ms - sum_ms) <= 1 + MICROSECOND_MS * (double)verification->motion.count ||
           FAIL(error, ERROR_FAILED, "%s is %.0f, but those groups add up to %.0f ms", field,
                recorded_ms, sum_ms);
}

bool timing_check(Verification *verification, Error *error)
{
    RecordedSplits splits;
    if (json_unpack(verification->evidence->record, "{s{sF sF sF sF}}", "ms", "scan",
                    &splits.scan_ms, "think", &splits.think_ms, "move", &splits.move_ms, "total",
                    &splits.total_ms) != 0)
        return FAIL(error, ERROR_FAILED, "ms lacks scan, think, move or total");
    if (!check_groups(verification, error))
        return false;
    // A DNF may end anywhere, and claims no time.
    if (verification->is_solved && !check_total(verification, splits.total_ms, error))
        return false;
    for (size_t look = 0; look < verification->frames.look_count; look++)
        if (!place_look(verification, look, error))
            return false;
    if (verification->is_solved && !check_splits(verification, &splits, error))
        return false;
    return check_busy_time(verification, "turning_ms", false, error) &&
           check_busy_time(verification, "sliding_ms", true, error);
}

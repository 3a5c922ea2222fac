// Runs a series of attempts: loads or scrambles the cube, arms, counts down, times and records.
// Everything that can be done before the start signal is, and this thread writes nothing after it
// until the attempt is over.
#include "controller/operations/series.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/puzzle/text/state.h"
#include "controller/diagnosis.h"
#include "controller/doctor/host/power.h"
#include "controller/history/evidence/looks/last_run.h"
#include "controller/history/record.h"
#include "controller/operations/hand_scan.h"
#include "controller/operations/jog.h"
#include "controller/operations/scrambling.h"
#include "controller/robot/homing/homing.h"
#include "vision/robot/teaching.h"

#include <unistd.h>

enum { BEEP_MS = 150, PAUSE_SLICE_MS = 100, SAVING_MS = 60000 };

// One attempt of a series, with what comes before and after it.
typedef struct {
    RobotMotion *motion;
    const RobotConfig *config;
    const Series *series;
    const Scramble *scramble; // for the record alone; NULL if it is not known
    Scan known; // the cube of an unconfirmed attempt
    json_t *solves; // what earlier solves had taught the cameras for this attempt; may be NULL
    int64_t id; // in the history; 0 until it has a row there
    PowerMonitor power;
    bool may_go_on; // it was a DNF, and the robot is ready for another attempt
    AttemptStep step; // the latest
} SeriesRound;

static bool count_down(const SeriesRound *round, Error *error)
{
    const SeriesListener *listener = &round->series->listener;
    Driver *driver = motion_driver(round->motion);
    for (int seconds = round->series->countdown_s; seconds > 0; seconds--) {
        listener->on_countdown(listener->context, seconds);
        motion_show_signals(round->motion, 1U << SIGNAL_ARMED | 1U << SIGNAL_BUZZER);
        const bool has_beeped = driver->pause(driver, BEEP_MS, error);
        motion_show_signals(round->motion, 1U << SIGNAL_ARMED);
        if (!has_beeped)
            return false;
        if (!driver->pause(driver, 1000 - BEEP_MS, error))
            return false;
    }
    return true;
}

static bool write_armed_row(SeriesRound *round, Error *error)
{
    const Series *series = round->series;
    const RobotConfig *config = round->config;
    const AttemptKind kind = attempt_kind_of(config->simulated_driver != NULL,
                                             series_is_unconfirmed(series), series->speed_percent);
    json_t *row = record_of_arming(&config->rig->kinematics, config->rig_text, series->calibration,
                                   kind, series->speed_percent, &series->thinking, round->scramble);
    json_object_update(row, series->marks);
    motion_extend_watchdog(round->motion, SAVING_MS);
    const bool ok = history_arm(series->history, row, &round->id, error);
    json_decref(row);
    return ok;
}

static bool waits_for_start_signal(const SeriesRound *round)
{
    Driver *driver = motion_driver(round->motion);
    if (round->series->start == START_ON_BUTTON_IF_ANY)
        return driver->start_button(driver) != BUTTON_ABSENT;
    return round->series->start == START_ON_ANSWER;
}

static bool await_start(void *context, int64_t *start_ns, Error *error)
{
    SeriesRound *round = context;
    RobotMotion *motion = round->motion;
    const Series *series = round->series;
    motion_note_rest(motion);
    if (series->history && !write_armed_row(round, error))
        return false;
    motion_show_signals(motion, 1U << SIGNAL_ARMED);
    series->listener.on_armed(series->listener.context, round->id);
    const bool asks = waits_for_start_signal(round);
    Answer answer;
    if (asks && !motion_ask(motion, (PromptText){.prompt = PROMPT_START}, &answer, error))
        return false;
    if (!count_down(round, error))
        return false;
    if (!motion_check_continue(motion, error))
        return false;
    const bool clock_runs = asks && !series->countdown_s;
    if (series->history)
        history_mark_start(series->history);
    if (series->history && !clock_runs)
        history_await_start_mark(series->history);
    *start_ns = clock_runs ? answer.at_ns : clock_now_ns(round->config->clock);
    if (series->history)
        power_monitor_start(&round->power, "");
    return true;
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    SeriesRound *round = context;
    round->step = step;
    if (step == STEP_SCAN || step == STEP_THINK)
        motion_show_signals(round->motion, 1U << SIGNAL_TIMER);
    if (step == STEP_CONFIRM)
        motion_show_signals(round->motion, 0);
    round->series->listener.on_step(round->series->listener.context, step, attempt);
}

static void on_look(void *context, const Controller *controller, const Scan *scan, bool is_sure)
{
    const SeriesListener *listener = &((SeriesRound *)context)->series->listener;
    if (listener->on_look)
        listener->on_look(listener->context, controller, scan, is_sure);
}

// Has a person check the scan, and asks again until the answer is a cube that can exist.
static bool review_scan(void *context, Scan *scan, Error *error)
{
    const SeriesRound *round = context;
    Error said;
    error_record(&said, ERROR_NONE, "Check the cube as %s",
                 round->series->source == CUBE_SHOWN ? "you showed it" : "it was loaded");
    const PromptText question = {
        .prompt = PROMPT_CUBE, .message = said.message, .scan = scan, .refusal = &said};
    const StateText guess = state_format(&scan->cube);
    Answer answer;
    const char *state = NULL;
    do {
        if (!motion_ask(round->motion, question, &answer, error))
            return false;
        state = *answer.text ? answer.text : guess.text;
    } while (!state_parse_draft(state, scan->cube.size, NULL, &(StateText){0}, &said));
    *scan = (Scan){.cube = scan->cube, .confidence = scan->confidence};
    return state_parse(state, scan->cube.size, NULL, &scan->cube, error);
}

// A Pi's alarm tells of an undervoltage up to 2 s late, so it is awaited for the last turn, or for
// the moment of a failure. Returns the flags.
static TextExcerpt stop_power_monitor(SeriesRound *round, const Attempt *attempt)
{
    const int64_t end_ns = attempt->solved
                               ? attempt->start_ns + attempt_total_ms(attempt) * NS_PER_MS
                               : clock_real_ns();
    const bool is_real = !round->config->simulated_driver;
    while (is_real && power_monitor_is_behind(&round->power, end_ns) && cancel_check(NULL))
        usleep(10000);
    return power_monitor_stop(&round->power);
}

// Returns whether the robot found the cube that it had drawn. Its arms may have slipped, or the
// cube may not have been solved before.
static bool is_as_drawn(const SeriesRound *round, const Cube *cube)
{
    if (!round->series->scrambler)
        return false;
    const Cube drawn = scramble_result(round->scramble, round->config->rig->kinematics.size);
    return scrambled_is_same(cube, &drawn);
}

// Adds to a record why its cube was not fully scrambled, and a scramble that an earlier command
// made.
static void judge_scramble(const SeriesRound *round, const Attempt *attempt, json_t *record)
{
    const Series *series = round->series;
    const Cube *cube = &attempt->scan.cube;
    Scramble earlier;
    const CubeOrigin origin = round->scramble || !cube->size
                                  ? ORIGIN_UNKNOWN
                                  : history_trace_cube(series->history, cube, &earlier);
    if (origin == ORIGIN_SCRAMBLE)
        json_object_set_new(record, "scramble",
                            record_moves(earlier.turns, earlier.count, cube->size));
    const TextExcerpt fault = scrambled_find_fault(
        &(ScrambleFacts){.cube = *cube,
                         .solved_in = attempt->solved ? attempt->solution.length : 0,
                         .is_drawn = is_as_drawn(round, cube),
                         .is_part_way = origin == ORIGIN_PART_WAY,
                         .given = series->scramble});
    if (*fault.text)
        json_object_set_new(record, "unscrambled", json_string(fault.text));
}

static bool is_looking(const SeriesRound *round)
{
    return round->step != STEP_THINK && round->step != STEP_MOVE;
}

// Keeps the frames of an attempt that has no history. They only help to find a fault, so it is no
// failure if they cannot be kept. They are mentioned only after a look that failed, and not
// after a stop.
static void keep_last_frames(const SeriesRound *round, const Attempt *attempt,
                             const CapturedFrames *frames, const char *failure)
{
    const RobotConfig *config = round->config;
    if (!frames->count || !config->rig->attempt.frames_mb)
        return;
    const LastRun run = {&config->rig->kinematics,
                         config->rig_text,
                         round->series->calibration,
                         round->solves,
                         frames,
                         attempt->start_ns,
                         failure};
    char folder[PATH_MAX];
    Error said;
    if (last_run_folder(config->simulated_driver != NULL, folder, &said) &&
        last_run_write(&run, folder, &said))
        error_record(&said, ERROR_NONE,
                     "to see what the cameras saw, run fourfold scan %s --annotate seen", folder);
    else
        error_add_context(&said, "the cameras' frames were not kept");
    if (failure && is_looking(round) && cancel_check(NULL) && config->listener.on_notice)
        config->listener.on_notice(config->listener.context, said.message);
}

// Shows and saves the result. `failure` is NULL if the cube was solved.
static bool report_result(SeriesRound *round, const Controller *controller, const Attempt *attempt,
                          const CapturedFrames *frames, const char *failure, Error *error)
{
    const Series *series = round->series;
    const SeriesListener *listener = &series->listener;
    motion_show_signals(round->motion, 1U << (failure ? SIGNAL_FAULT : SIGNAL_SOLVED));
    motion_extend_watchdog(round->motion, SAVING_MS);
    const TextExcerpt throttled = stop_power_monitor(round, attempt);
    if (!series->history) {
        listener->on_end(listener->context, controller, attempt, failure, NULL);
        keep_last_frames(round, attempt, frames, failure);
        return true;
    }
    json_t *record = record_of_result(controller, attempt, failure, throttled.text);
    history_await_start_mark(series->history);
    judge_scramble(round, attempt, record);
    const bool is_saved = history_finish(series->history, record, error);
    listener->on_end(listener->context, controller, attempt, failure, record);
    json_decref(record);
    if (!is_saved)
        return false;
    if (round->config->rig->attempt.frames_mb &&
        !history_add_frames(series->history, round->id, frames, round->solves, attempt->start_ns,
                            round->config->rig->attempt.frames_mb, error))
        return FAIL_IN(error, "the result is saved, but not its frames");
    return true;
}

static void disarm(const SeriesRound *round)
{
    motion_show_signals(round->motion, 0);
    if (round->id)
        history_disarm(round->series->history);
}

// After a DNF, homes the robot as a person would have it do, which checks its home sensors too.
static bool recover(RobotMotion *motion, const Series *series, Error *error)
{
    int32_t steps[JOINT_COUNT];
    if (!motion_check_continue(motion, error))
        return false;
    if (!motion_positions(motion, steps, error))
        return false;
    if (!homing_with_cube(motion_config(motion)->rig, motion_driver(motion), steps, true, error))
        return false;
    if (series->source != CUBE_SCANNED)
        return true;
    return motion_reopen_cameras(motion, error); // one that has stalled gets a fresh start
}

// `error` is the DNF's, and gains why the series cannot go on.
static void recover_or_stop(SeriesRound *round, bool is_saved, Error *why, Error *error)
{
    round->may_go_on = is_saved && recover(round->motion, round->series, why);
    if (round->may_go_on)
        return;
    Driver *driver = motion_driver(round->motion);
    driver->stop(driver, why->message);
    error_append(error, "; and the series cannot go on: %s", why->message);
}

// After a failure, the first error is the one that is kept.
static bool time_attempt(SeriesRound *round, Controller *controller, Error *error)
{
    const Series *series = round->series;
    const Rig *rig = round->config->rig;
    CapturedFrames frames = {.drops_early_looks = !series->history};
    const Cube scrambled =
        round->scramble ? scramble_result(round->scramble, rig->kinematics.size) : (Cube){0};
    Attempt attempt;
    const AttemptOptions options = {
        .thinking = series->thinking,
        .recoveries = rig->attempt.recoveries,
        .frames = &frames,
        .given = series_is_unconfirmed(series) ? &round->known : NULL,
        .scrambled = round->scramble ? &scrambled : NULL,
        .target = series->target,
        .await_start = await_start,
        .on_step = on_step,
        .on_look = on_look,
        .review = series->reviews && !series->history ? review_scan : NULL,
        .context = round,
        // A robot that only remembers its scramble no longer knows its cube after a DNF.
        .caller_recovers = series->max_dnfs && series->source != CUBE_SELF_SCRAMBLED};
    motion_extend_watchdog(round->motion, PREPARING_SOLVER_MS);
    const bool is_solved = attempt_run(controller, &options, &attempt, error);
    if (!is_solved && is_looking(round)) {
        motion_extend_watchdog(round->motion, SAVING_MS);
        diagnosis_explain(&frames, rig, controller->parts.vision_calibration, error);
    }
    bool ok = is_solved;
    if (is_solved && series->history && attempt.solution.length == 0)
        ok = FAIL(error, ERROR_FAILED, "the cube was not scrambled");
    Error why;
    bool is_saved = false;
    // The listener may teach the cameras this solve too, before the frames are saved.
    round->solves = teaching_to_json(controller->parts.vision_calibration, &rig->cameras);
    if (!attempt.started)
        disarm(round);
    else if (ok)
        ok = report_result(round, controller, &attempt, &frames, NULL, error);
    else
        is_saved = report_result(round, controller, &attempt, &frames, error->message, &why);
    json_decref(round->solves);
    captured_frames_release(&frames);
    if (attempt.is_at_rest)
        recover_or_stop(round, is_saved, &why, error);
    if (!is_solved)
        return false;
    if (!controller_regrip(controller, ok ? error : &why))
        return false;
    round->may_go_on = is_saved && options.caller_recovers;
    return ok;
}

// Has a person show the faces, again if need be, as often as the rig allows recoveries.
static bool read_shown_cube(SeriesRound *round, Error *error)
{
    const Series *series = round->series;
    const SeriesListener *listener = &series->listener;
    const RobotListener *robot = &round->config->listener;
    for (int tries = 0;; tries++) {
        const LookResult result =
            hand_scan(round->motion, listener->on_face, listener->context, &round->known, error);
        if (result == LOOK_FAILED)
            return false;
        if (series->reviews && round->known.cube.size)
            return review_scan(round, &round->known, error);
        if (result == LOOK_SURE)
            return true;
        if (tries == round->config->rig->attempt.recoveries)
            return false;
        error_append(error, ". Show all six faces again");
        if (robot->on_notice)
            robot->on_notice(robot->context, error->message);
    }
}

// Learns the cube, if a person gives or shows it, and has it loaded if `loads`.
static bool learn_and_load(SeriesRound *round, bool loads, Error *error)
{
    const Series *series = round->series;
    round->known = series->given;
    if (loads && !jog_unload_in_motion(round->motion, error))
        return false;
    if (series->source == CUBE_SHOWN && !read_shown_cube(round, error))
        return false;
    if (series->source == CUBE_SHOWN || series->source == CUBE_GIVEN)
        series->listener.on_known(series->listener.context, &round->known, series->source);
    if (!loads)
        return true;
    return jog_take_cube_in_motion(round->motion, error);
}

static void remember_scramble(SeriesRound *round)
{
    const SeriesListener *listener = &round->series->listener;
    round->known =
        (Scan){.cube = scramble_result(round->scramble, round->config->rig->kinematics.size)};
    listener->on_known(listener->context, &round->known, CUBE_SELF_SCRAMBLED);
}

// Has the robot scramble the cube, if the series asks for that. `scramble` holds the moves.
static bool scramble_cube(SeriesRound *round, Scramble *scramble, Error *error)
{
    const Series *series = round->series;
    round->scramble = series->scramble;
    if (!series->scrambler && !series->applies_scramble)
        return true;
    Cube drawn;
    if (series->scrambler)
        drawn = scramble_draw_cube(round->config->rig->kinematics.size, series->scrambler);
    else
        *scramble = *series->scramble;
    if (!scrambling_in_motion(round->motion, series, series->scrambler ? &drawn : NULL, scramble,
                              error))
        return false;
    round->scramble = scramble;
    if (series->source == CUBE_SELF_SCRAMBLED)
        remember_scramble(round);
    return true;
}

typedef struct {
    Robot *robot;
    const Series *series;
    bool starts_open; // so the next attempt needs a cube loaded
    int dnfs_in_a_row;
} SeriesTask;

// Returns whether the series can go on.
static bool run_round(RobotMotion *motion, SeriesTask *task, Error *error)
{
    const Series *series = task->series;
    const bool loads = series->loads || series->source == CUBE_SHOWN || task->starts_open;
    Scramble scramble;
    SeriesRound round = {.motion = motion, .config = motion_config(motion), .series = series};
    task->starts_open = false;
    if (!motion_check_continue(motion, error))
        return false;
    if (!learn_and_load(&round, loads, error))
        return false;
    if (!scramble_cube(&round, &scramble, error))
        return false;
    // A new controller knows nothing of the scramble.
    Controller *controller = motion_new_controller(motion, series->speed_percent, error);
    if (!controller)
        return false;
    if (time_attempt(&round, controller, error)) {
        task->dnfs_in_a_row = 0;
        return true;
    }
    if (!round.may_go_on)
        return false;
    if (++task->dnfs_in_a_row < series->max_dnfs)
        return true;
    return FAIL_IN(error, "the series gave up after %d DNF%s", task->dnfs_in_a_row,
                   task->dnfs_in_a_row == 1 ? "" : "s in a row");
}

// A stop during the pause needs no homing.
static bool pause_between(RobotMotion *motion, const SeriesTask *task, Error *error)
{
    Driver *driver = motion_driver(motion);
    motion_note_rest(motion);
    for (int ms = 0; ms < 1000 * task->series->pause_s; ms += PAUSE_SLICE_MS) {
        if (robot_is_finishing(task->robot))
            return true;
        if (!driver->pause(driver, PAUSE_SLICE_MS, error))
            return false;
        if (!motion_check_continue(motion, error))
            return false;
    }
    return true;
}

static bool run_rounds(RobotMotion *motion, void *context, Error *error)
{
    SeriesTask *task = context;
    const int count = task->series->count;
    for (int64_t i = 0; count == SERIES_ENDLESS || i < count; i++) {
        if (i > 0 && !pause_between(motion, task, error))
            return false;
        if (i > 0 && robot_is_finishing(task->robot))
            return true;
        if (!run_round(motion, task, error))
            return false;
    }
    return true;
}

// The rig has its own tolerances again however the series ends.
static bool run_rounds_narrowed(RobotMotion *motion, void *context, Error *error)
{
    const Series *series = ((SeriesTask *)context)->series;
    int *const tolerances[] = {&series->narrowed->turn_tolerance_hundredths,
                               &series->narrowed->reverse_tolerance_hundredths,
                               &series->narrowed->slide_tolerance_hundredths};
    int own[COUNT_OF(tolerances)];
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        own[i] = *tolerances[i];
        *tolerances[i] = own[i] * series->tolerance_percent / 100;
    }
    bool ok = motion_renew_planner(motion, error);
    if (ok)
        ok = run_rounds(motion, context, error);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        *tolerances[i] = own[i];
    if (!motion_renew_planner(motion, ok ? error : &(Error){0}))
        return false;
    return ok;
}

bool series_run(Robot *robot, const Series *series, Error *error)
{
    SeriesTask task = {
        .robot = robot, .series = series, .starts_open = robot_latch(robot)->state == LATCH_OPEN};
    const MotionKind kind = {.needs_cameras =
                                 series->source == CUBE_SCANNED || series->source == CUBE_SHOWN};
    return robot_run_motion(robot, kind, series->narrowed ? run_rounds_narrowed : run_rounds, &task,
                            error);
}

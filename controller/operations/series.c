// Everything that can be done before the start signal is, and nothing is written after it until
// the camera has confirmed the result.
#include "controller/operations/series.h"

#include "common/base/cancel.h"
#include "common/puzzle/pieces.h"
#include "controller/doctor/power.h"
#include "controller/history/record.h"
#include "controller/operations/jog.h"

#include <unistd.h>

enum { BEEP_MS = 150, SAVING_MS = 60000 };

typedef struct {
    Station *station;
    const Series *series;
    const Scramble *scramble; // for the record alone
    int64_t id;
    PowerMonitor power;
} Round;

static bool count_down(const Round *round, Error *error)
{
    Station *station = round->station;
    const SeriesListener *listener = &round->series->listener;
    bool ok = true;
    for (int seconds = round->series->countdown_s; ok && seconds > 0; seconds--) {
        listener->on_countdown(listener->context, seconds);
        station_show(station, 1U << SIGNAL_ARMED | 1U << SIGNAL_BUZZER);
        ok = station->driver->pause(station->driver, BEEP_MS, error);
        station_show(station, 1U << SIGNAL_ARMED);
        ok = ok && station->driver->pause(station->driver, 1000 - BEEP_MS, error);
    }
    return ok;
}

static bool write_row(Round *round, Error *error)
{
    const Series *series = round->series;
    const Station *station = round->station;
    json_t *row = record_of_arming(&station->rig->kinematics, station->parts.rig_text,
                                   series->calibration, station_is_simulated(station),
                                   series->speed_percent, &series->thinking, round->scramble);
    supervisor_extend_watchdog(station->parts.supervisor, SAVING_MS);
    const bool ok = history_arm(series->history, row, &round->id, error);
    json_decref(row);
    return ok;
}

static bool await_start(void *context, int64_t *start_ns, Error *error)
{
    Round *round = context;
    Station *station = round->station;
    const Series *series = round->series;
    Supervisor *supervisor = station->parts.supervisor;
    supervisor_rest(supervisor);
    if (series->history && !write_row(round, error))
        return false;
    station_show(station, 1U << SIGNAL_ARMED);
    series->listener.on_armed(series->listener.context, round->id);
    const bool asks = series->start == START_ON_ANSWER ||
                      (series->start == START_ON_BUTTON_IF_ANY &&
                       station->driver->start_button(station->driver) != BUTTON_ABSENT);
    Answer answer;
    if ((asks && !station_ask(station, PROMPT_START, NULL, &answer, error)) ||
        !count_down(round, error) || !supervisor_check_continue(supervisor, error))
        return false;
    *start_ns =
        asks && !series->countdown_s ? answer.at_ns : clock_now_ns(station->parts.robot.clock);
    if (series->history)
        power_monitor_start(&round->power, "");
    return true;
}

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    const Round *round = context;
    if (step == STEP_SCAN || step == STEP_THINK || step == STEP_CONFIRM)
        station_show(round->station, step == STEP_CONFIRM ? 0 : 1U << SIGNAL_TIMER);
    round->series->listener.on_step(round->series->listener.context, step, attempt);
}

static void on_look(void *context, const Controller *robot, const Scan *scan, bool is_sure)
{
    const SeriesListener *listener = &((Round *)context)->series->listener;
    if (listener->on_look)
        listener->on_look(listener->context, robot, scan, is_sure);
}

static bool review(void *context, Scan *scan, Error *error)
{
    const SeriesListener *listener = &((Round *)context)->series->listener;
    return listener->review(listener->context, scan, error);
}

// A Pi's alarm tells of an undervoltage up to 2 s late, so it is awaited for the last turn, or for
// the moment of a failure. Returns the flags.
static TextExcerpt end_power_watch(Round *round, const Attempt *attempt)
{
    const int64_t end_ns = attempt->solved
                               ? attempt->start_ns + attempt_total_ms(attempt) * NS_PER_MS
                               : clock_real_ns();
    while (!station_is_simulated(round->station) && power_monitor_is_behind(&round->power, end_ns) &&
           cancel_check(NULL))
        usleep(10000);
    return power_monitor_stop(&round->power);
}

// `failure` is NULL if it was solved.
static bool report(Round *round, const Controller *robot, const Attempt *attempt, const CapturedFrames *album,
                   const char *failure, Error *error)
{
    const Series *series = round->series;
    station_show(round->station, 1U << (failure ? SIGNAL_FAULT : SIGNAL_SOLVED));
    supervisor_extend_watchdog(round->station->parts.supervisor, SAVING_MS);
    const TextExcerpt throttled = end_power_watch(round, attempt);
    json_t *record =
        series->history ? record_of_result(robot, attempt, failure, throttled.text) : NULL;
    const bool saved = !series->history || history_finish(series->history, record, error);
    series->listener.on_end(series->listener.context, robot, attempt, failure, record);
    json_decref(record);
    return saved && (!series->history ||
                     history_add_frames(series->history, round->id, album, attempt->start_ns,
                                        round->station->rig->attempt.frames_mb, error) ||
                     FAIL_IN(error, "the result is saved, but not its frames"));
}

static bool time_attempt(Round *round, Controller *robot, Error *error)
{
    const Series *series = round->series;
    const Rig *rig = round->station->rig;
    CapturedFrames album = {0};
    Attempt attempt;
    const AttemptOptions options = {series->thinking,
                                    rig->attempt.recoveries,
                                    series->history && rig->attempt.frames_mb ? &album : NULL,
                                    await_start,
                                    on_step,
                                    on_look,
                                    series->listener.review && !series->history ? review : NULL,
                                    round};
    const bool runs = attempt_run(robot, &options, &attempt, error);
    bool ok = runs && (!series->history || attempt.solution.length > 0 ||
                       FAIL(error, ERROR_FAILED, "the cube was not scrambled"));
    if (attempt.started) {
        ok &= report(round, robot, &attempt, &album, ok ? NULL : error->message,
                     ok ? error : &(Error){0});
    } else {
        station_show(round->station, 0);
        if (round->id)
            history_disarm(series->history);
    }
    captured_frames_release(&album);
    return (!runs || controller_regrip(robot, ok ? error : &(Error){0})) && ok;
}

static bool scramble_to(Station *station, const Series *series, const Cube *cube,
                        Scramble *scramble, Error *error)
{
    Controller *robot = station_robot(station, series->speed_percent, error);
    Solution solution;
    const bool found = robot && online_solver_solve_at_rest(robot, &series->thinking, cube, &solution, error);
    controller_free(robot);
    if (!found)
        return false;
    *scramble = scramble_from_solution(cube, &solution);
    series->listener.on_scramble(series->listener.context, scramble);
    return jog_moves(
        station, &(JogMoves){scramble->turns, scramble->count, series->speed_percent, NULL, NULL},
        error);
}

bool series_scramble(Station *station, const Series *series, const Cube *cube, Scramble *scramble,
                     Error *error)
{
    return latch_check_ready(&station->latch, error) && station_begin(station, error) &&
           station_end(station, scramble_to(station, series, cube, scramble, error), error);
}

static bool run_round(Station *station, const Series *series, bool loads, Error *error)
{
    Scramble scramble;
    Round round = {
        .station = station, .series = series, .scramble = series->scrambler ? &scramble : NULL};
    if (!supervisor_check_continue(station->parts.supervisor, error) ||
        (loads && !jog_load(station, error)))
        return false;
    if (series->scrambler) {
        const Cube cube = pieces_random_cube(station->rig->kinematics.size, series->scrambler);
        if (!scramble_to(station, series, &cube, &scramble, error))
            return false;
    }
    // A new robot knows nothing of the scramble.
    Controller *robot = station_robot(station, series->speed_percent, error);
    const bool ok = robot && time_attempt(&round, robot, error);
    controller_free(robot);
    return ok;
}

bool series_run(Station *station, const Series *series, Error *error)
{
    const bool is_open = station->latch.state == LATCH_OPEN;
    if (!latch_check_homed(&station->latch, error) || !station_connect_cameras(station, error) ||
        !station_begin(station, error))
        return false;
    bool ok = true;
    for (int i = 0; ok && i < series->count; i++)
        ok = run_round(station, series, series->loads || (is_open && i == 0), error);
    return station_end(station, ok, error);
}

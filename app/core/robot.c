// Gives the application's robot its rig, with real devices or a twin, and reloads that rig.
#include "app/core/robot.h"

#include "app/core/private.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot_events.h"
#include "controller/robot/motion.h"

#include <string.h>

static const Rig *rig_of(const RobotSetup *setup)
{
    return &rig_calibration_rig(setup->calibration)->rig;
}

static void on_calibration_notice(void *app, const Error *notice)
{
    app_warn(app, notice);
}

static RobotSetup *read_setup(App *app, const json_t *options, Error *error)
{
    return setup_new(options, app_is_service(app), on_calibration_notice, app, error);
}

// It opens only once the robot has its rig, since another process may have that robot and screen.
static void open_display(App *app)
{
    Error notice;
    if (!app->setup->has_display)
        return;
    app->display = status_display_new(rig_of(app->setup), "/sys", &notice, &notice);
    if (*notice.message)
        app_notice(app, notice.message);
    json_t *status = app_status(app);
    json_object_set_new(status, "event", json_string("status"));
    app_display(app, status);
}

// Takes the rig away from the robot, and returns its set-up, which may be NULL, to the caller.
static RobotSetup *detach_setup(App *app)
{
    RobotSetup *setup = app->setup;
    robot_drop_rig(app->robot);
    status_display_free(app->display, NULL);
    app->display = NULL;
    app->setup = NULL;
    return setup;
}

// Gives the robot, which has no rig, that of the set-up. On success the application owns the
// set-up.
static bool attach_setup(App *app, RobotSetup *setup, Error *error)
{
    const CalibratedRig *calibrated = rig_calibration_rig(setup->calibration);
    RobotConfig config = {.rig = &calibrated->rig,
                          .rig_text = rig_calibration_rig_text(setup->calibration),
                          .lack = rig_calibration_lack(setup->calibration),
                          .vision_calibration = &calibrated->vision_calibration,
                          .clock = &setup->clock,
                          .keeps_devices_open = app_is_service(app),
                          .signal = app->signal,
                          .listener = robot_events_listener(app)};
    if (!config.lack)
        config.observer = robot_events_start_mirror(app, &calibrated->rig);
    if (setup->twin)
        twin_get_devices(setup->twin, &config.simulated_driver, config.simulated_cameras);
    app->setup = setup; // first, since the listener reads it
    if (robot_take_rig(app->robot, &config, error)) {
        open_display(app);
        app_renew_findings(app);
        return true;
    }
    app->setup = NULL;
    return false;
}

static bool attach_and_open_devices(App *app, RobotSetup *setup, Error *error)
{
    if (!attach_setup(app, setup, error))
        return false;
    if (robot_open_devices(app->robot, error))
        return true;
    detach_setup(app);
    return false;
}

// Returns to the old set-up, which may be NULL, after a reload has failed with this error.
static void fall_back(App *app, RobotSetup *old, Error *error)
{
    Error again;
    if (old && !attach_setup(app, old, &again)) {
        setup_free(old);
        error_append(error, "; and the old rig is lost: %s", again.message);
        return;
    }
    if (old && !robot_restore_devices(app->robot, &again))
        app_warn(app, &again);
    error_append(error, "; the old configuration stays");
}

// A real robot that works may hold a cube, so a slip of the editor must not take its rig away.
static RobotSetup *read_setup_to_reload(App *app, Error *error)
{
    RobotSetup *fresh = read_setup(app, app->service_options, error);
    const Error *lack = fresh ? rig_calibration_lack(fresh->calibration) : NULL;
    if (!lack || !app->setup || app->setup->twin)
        return fresh;
    if (robot_latch(app->robot)->state == LATCH_UNKNOWN)
        return fresh;
    *error = *lack;
    setup_free(fresh);
    return NULL;
}

bool app_reload(App *app, bool *changed, Error *error)
{
    *changed = false;
    RobotSetup *fresh = read_setup_to_reload(app, error);
    if (!fresh) {
        error_append(error, "; the old configuration stays");
        return false;
    }
    if (app->setup && rig_calibration_is_same(app->setup->calibration, fresh->calibration)) {
        setup_free(fresh);
        return true;
    }
    *changed = true;
    RobotSetup *old = detach_setup(app);
    if (!attach_and_open_devices(app, fresh, error)) {
        setup_free(fresh);
        fall_back(app, old, error);
        return false;
    }
    if (old && memcmp(&rig_of(old)->console, &rig_of(fresh)->console, sizeof(ConsoleSettings)) != 0)
        app_notice(app, "[console] has changed, which takes a restart of the service");
    if (app_rig_lack(app))
        app_warn(app, app_rig_lack(app));
    setup_free(old);
    return true;
}

static void set_service_puzzle(App *app, int size)
{
    json_object_set_new(app->service_options, "puzzle", json_string(puzzle_name((Puzzle)size)));
}

// A real robot takes another puzzle only with no cube in it. A twin is simply built anew.
static bool change_puzzle(App *app, const json_t *parameters, Error *error)
{
    const int held = app_rig(app)->kinematics.size;
    int size = 0;
    if (!request_size(parameters, &size, error))
        return false;
    if (!size || size == held)
        return true;
    const bool has_no_real_cube = app->setup->twin || request_flag(parameters, "empty");
    if (!app_is_service(app) || !has_no_real_cube)
        return FAIL(error, ERROR_FAILED, "the robot is set up for the %s",
                    puzzle_name((Puzzle)held)) ||
               FAIL_SUGGESTING(error, "take the cube out", "home --empty --puzzle %s",
                               puzzle_name((Puzzle)size));
    set_service_puzzle(app, size);
    if (app_reload(app, &(bool){false}, error))
        return true;
    set_service_puzzle(app, held);
    return false;
}

static bool open_for_first_use(App *app, const json_t *parameters, Error *error)
{
    if (!app->robot)
        return FAIL(error, ERROR_FAILED, "a background job cannot use the robot");
    RobotSetup *setup =
        read_setup(app, app_is_service(app) ? app->service_options : parameters, error);
    if (!setup)
        return false;
    if (attach_setup(app, setup, error))
        return true;
    setup_free(setup);
    return false;
}

Robot *app_open_unfinished_robot(App *app, const json_t *parameters, Error *error)
{
    return app->setup || open_for_first_use(app, parameters, error) ? app->robot : NULL;
}

Robot *app_open_robot(App *app, const json_t *parameters, Error *error)
{
    const bool is_first_use = !app->setup;
    if (!app_open_unfinished_robot(app, parameters, error))
        return NULL;
    if (app_rig_lack(app)) {
        *error = *app_rig_lack(app);
        return NULL;
    }
    if (is_first_use)
        return app->robot;
    if (!change_puzzle(app, parameters, error))
        return NULL;
    if (json_object_get(parameters, "seed"))
        setup_take_seed(app->setup, parameters);
    return app->robot;
}

Robot *app_open_robot_to_move(App *app, const json_t *parameters, Error *error)
{
    if (!app_open_robot(app, parameters, error))
        return NULL;
    if (!rig_calibration_check(app->setup->calibration, error))
        return NULL;
    if (!app_home_twin(app, error))
        return NULL;
    return app->robot;
}

const Rig *app_rig(App *app)
{
    return rig_of(app->setup);
}

const Error *app_rig_lack(App *app)
{
    return rig_calibration_lack(app->setup->calibration);
}

RigCalibration *app_calibration(App *app)
{
    return app->setup->calibration;
}

Twin *app_twin(App *app)
{
    return app->setup->twin;
}

bool app_twin_has_flaws(const App *app)
{
    return app->setup->flaws != 0;
}

json_int_t app_twin_seed(const App *app)
{
    return app->setup->seed;
}

bool app_home_twin(App *app, Error *error)
{
    if (!app_twin_has_flaws(app))
        return true;
    if (app_is_service(app))
        return true;
    if (robot_latch(app->robot)->state != LATCH_UNKNOWN)
        return true;
    if (!robot_home(app->robot, true, true, error))
        return false;
    return robot_home(app->robot, false, false, error);
}

void app_scramble_twin_if_solved(App *app)
{
    Cube cube = twin_cube(app->setup->twin);
    if (!cube_is_solved(&cube))
        return;
    cube = scramble_draw_cube(app_rig(app)->kinematics.size, &app->setup->random);
    twin_load_cube(app->setup->twin, &cube);
}

bool app_check_twin_only(const App *app, const json_t *parameters, const char *const *names,
                         Error *error)
{
    return setup_check_twin_only(app->setup, parameters, names, error);
}

bool app_reply_with_status(App *app, json_t **result, Error *error)
{
    *result = app_status(app);
    json_object_del(*result, "busy");
    if (app->setup->twin) {
        const Cube cube = twin_cube(app->setup->twin);
        json_object_set_new(*result, "cube", record_state(&cube));
    }
    return reply_made(*result, error);
}

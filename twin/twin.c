// The twin: its motors and its cameras, put together.
#include "twin/twin.h"

#include "common/base/memory.h"
#include "twin/camera/twin_camera.h"
#include "twin/motors/true_limits.h"
#include "twin/motors/twin_motors.h"

struct Twin {
    TwinMotors motors;
    TwinLimits limits; // of the mechanics alone
    Drivetrain drivetrain; // only a flawed twin uses it
    SceneColours colours;
    TwinCamera cameras[RIG_CAMERAS_MAX];
};

// What each value of [twin] camera_fault does. A realistic picture has a gamma, so it takes more
// stops to look as dark or as bright.
static CameraMishap mishap_of(const TwinSettings *settings)
{
    const double stops = settings->is_realistic ? 1.6 : 1;
    const CameraMishap mishaps[] = {
        [CAMERA_DARK] = {.light_stops = -5 * stops},
        [CAMERA_BRIGHT] = {.light_stops = 4 * stops},
        [CAMERA_BLURRED] = {.blur_percent = 11},
        [CAMERA_MIRRORED] = {.is_mirrored = true},
        [CAMERA_COVERED] = {.covered_percent = 55},
        [CAMERA_MOVED] = {.knock_right_percent = 11, .knock_down_percent = 27},
    };
    return mishaps[settings->camera_fault];
}

// Chooses the stickers' shades and sets up the cameras. Returns the twin, or frees it and returns
// NULL.
static Twin *add_cameras(Twin *twin, unsigned flaws, uint64_t seed, Error *error)
{
    const Rig *rig = twin->motors.rig;
    Random random = {.state = seed};
    twin->colours = scene_choose_colours(&rig->twin, &random);
    for (int i = 0; i < rig_cameras_in_all(&rig->cameras); i++)
        if (!twin_camera_init(&twin->cameras[i], &rig->cameras.at[i], &twin->motors, &twin->colours,
                              flaws, &random, error)) {
            twin_free(twin);
            return NULL;
        }
    if (rig_cameras_in_all(&rig->cameras))
        twin_set_mishap(twin, 0, mishap_of(&rig->twin));
    return twin;
}

Twin *twin_new(const Rig *rig, Clock *clock, const Cube *cube, uint64_t seed, Error *error)
{
    Twin *twin = memory_new(1, sizeof *twin, error);
    if (!twin)
        return NULL;
    twin->limits = true_limits_of_sound_twin(rig);
    twin_motors_init(&twin->motors, rig, clock, cube, twin->limits);
    return add_cameras(twin, 0, seed, error);
}

Twin *twin_new_flawed(const Rig *rig, const Rig *nominal, Clock *clock, unsigned flaws,
                      uint64_t seed, Error *error)
{
    Twin *twin = memory_new(1, sizeof *twin, error);
    if (!twin)
        return NULL;
    const Cube cube = cube_solved(rig->kinematics.size);
    Random random = {.state = ~seed};
    twin->drivetrain = drivetrain_build(nominal, flaws, &random);
    twin->limits = drivetrain_limits_beyond(true_limits_of_flawed_twin(nominal, flaws, &random));
    twin_motors_init(&twin->motors, rig, clock, &cube, twin->limits);
    twin_motors_use_drivetrain(&twin->motors, &twin->drivetrain);
    return add_cameras(twin, flaws, seed, error);
}

void twin_free(Twin *twin)
{
    if (!twin)
        return;
    for (int i = 0; i < RIG_CAMERAS_MAX; i++)
        twin_camera_release(&twin->cameras[i]);
    twin_motors_release(&twin->motors);
    free(twin);
}

Driver *twin_driver(Twin *twin)
{
    return &twin->motors.driver;
}

Camera *twin_camera(Twin *twin, int index)
{
    return &twin->cameras[index].interface;
}

void twin_get_devices(Twin *twin, Driver **driver, Camera **cameras)
{
    *driver = twin_driver(twin);
    for (int i = 0; i < rig_cameras_in_all(&twin->motors.rig->cameras); i++)
        cameras[i] = twin_camera(twin, i);
}

void twin_load_cube(Twin *twin, const Cube *cube)
{
    twin_motors_load_cube(&twin->motors, cube);
    for (int i = 0; i < RIG_CAMERAS_MAX; i++)
        atomic_fetch_add(&twin->cameras[i].loads, 1);
}

void twin_set_mishap(Twin *twin, int camera, CameraMishap mishap)
{
    twin_camera_set_mishap(&twin->cameras[camera], &mishap);
}

void twin_show_face(Twin *twin, Face face)
{
    atomic_store(&twin->cameras[0].shown_face, face);
}

void twin_take_cube_out(Twin *twin)
{
    twin_motors_take_cube_out(&twin->motors);
}

void twin_emergency_stop(Twin *twin)
{
    twin_motors_cut_power(&twin->motors);
}

// Plays the motion up to the present, and returns the mechanics.
static Mechanics play_until_now(Twin *twin)
{
    return twin_motors_mechanics_at(&twin->motors, clock_now_ns(twin->motors.clock));
}

double twin_observe_joint(Twin *twin, int joint, bool at_layer)
{
    play_until_now(twin);
    const JointDrive *drive = &twin->drivetrain.drives[joint];
    return at_layer ? drive->layer_at : drive->fingers_at;
}

double twin_stall_speed(const Twin *twin, int joint)
{
    const JointDrive *drive = &twin->drivetrain.drives[joint];
    const bool is_stepper_wrist = !joint_is_slide(joint) && !drive->is_servo;
    return drive->motor.stall_speed * (is_stepper_wrist ? DRIVETRAIN_LOADED_SHARE : 1);
}

TwinLimits twin_limits(const Twin *twin)
{
    const TwinLimits limits = dead_bands_add_play(&twin->motors.rig->kinematics, twin->limits);
    return twin->motors.drivetrain ? drivetrain_limits_in_all(limits) : limits;
}

Cube twin_cube(Twin *twin)
{
    const Mechanics mechanics = play_until_now(twin);
    return cubelets_to_cube(&mechanics.cubelets);
}

// Puts the twin together.
#include "twin/twin.h"

#include "common/base/memory.h"
#include "twin/camera/twin_camera.h"

struct Twin {
    TwinMotors motors;
    Gearing gearing;
    FloatRgb stickers[COLOUR_COUNT];
    Lens lenses[RIG_CAMERAS_MAX];
};

static Twin *paint_and_mount(Twin *twin, unsigned flaws, uint64_t seed, Error *error)
{
    const Rig *rig = twin->motors.rig;
    Random random = {.state = seed};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int channel = 0; channel < 3; channel++)
            twin->stickers[colour].at[channel] =
                (float)(CUBE_STANDARD_RGB[colour][channel] + random_between(&random, -12, 12));
    for (int i = 0; i < rig->cameras.count; i++)
        if (!lens_init(&twin->lenses[i], &rig->cameras.at[i], &twin->motors, twin->stickers, flaws,
                       &random, error)) {
            twin_free(twin);
            return NULL;
        }
    return twin;
}

Twin *twin_new(const Rig *rig, Clock *clock, const Cube *cube, uint64_t seed, Error *error)
{
    Twin *twin = memory_new(1, sizeof *twin, error);
    if (!twin)
        return NULL;
    motors_init(&twin->motors, rig, clock, cube);
    return paint_and_mount(twin, 0, seed, error);
}

Twin *twin_new_flawed(const Rig *rig, const Rig *drawn, Clock *clock, unsigned flaws, uint64_t seed,
                      Error *error)
{
    Twin *twin = memory_new(1, sizeof *twin, error);
    if (!twin)
        return NULL;
    const Cube cube = cube_solved(rig->kinematics.size);
    twin->gearing = gearing_built(drawn, flaws, &(Random){.state = ~seed});
    motors_init(&twin->motors, rig, clock, &cube);
    motors_use_gearing(&twin->motors, &twin->gearing);
    return paint_and_mount(twin, flaws, seed, error);
}

void twin_take_cube_out(Twin *twin)
{
    pthread_mutex_lock(&twin->motors.lock);
    twin->motors.mechanics.in_hand = twin->motors.mechanics.is_away = twin->motors.hand_holds =
        true;
    pthread_mutex_unlock(&twin->motors.lock);
}

double twin_observe_joint(Twin *twin, int joint, bool at_layer)
{
    motors_state_at(&twin->motors, clock_now_ns(twin->motors.clock));
    const Gear *gear = &twin->gearing.gears[joint];
    return at_layer ? gear->layer : gear->fingers;
}

double twin_stall_speed(const Twin *twin, int joint)
{
    const Gear *gear = &twin->gearing.gears[joint];
    return gear->stall_speed * (joint_is_slide(joint) || gear->is_servo ? 1 : GEARING_LOADED);
}

void twin_free(Twin *twin)
{
    if (!twin)
        return;
    for (int i = 0; i < RIG_CAMERAS_MAX; i++)
        lens_release(&twin->lenses[i]);
    motors_release(&twin->motors);
    free(twin);
}

Driver *twin_driver(Twin *twin)
{
    return &twin->motors.driver;
}

Camera *twin_camera(Twin *twin, int index)
{
    return &twin->lenses[index].camera;
}

void twin_get_devices(Twin *twin, Driver **driver, Camera **cameras)
{
    *driver = twin_driver(twin);
    for (int i = 0; i < twin->motors.rig->cameras.count; i++)
        cameras[i] = twin_camera(twin, i);
}

void twin_load_cube(Twin *twin, const Cube *cube)
{
    motors_load(&twin->motors, cube);
}

bool twin_move_joints(Twin *twin, const double joint[JOINT_COUNT], Error *error)
{
    pthread_mutex_lock(&twin->motors.lock);
    const bool ok = mechanics_move(&twin->motors.mechanics, joint, error);
    pthread_mutex_unlock(&twin->motors.lock);
    return ok;
}

Cube twin_cube(Twin *twin)
{
    const Mechanics mechanics = motors_state_at(&twin->motors, clock_now_ns(twin->motors.clock));
    return cubelets_to_cube(&mechanics.cubelets);
}

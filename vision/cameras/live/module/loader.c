// The installed program's version of sensor.h, which forwards each call to a loadable module. Each
// release of libcamera has another name and interface. So the module is compiled again after an
// upgrade, and the program itself does not depend on libcamera. See packaging/build-camera-module.
#include "vision/cameras/live/sensor.h"

#include <dlfcn.h>
#include <stdatomic.h>

// The module's handle. Once loaded it stays, since libcamera cannot be unloaded.
static void *_Atomic module;

// The program's run path has the module's folder.
static bool load(Error *error)
{
    if (!module)
        module = dlopen("fourfold-camera.so", RTLD_NOW);
    return module ||
           FAIL(error, ERROR_FAILED, "the camera module does not fit this libcamera (%s)",
                dlerror()) ||
           FAIL_ADVISING(
               error, "run sudo lib/fourfold/build-camera-module, which is in /usr or /usr/local");
}

// The module's function of that name.
#define FORWARD(function) ((__typeof__(&(function)))dlsym(module, #function))

bool sensor_list(void (*found)(void *context, const char *id, const char *model), void *context,
                 Error *error)
{
    return load(error) && FORWARD(sensor_list)(found, context, error);
}

Sensor *sensor_open(const char *device, Error *error)
{
    return load(error) ? FORWARD(sensor_open)(device, error) : NULL;
}

void sensor_free(Sensor *sensor)
{
    if (sensor)
        FORWARD(sensor_free)(sensor);
}

bool sensor_offers_format(Sensor *sensor, FrameFormat format, int *width, int *height)
{
    return FORWARD(sensor_offers_format)(sensor, format, width, height);
}

bool sensor_offers_control(const Sensor *sensor, const char *name, double *least, double *most)
{
    return FORWARD(sensor_offers_control)(sensor, name, least, most);
}

void sensor_identify(const Sensor *sensor, SensorIdentity *identity)
{
    FORWARD(sensor_identify)(sensor, identity);
}

int sensor_list_modes(Sensor *sensor, SensorMode modes[SENSOR_MODES_MAX])
{
    return FORWARD(sensor_list_modes)(sensor, modes);
}

bool sensor_configure(Sensor *sensor, const SensorSetup *setup, Region *crop, Error *error)
{
    return FORWARD(sensor_configure)(sensor, setup, crop, error);
}

int sensor_allocate(Sensor *sensor, Error *error)
{
    return FORWARD(sensor_allocate)(sensor, error);
}

bool sensor_start(Sensor *sensor, const Controls *controls, SensorListener listener, Error *error)
{
    return FORWARD(sensor_start)(sensor, controls, listener, error);
}

bool sensor_queue(Sensor *sensor, int slot, const Controls *controls)
{
    return FORWARD(sensor_queue)(sensor, slot, controls);
}

// libcamera 0.0.3 to 0.8, behind C. No exception crosses it, and it decides nothing.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "vision/cameras/live/shot.h"
#include "vision/cameras/report.h"
#include "vision/frame.h"

enum { SENSOR_MODES_MAX = 32 };

// One of libcamera's cameras. libcamera runs only while one is open or the list is being read.
typedef struct Sensor Sensor;

typedef struct {
    char id[256];
    uint64_t device; // the number of its first video node, or 0 before libcamera 0.1
    int width, height; // of the sensor's active area, or 0
} SensorIdentity;

// A way of reading the sensor out.
typedef struct {
    char format[24]; // libcamera's name, such as SRGGB10_CSI2P
    int width, height;
    int bits; // of a pixel. sensor_list_modes leaves this 0.
} SensorMode;

typedef struct {
    FrameFormat format;
    int width, height;
    SensorMode mode; // zero to let libcamera pick one from the size
} SensorSetup;

// Both are called on libcamera's thread.
typedef struct {
    void (*shot)(void *context, const Shot *shot);
    void (*unplugged)(void *context);
    void *context;
} SensorListener;

bool sensor_list(void (*found)(void *context, const char *id, const char *model), void *context,
                 Error *error);
// Takes the first free camera whose id or model is `device`, or failing those contains it.
Sensor *sensor_open(const char *device, Error *error);
// Stops it first. Takes NULL too.
void sensor_free(Sensor *sensor);

// Whether it has the format. The size becomes the nearest that it has.
bool sensor_offers_format(Sensor *sensor, FrameFormat format, int *width, int *height);
// Whether it has the control, as it is now configured. The limits are NAN if they are no numbers.
bool sensor_offers_control(const Sensor *sensor, const char *name, double *least, double *most);
void sensor_identify(const Sensor *sensor, SensorIdentity *identity);
// Lists what it offers as a raw stream, and returns the count. A USB camera lists its usual
// formats.
int sensor_list_modes(Sensor *sensor, SensorMode modes[SENSOR_MODES_MAX]);

// May be repeated until buffers are allocated. `crop` is what the mode reads out, or zero if
// unknown.
bool sensor_configure(Sensor *sensor, const SensorSetup *setup, Region *crop, Error *error);
// Returns the number of slots, each of which gives one shot when it is queued, or 0.
int sensor_allocate(Sensor *sensor, Error *error);
// Controls that the camera lacks are left out, and values are brought within its limits.
bool sensor_start(Sensor *sensor, const Controls *controls, SensorListener listener, Error *error);
bool sensor_queue(Sensor *sensor, int slot, const Controls *controls);

#ifdef __cplusplus
}
#endif

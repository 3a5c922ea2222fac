// A thin C wrapper around libcamera 0.0.3 to 0.8. No exception crosses it, and it decides nothing.
// A slot is one frame buffer with its request.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "vision/cameras/live/request.h"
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

// The callbacks of a started sensor. Both are called on libcamera's thread.
typedef struct {
    void (*completed)(void *context, const CompletedRequest *completed);
    void (*unplugged)(void *context);
    void *context;
} SensorListener;

// Calls `found` for each camera that libcamera knows. Returns false if libcamera fails.
bool sensor_list(void (*found)(void *context, const char *id, const char *model), void *context,
                 Error *error);
// Opens the first free camera whose id or model is `device`, or failing those contains it. Returns
// it for sensor_free, or NULL.
Sensor *sensor_open(const char *device, Error *error);
// Stops and frees the sensor. Takes NULL too.
void sensor_free(Sensor *sensor);

// Returns whether the camera has the format. If so, the size becomes the nearest that it has.
bool sensor_offers_format(Sensor *sensor, FrameFormat format, int *width, int *height);
// Returns whether the camera has the control, as it is now configured. The limits are NAN if they
// are not numbers.
bool sensor_offers_control(const Sensor *sensor, const char *name, double *least, double *most);
// Fills `identity` with what libcamera knows of the camera.
void sensor_identify(const Sensor *sensor, SensorIdentity *identity);
// Lists the modes that the camera offers as a raw stream, and returns their count. A USB camera
// lists its usual formats.
int sensor_list_modes(Sensor *sensor, SensorMode modes[SENSOR_MODES_MAX]);

// Configures the camera, or returns false. It may be repeated until buffers are allocated. `crop`
// is what the mode reads out, or zero if unknown.
bool sensor_configure(Sensor *sensor, const SensorSetup *setup, Region *crop, Error *error);
// Allocates the buffers. Returns the number of slots, or 0 on failure.
int sensor_allocate(Sensor *sensor, Error *error);
// Starts the camera, or returns false. Controls that it lacks are left out, and values are brought
// within its limits. The listener's context must outlive the sensor.
bool sensor_start(Sensor *sensor, const Controls *controls, SensorListener listener, Error *error);
// Queues a slot with these controls. The listener then gets it back once, as a completed request.
// Returns false if the camera refuses.
bool sensor_queue(Sensor *sensor, int slot, const Controls *controls);

#ifdef __cplusplus
}
#endif

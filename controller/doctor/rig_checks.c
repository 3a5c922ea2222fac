// The checks of a rig's hardware.
#include "controller/doctor/doctor.h"
#include "controller/station/latch.h"
#include "motion/drivers/gpio/lines.h"
#include "motion/drivers/gpio/pwm.h"
#include "motion/drivers/machine.h"
#include "vision/cameras/cameras.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

static bool conclude(const Doctor *doctor, const char *check, bool ok, const Error *said,
                     const char *mend)
{
    doctor->report(doctor->context, &(Finding){check, ok ? VERDICT_OK : VERDICT_FAULT,
                                               said->message, ok ? "" : mend});
    return ok;
}

static bool check_gpio(const Doctor *doctor, const Wiring *wiring, const RigDevice *device)
{
    char chip[PATH_MAX];
    Error said;
    bool ok = lines_find_chip(device->where, chip, &said);
    if (ok)
        error_record(&said, ERROR_NONE, "%s", chip);
    conclude(doctor, "gpio chip", ok, &said,
             strstr(said.message, "denied")
                 ? "sudo adduser $USER gpio, and log in again"
                 : "set chip in [gpio] to a label that gpiodetect shows");
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &wiring->motors[joint];
        Pwm pwm = {0};
        if (!*motor->pwm_chip)
            continue;
        const bool found = pwm_open(&pwm, motor->pwm_chip, motor->pwm_channel, &said);
        if (found)
            error_record(&said, ERROR_NONE, "%s", pwm.folder);
        error_add_context(&said, "%s", joint_name(joint).text);
        ok &= conclude(doctor, "pwm", found, &said,
                       strstr(said.message, "denied")
                           ? "sudo adduser $USER gpio, and log in again"
                           : "load the chip's overlay in /boot/firmware/config.txt, and check "
                             "pwm_chip and pwm_channel");
    }
    return ok;
}

static bool check_port(const Doctor *doctor, const RigDevice *device)
{
    glob_t found = {0};
    Error said;
    const bool exists = glob(device->where, GLOB_BRACE, NULL, &found) == 0;
    bool usable = exists;
    for (size_t i = 0; i < found.gl_pathc; i++)
        usable &= access(found.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&found);
    error_record(&said, ERROR_NONE, "board %s: %s%s", device->name, device->where,
                 usable   ? ""
                 : exists ? ": permission denied"
                          : " is not there");
    return conclude(doctor, "port", usable, &said,
                    exists ? "sudo adduser $USER dialout, and log in again"
                           : "plug the board in, and set port to a name in /dev/serial/by-id/");
}

static void check_motors(const Doctor *doctor, const Rig *rig, const Latch *latch)
{
    const Wiring *wiring = &rig->wiring;
    bool present = true;
    bool has_stop = false;
    for (const RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++) {
        present &=
            device->is_gpio ? check_gpio(doctor, wiring, device) : check_port(doctor, device);
        has_stop |= device->pins[PIN_STOP].line != 0;
    }
    Error said;
    Clock clock;
    clock_init(&clock, false);
    Machine *machine = present ? machine_open(rig, &clock, NULL, &said) : NULL;
    if (machine)
        error_record(&said, ERROR_NONE, "every device answers with protocol version %d",
                     PROTOCOL_VERSION);
    if (present &&
        conclude(doctor, "firmware", machine, &said,
                 "do as that says, and close other programs that use the pins or ports")) {
        error_record(&said, ERROR_NONE, "no stop or fault input is active");
        conclude(doctor, "inputs", machine_check_inputs(machine, &said), &said,
                 "release the stop switch, and check the wire and the ! of that pin");
    }
    machine_free(machine);
    if (!has_stop)
        doctor->report(doctor->context,
                       &(Finding){"stop switch", VERDICT_WARNING, "the rig has no stop_pin",
                                  "wire one as docs/hardware.md shows"});
    const bool ready = latch_check_ready(latch, &said);
    doctor->report(doctor->context,
                   &(Finding){"homing", ready ? VERDICT_OK : VERDICT_WARNING,
                              ready ? "ready" : "not ready", ready ? "" : said.message});
}

static void check_cameras(const Doctor *doctor, const Rig *rig)
{
    Error said;
    Cameras *cameras = cameras_open(rig, &said);
    const char *mend = "check the cable, that rpicam-hello --list-cameras shows it, and that you "
                       "are in the group video";
    if (!cameras)
        conclude(doctor, "camera", false, &said, mend);
    for (int i = 0; cameras && i < rig->camera_count; i++) {
        Camera *camera = cameras_get(cameras, i);
        Frame frame;
        const bool streams = camera->frame_after(camera, clock_real_ns(), &frame, &said);
        if (streams) {
            error_record(&said, ERROR_NONE, "[%s] gives frames of %d by %d", rig->cameras[i].name,
                         frame.width, frame.height);
            camera->give_back(camera, &frame);
        }
        conclude(doctor, "camera", streams, &said, mend);
    }
    cameras_free(cameras);
}

void doctor_check_rig(const Doctor *doctor, const Rig *rig)
{
    if (!rig->wiring.device_count) {
        doctor->report(doctor->context,
                       &(Finding){"robot", VERDICT_SKIPPED,
                                  "the rig has no motors; give your robot's file with --rig", ""});
        return;
    }
    Latch latch;
    Error said;
    if (latch_take(&latch, rig, &said)) {
        check_motors(doctor, rig, &latch);
        check_cameras(doctor, rig);
    } else {
        conclude(doctor, "robot", false, &said,
                 "end the other command, or set FOURFOLD_STATE to a folder that you may write");
    }
    latch_release(&latch);
}

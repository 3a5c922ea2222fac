// The doctor's checks of a rig and its hardware.
#include "controller/doctor/camera_checks.h"
#include "controller/doctor/display_check.h"
#include "controller/doctor/doctor.h"
#include "controller/doctor/port_checks.h"
#include "controller/robot/latch/lost_positions.h"
#include "motion/drivers/gpio/lines.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/pwm/pwm.h"
#include "motion/plan/planner.h"
#include "motion/plan/scan_plan.h"

#include <string.h>

// Reports a check as passed, or as a fault with its remedy. Returns `ok`.
static bool report_outcome(const Doctor *doctor, const char *check, bool ok, const Error *detail,
                           const char *remedy)
{
    doctor->report(doctor->context, &(Finding){check, ok ? FINDING_OK : FINDING_FAULT,
                                               detail->message, ok ? "" : remedy});
    return ok;
}

// Works as report_outcome does, but prefers the advice that a failure comes with.
static bool report_result(const Doctor *doctor, const char *check, bool ok, const Error *detail,
                          const char *usual_remedy)
{
    if (ok)
        return report_outcome(doctor, check, true, detail, "");
    doctor_report_error(doctor, check, FINDING_FAULT, detail, usual_remedy);
    return false;
}

static bool check_servos(const Doctor *doctor, const Wiring *wiring)
{
    PwmServos servos;
    Error detail;
    if (!pwm_open(&servos, "/sys", wiring, &detail))
        return report_outcome(
            doctor, "pwm", false, &detail,
            strstr(detail.message, "denied")
                ? "sudo adduser $USER gpio, and log in again"
                : "load the chip's overlay in /boot/firmware/config.txt, and check "
                  "pwm_chip and pwm_channel");
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &wiring->motors[joint];
        if (!*motor->pwm_chip)
            continue;
        error_record(&detail, ERROR_NONE, "%s: %s", joint_name(joint).text,
                     servos.channels[motor->channel].folder);
        report_outcome(doctor, "pwm", true, &detail, "");
    }
    return true;
}

static bool check_gpio(const Doctor *doctor, const Wiring *wiring, const RigDevice *device)
{
    char chip[PATH_MAX];
    Error detail;
    bool ok = lines_find_chip(device->where, chip, &detail);
    if (ok)
        error_record(&detail, ERROR_NONE, "%s", chip);
    report_result(doctor, "gpio chip", ok, &detail, "");
    return check_servos(doctor, wiring) && ok;
}

static void check_devices(const Doctor *doctor, const Rig *rig, Latch *latch)
{
    const Wiring *wiring = &rig->wiring;
    bool present = true;
    bool has_stop = false;
    for (const RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++) {
        present &= device->kind->has_port ? doctor_check_port(doctor, "", device)
                                          : check_gpio(doctor, wiring, device);
        has_stop |= device->pins[PIN_STOP].line != 0;
    }
    Error detail;
    Clock clock;
    clock_init(&clock, false);
    Hardware *hardware = present ? hardware_open(rig, &clock, NULL, &detail) : NULL;
    const bool has_sketch = kinematics_has_sketch(&rig->kinematics);
    if (hardware)
        error_record(&detail, ERROR_NONE, "%s",
                     has_sketch ? "its port opens; nothing was sent, so try fourfold jog --moves R"
                                : "every device answers, and has the right firmware");
    if (present &&
        report_result(doctor, has_sketch ? "sketch" : "firmware", hardware, &detail,
                      "close other programs that use the pins or ports, and check the cables")) {
        error_record(&detail, ERROR_NONE, "no stop or fault input is active");
        report_result(doctor, "inputs", hardware_check_inputs(hardware, &detail), &detail,
                      "watch the inputs with fourfold inputs");
    }
    if (hardware && wiring_devices_with_light(wiring)) {
        hardware_driver(hardware)->set_signals(hardware_driver(hardware), 1U << SIGNAL_LIGHT);
        hardware_await_light(hardware);
    }
    doctor_check_cameras(doctor, rig); // here, since the devices have the scan light
    if (hardware)
        lost_positions_latch(hardware, latch);
    hardware_free(hardware);
    if (!has_stop)
        doctor->report(doctor->context,
                       &(Finding){"stop switch", FINDING_WARNING, "the rig has no stop_pin",
                                  "wire a normally closed switch from a free pin to ground, and "
                                  "give that pin as stop_pin"});
    if (latch_check_ready(latch, &detail))
        doctor->report(doctor->context, &(Finding){"homing", FINDING_OK, "ready", ""});
    else
        doctor_report_error(doctor, "homing", FINDING_WARNING, &detail, "run fourfold home");
}

void doctor_check_rig(const Doctor *doctor, const Rig *rig)
{
    doctor_check_display(doctor, &rig->display);
    if (!rig->wiring.device_count) {
        doctor->report(doctor->context, &(Finding){"robot", FINDING_SKIPPED,
                                                   "the rig has no motors; give your robot's file "
                                                   "with --rig, or write one with fourfold init",
                                                   ""});
        return;
    }
    Latch latch;
    Error detail;
    if (latch_take(&latch, rig, &detail))
        check_devices(doctor, rig, &latch);
    else
        report_result(doctor, "robot", false, &detail,
                      "set FOURFOLD_STATE to a folder that you may write");
    latch_release(&latch);
}

void doctor_check_scan(const Doctor *doctor, const Rig *rig)
{
    if (!rig->cameras.count)
        return;
    Error why;
    Planner *planner = planner_new(&rig->kinematics, &why);
    if (!planner || !scan_plan_check(&planner->routes, &rig->cameras, &why))
        doctor_report_error(doctor, "scan", FINDING_WARNING, &why, "correct the rig file");
    planner_free(planner);
}

void doctor_check_rig_in_use(const Doctor *doctor, const Rig *rig)
{
    for (int i = 0; i < rig->wiring.device_count; i++)
        if (rig->wiring.devices[i].kind->has_port)
            doctor_check_port(doctor, "", &rig->wiring.devices[i]);
    doctor->report(
        doctor->context,
        &(Finding){"robot", FINDING_SKIPPED,
                   "the service has its devices; try them with fourfold inputs, fourfold "
                   "motor and fourfold picture",
                   ""});
}

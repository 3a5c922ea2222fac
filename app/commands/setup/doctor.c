// doctor: checks the computer and the robot.
#include "controller/doctor/doctor.h"
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "controller/doctor/port_checks.h"

typedef struct {
    json_t *checks;
    int faults;
} Findings;

static void add_finding(void *context, const Finding *finding)
{
    static const char *const statuses[] = {"ok", "skipped", "warning", "fault"};
    Findings *findings = context;
    findings->faults += finding->status == FINDING_FAULT;
    json_array_append_new(findings->checks, json_pack("{ss ss so so}", "check", finding->check,
                                                      "verdict", statuses[finding->status],
                                                      "detail", record_text(finding->detail),
                                                      "mend", record_text(finding->remedy)));
}

static void on_notice(void *app, const Error *notice)
{
    app_warn(app, notice);
}

// Gives the rig the values that calibration saved. They decide the cameras' crop and locks, and
// whether the latch is for these motors.
// Reports a calibration with which the robot would refuse to run.
static void apply_calibration(App *app, const json_t *parameters, const Doctor *doctor, Rig *rig)
{
    Error why;
    RigCalibration *calibration =
        rig_calibration_new(request_rig_source(parameters), 0, on_notice, app, &why);
    const bool is_loaded = calibration && rig_calibration_load_real(calibration, &why);
    if (is_loaded)
        *rig = rig_calibration_rig(calibration)->rig;
    if (!is_loaded || !rig_calibration_check(calibration, &why))
        doctor_report_error(doctor, "calibration", FINDING_FAULT, &why,
                            "set FOURFOLD_STATE to a folder that you may write");
    rig_calibration_free(calibration);
}

static bool examine(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Rig rig;
    Error lack;
    if (!request_unfinished_rig(parameters, &rig, &lack, error))
        return false;
    if (lack.kind != ERROR_NONE && !rig.wiring.device_count)
        return FAIL_AS(error, &lack) || FAIL_IN(error, "%s", request_rig_source(parameters));
    Findings findings = {json_array(), 0};
    const Doctor doctor = {add_finding, &findings};
    doctor_check_tables(&doctor);
    doctor_check_host(&doctor, "");
    doctor_list_ports(&doctor, "");
    const bool is_in_use = request_flag(parameters, "in-use");
    if (lack.kind != ERROR_NONE)
        doctor_report_error(&doctor, "rig file", FINDING_WARNING, &lack,
                            "add that to the rig file");
    else if (rig.wiring.device_count && !is_in_use)
        apply_calibration(app, parameters, &doctor, &rig);
    if (lack.kind == ERROR_NONE)
        doctor_check_scan(&doctor, &rig);
    (is_in_use ? doctor_check_rig_in_use : doctor_check_rig)(&doctor, &rig);
    *result = json_pack("{si so}", "faults", findings.faults, "checks", findings.checks);
    return reply_made(*result, error) &&
           (!findings.faults ||
            FAIL(error, ERROR_FAILED,
                 "faults found: %d; mend the first, and run fourfold doctor again",
                 findings.faults));
}

static const Parameter IN_USE = {
    .name = "in-use",
    .type = PARAMETER_FLAG,
    .help = "open no device (the default while the service has a real robot)"};

const Command COMMAND_DOCTOR = {
    .name = "doctor",
    .summary = "Check the computer and the robot, and say how to mend them",
    .usage = "[--rig FILE]",
    .examples = "fourfold doctor --rig my-robot.ini",
    .parameters = (const Parameter *const[]){&PARAMETER_RIG, &IN_USE, NULL},
    .handler = examine,
};

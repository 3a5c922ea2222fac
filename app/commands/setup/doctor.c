// doctor: checks the computer and the robot.
#include "controller/doctor/doctor.h"
#include "app/core/robot.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "controller/doctor/port_checks.h"

typedef struct {
    json_t *checks;
    int faults;
} Findings;

static void add_finding(void *context, const Finding *finding)
{
    static const char *const verdicts[] = {"ok", "skipped", "warning", "fault"};
    Findings *findings = context;
    findings->faults += finding->status == FINDING_FAULT;
    json_array_append_new(findings->checks, json_pack("{ss ss so so}", "check", finding->check,
                                                      "verdict", verdicts[finding->status],
                                                      "detail", record_text(finding->detail),
                                                      "mend", record_text(finding->remedy)));
}

// Gives the rig's cameras the settings that calibration saved, which decide their crop and locks.
// Reports a calibration with which the robot would refuse to run.
static void fit_cameras(Host *host, const json_t *parameters, const Doctor *doctor,
                        RigCameras *cameras)
{
    Error why;
    Plant *plant = plant_read(host, parameters, &why);
    if (plant)
        *cameras = plant->fitted.rig.cameras;
    if (!plant || !plant_check_calibration(plant, &why))
        doctor->report(doctor->context,
                       &(Finding){"calibration", FINDING_FAULT, why.message, "do as that says"});
    plant_free(plant);
}

static bool examine(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    Rig rig;
    if (!request_rig(parameters, 0, &rig, error))
        return false;
    Findings findings = {json_array(), 0};
    const Doctor doctor = {add_finding, &findings};
    doctor_check_tables(&doctor);
    doctor_check_host(&doctor, "");
    doctor_list_ports(&doctor, "");
    if (rig.wiring.device_count)
        fit_cameras(host, parameters, &doctor, &rig.cameras);
    doctor_check_rig(&doctor, &rig);
    *result = json_pack("{si so}", "faults", findings.faults, "checks", findings.checks);
    return reply_made(*result, error) &&
           (!findings.faults || FAIL(error, ERROR_FAILED, "faults found: %d", findings.faults));
}

const Method METHOD_DOCTOR = {
    .name = "doctor",
    .summary = "Check the computer and the robot, and say how to mend them",
    .usage = "[--rig FILE]",
    .examples = "fourfold doctor --rig my-robot.ini",
    .parameters = (const Parameter *const[]){&PARAMETER_RIG, NULL},
    .handler = examine,
};

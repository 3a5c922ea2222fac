// Lists the serial ports, and checks those that a rig names.
#include "controller/doctor/port_checks.h"

#include "motion/drivers/link/port_names.h"

#include <string.h>
#include <unistd.h>

static void report_candidate(void *context, const UsbPort *port)
{
    const Doctor *doctor = context;
    Error detail;
    error_record(&detail, ERROR_NONE, "port = %s (%s, now %s)", port->name, port->product,
                 strrchr(port->node, '/') + 1);
    doctor->report(doctor->context, &(Finding){"usb serial", FINDING_OK, detail.message, ""});
}

void doctor_list_ports(const Doctor *doctor, const char *root)
{
    Doctor reporter = *doctor;
    if (!port_names_list(root, report_candidate, &reporter))
        doctor->report(doctor->context, &(Finding){"usb serial", FINDING_SKIPPED,
                                                   "no USB serial device is plugged in", ""});
}

typedef struct {
    const char *path; // as the rig file has it
    Error remedy;
} PortAdvice;

// Suggests a name for the port that stays with the board. Another device can take over a kernel's
// name, or a by-id name without a serial number.
static void advise_lasting_name(void *context, const UsbPort *port)
{
    PortAdvice *advice = context;
    const bool can_change =
        strcmp(advice->path, port->node) == 0 || strstr(advice->path, "/serial/by-id/");
    if (can_change && port_names_lead_to(advice->path, port) &&
        strcmp(advice->path, port->name) != 0)
        error_record(&advice->remedy, ERROR_NONE, "name it %s", port->name);
}

static bool check_path(const Doctor *doctor, const char *root, const RigDevice *device,
                       const char *path)
{
    PortAdvice advice = {.path = path};
    port_names_list(root, advise_lasting_name, &advice);
    Error detail;
    error_record(&detail, ERROR_NONE, "%s%s: %s", device->kind->takes_moves ? "" : "board ",
                 device->name, path);
    Finding finding = {"port", FINDING_OK, detail.message, advice.remedy.message};
    if (access(path, R_OK | W_OK) != 0) {
        error_append(&detail, ": permission denied");
        finding.status = FINDING_FAULT;
        finding.remedy = "sudo adduser $USER dialout, and log in again";
    } else if (*advice.remedy.message) {
        error_append(&detail, ": another device can get this name, and would then be reset");
        finding.status = FINDING_WARNING;
    }
    doctor->report(doctor->context, &finding);
    return finding.status != FINDING_FAULT;
}

bool doctor_check_port(const Doctor *doctor, const char *root, const RigDevice *device)
{
    if (wiring_socket_path(device)) // connecting to it is the check
        return true;
    glob_t paths;
    Error detail;
    const bool found = port_names_find(root, device, &paths, &detail);
    bool usable = found;
    for (size_t i = 0; found && i < paths.gl_pathc; i++)
        usable &= check_path(doctor, root, device, paths.gl_pathv[i]);
    globfree(&paths);
    if (!found) {
        error_add_context(&detail, "%s%s", device->kind->takes_moves ? "" : "board ", device->name);
        doctor_report_error(doctor, "port", FINDING_FAULT, &detail,
                            "plug the board in, and copy its \"port =\" into the rig file");
    }
    return usable;
}

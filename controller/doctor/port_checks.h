// The doctor's checks of serial ports. They open none. `root` is as in port_names.h.
#pragma once

#include "controller/doctor/doctor.h"

// Reports each USB serial device, with the name to put in a rig file.
void doctor_list_ports(const Doctor *doctor, const char *root);
// Reports on the ports that the rig file names for a board. Returns whether they may be opened.
bool doctor_check_port(const Doctor *doctor, const char *root, const RigDevice *device);

// A builder's own sketch or program as a kind of device. It takes whole commands as text.
#pragma once

#include "motion/drivers/device.h"
#include "motion/drivers/link/port.h"

// Waits for the sketch on this port, which has just been opened, to start. Sends nothing. Returns
// the device, which the caller frees with its `free`, or NULL. It takes over the port, also after a
// failure. The commands and the protocol must outlive it.
Device *sketch_device_new(const SketchCommands *sketch, const SketchProtocol *protocol, Port *port,
                          Clock *clock, Error *error);

// Checks that the rig's screen is there, and has pixels that can be drawn.
#include "controller/doctor/display_check.h"

#include "common/picture/framebuffer/framebuffer.h"

void doctor_check_display(const Doctor *doctor, const DisplaySettings *settings)
{
    if (!*settings->device)
        return;
    char path[PATH_MAX];
    Error detail;
    Framebuffer *screen = framebuffer_find("/sys", settings->device, path, &detail)
                              ? framebuffer_open(path, &detail)
                              : NULL;
    if (!screen) {
        doctor->report(doctor->context,
                       &(Finding){"display", FINDING_WARNING, "it cannot be used", detail.message});
        return;
    }
    const FramebufferSize size = framebuffer_size(screen);
    framebuffer_free(screen);
    error_record(&detail, ERROR_NONE, "%s has %d by %d pixels, of %d-bit colour", path, size.width,
                 size.height, size.bits);
    doctor->report(doctor->context, &(Finding){"display", FINDING_OK, detail.message, ""});
}

// Collects the locks that could not be set on a camera.
#include "vision/cameras/report.h"

#include <stdarg.h>
#include <stdio.h>

const MissedLock *report_missed(CameraReport *report, const char *remedy, const char *format, ...)
{
    if (report->missed_count < MISSED_LOCKS_MAX)
        report->missed_count++;
    MissedLock *missed = &report->missed[report->missed_count - 1];
    missed->remedy = remedy;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(missed->detail, sizeof missed->detail, format, arguments);
    va_end(arguments);
    return missed;
}

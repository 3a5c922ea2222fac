// Turns an error into a finding.
#include "controller/doctor/doctor.h"

void doctor_report_error(const Doctor *doctor, const char *check, FindingStatus status,
                         const Error *why, const char *usual_remedy)
{
    const ErrorText remedy = error_remedy_text(why);
    doctor->report(doctor->context, &(Finding){check, status, why->message,
                                               *remedy.text ? remedy.text : usual_remedy});
}

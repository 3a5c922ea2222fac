// Turns an error into a finding.
#include "controller/doctor/doctor.h"

#include <string.h>

// Returns where a message's advice begins: at its second sentence, or else at its last clause.
static char *find_advice(char *message)
{
    char *sentence = strstr(message, ". ");
    char *clause = strrchr(message, ';');
    return sentence || !clause || clause[1] != ' ' ? sentence : clause;
}

void doctor_report_error(const Doctor *doctor, const char *check, FindingStatus status,
                         const Error *why, const char *usual_remedy)
{
    Error cause = *why;
    char *advice = find_advice(cause.message);
    if (advice)
        *advice = '\0';
    doctor->report(doctor->context,
                   &(Finding){check, status, cause.message, advice ? advice + 2 : usual_remedy});
}

// Puts the service's events into words, for the journal and for systemd.
#include "app/service/report.h"

#include "app/core/request.h"
#include "app/service/journal.h"
#include "app/service/socket/protocol.h"

#include <string.h>
#include <syslog.h>
#include <systemd/sd-daemon.h>

static const char *text_in(const json_t *object, const char *name)
{
    const char *text = request_text(object, name);
    return text ? text : "";
}

static void report_attempt(const json_t *record)
{
    json_t *fields = json_deep_copy(record);
    const json_int_t total_ms = request_integer(json_object_get(record, "ms"), "total", 0);
    const json_int_t id = request_integer(record, "id", 0);
    json_object_set_new(fields, "total_ms", json_integer(total_ms));
    if (request_flag(record, "solved"))
        journal_write(LOG_INFO, "attempt", fields, "attempt %lld (%s): %.3f s", id,
                      text_in(record, "kind"), (double)total_ms / 1000);
    else
        journal_write(LOG_WARNING, "attempt", fields, "attempt %lld (%s): DNF: %s", id,
                      text_in(record, "kind"), text_in(record, "reason"));
    json_decref(fields);
}

void report_event(void *context, const json_t *event)
{
    (void)context;
    const char *kind = text_in(event, "event");
    if (strcmp(kind, "result") == 0 && json_object_get(json_object_get(event, "result"), "step"))
        journal_write(LOG_INFO, "calibrated", json_object_get(event, "result"), "calibrated: %s",
                      text_in(json_object_get(event, "result"), "step"));
    else if (strcmp(kind, "result") == 0)
        report_attempt(json_object_get(event, "result"));
    else if (strcmp(kind, "notice") == 0)
        journal_write(LOG_WARNING, kind, NULL, "%s", text_in(event, "message"));
    else if (strcmp(kind, "status") == 0 && request_text(event, "reason"))
        journal_write(LOG_WARNING, "stop", event, "the robot needs homing: %s",
                      text_in(event, "reason"));
    else if (strcmp(kind, "progress") == 0)
        sd_notifyf(false, "STATUS=Building table %s\nEXTEND_TIMEOUT_USEC=120000000",
                   text_in(event, "table"));
}

void report_start(const char *method, int uid)
{
    json_t *fields =
        json_pack("{ss so*}", "method", method, "uid", uid < 0 ? NULL : json_integer(uid));
    journal_write(LOG_INFO, "request", fields, "%s begins", method);
    json_decref(fields);
}

void report_end(const char *method, const json_t *reply)
{
    Error error;
    json_t *fields = json_pack("{ss}", "method", method);
    if (protocol_check_reply(reply, &error))
        journal_write(LOG_INFO, "done", fields, "%s is done", method);
    else
        journal_write(LOG_WARNING, "failed", fields, "%s failed: %s", method, error.message);
    json_decref(fields);
}

void report_status(App *app)
{
    json_t *status = app_status(app);
    const char *busy = request_text(status, "busy");
    const char *prompt = request_text(status, "prompt");
    const char *reason = busy ? "" : text_in(status, "reason");
    sd_notifyf(false, "STATUS=%s %s: %s%s%s%s%.*s",
               request_flag(status, "simulated") ? "Simulated twin of rig" : "Rig",
               text_in(status, "rig"), busy ? busy : text_in(status, "state"),
               prompt ? ", waiting for " : "", prompt ? prompt : "", *reason ? ": " : "",
               (int)strcspn(reason, "\n"), reason);
    json_decref(status);
}

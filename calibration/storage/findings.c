// Keeps a calibration's findings true to its results.
#include "calibration/storage/findings.h"

#include <time.h>

static bool has_located_camera(const RigCameras *cameras)
{
    for (int i = 0; i < cameras->count; i++)
        if (cameras->at[i].is_located)
            return true;
    return false;
}

static void add_empty_report(json_t *findings, const char *step, bool was_run)
{
    if (was_run)
        json_object_set_new(findings, step, json_pack("{s{}}", "found"));
}

// Tells from the results which steps have run. The settling step leaves no trace of its own.
static json_t *infer_findings(const json_t *results)
{
    json_t *findings = json_object();
    json_t *motors = json_object_get(results, "motors");
    for (void *at = json_object_iter(motors); at; at = json_object_iter_next(motors, at)) {
        const json_t *changes = json_object_iter_value(at);
        const size_t speeds = (size_t) !!json_object_get(changes, "speed") +
                              !!json_object_get(changes, "acceleration");
        add_empty_report(findings, "motors", json_object_size(changes) > speeds);
        add_empty_report(findings, "speed", speeds > 0);
    }
    json_t *cameras = json_object_get(results, "cameras");
    for (void *at = json_object_iter(cameras); at; at = json_object_iter_next(cameras, at))
        add_empty_report(findings, "camera", json_object_get(json_object_iter_value(at), "view"));
    add_empty_report(findings, "colours", json_object_get(results, "colour_noise"));
    add_empty_report(findings, "overlap", json_object_get(results, "tolerances"));
    return findings;
}

// The camera step may lengthen a settling time, and the rig file may replace it.
static void update_settling(json_t *findings, const RigCameras *cameras)
{
    json_t *report = json_object_get(json_object_get(findings, "settling"), "found");
    for (int i = 0; i < cameras->count; i++)
        json_object_set_new(json_object_get(report, cameras->at[i].name), "settle_ms",
                            json_integer(cameras->at[i].settle_ms));
}

json_t *findings_in_force(const json_t *results, const CalibratedRig *calibrated)
{
    const json_t *saved = json_object_get(results, "findings");
    json_t *findings = saved ? json_deep_copy(saved) : infer_findings(results);
    if (!has_located_camera(&calibrated->rig.cameras))
        json_object_del(findings, "camera");
    if (!calibrated->vision_calibration.has_colours)
        json_object_del(findings, "colours");
    update_settling(findings, &calibrated->rig.cameras);
    return findings;
}

void findings_set(json_t *findings, const char *step, const json_t *report)
{
    char at[32];
    const time_t now = time(NULL);
    strftime(at, sizeof at, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    json_object_set_new(findings, step,
                        json_pack("{ss so}", "at", at, "found", json_deep_copy(report)));
}

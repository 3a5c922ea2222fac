// home: brings a real robot to a known pose, and clears a stop.
#include "app/methods/reply.h"
#include "app/methods/request.h"
#include "controller/real/station.h"

static bool home(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    const bool empty = json_is_true(json_object_get(parameters, "empty"));
    const bool by_hand = json_is_true(json_object_get(parameters, "by-hand"));
    Rig rig;
    if (!request_text(parameters, "rig"))
        return FAIL(error, ERROR_INPUT, "give your robot's file with --rig");
    if (by_hand && !empty)
        return FAIL(error, ERROR_INPUT, "--by-hand goes with --empty");
    if (!request_rig(parameters, &rig, error))
        return false;
    Station station;
    const bool ok = station_take(&station, &rig, host->signal, error) &&
                    station_home(&station, empty, by_hand, error);
    if (ok)
        *result =
            json_pack("{ss ss}", "rig", rig.name, "state", latch_state_name(station.latch.state));
    station_release(&station);
    return ok && reply_made(*result, error);
}

static const Parameter EMPTY = {
    "empty", PARAMETER_FLAG,
    .help = "there is no cube: open the arms, which drops one, and find the home sensors"};
static const Parameter BY_HAND = {"by-hand", PARAMETER_FLAG,
                                  .help = "steppers with no home sensor have been zeroed by hand"};

const Method METHOD_HOME = {
    .name = "home",
    .summary = "Home a real robot, grip a cube, or recover from a stop",
    .usage = "--rig FILE --empty [--by-hand]\n--rig FILE",
    .examples = "fourfold home --rig my-robot.ini --empty\n"
                "fourfold home --rig my-robot.ini",
    .parameters = (const Parameter *const[]){&PARAMETER_RIG, &EMPTY, &BY_HAND, NULL},
    .moves_motors = true,
    .handler = home,
};

// The offset comes from the best recent sample, and the rate from that and the oldest.
#include "motion/drivers/link/sync.h"

#include "common/base/clock.h"
#include "motion/firmware/protocol.h"

#include <math.h>

static const int64_t WINDOW_NS = 200 * NS_PER_MS;
static const double NOMINAL_NS = (double)NS_PER_MS / TICKS_PER_MS;
static const double RATE_DOUBT = 0.02; // of a resonator that has not been measured

static const SyncSample *window(const Sync *sync, int age)
{
    return &sync->best[(sync->windows - 1 - age) % SYNC_WINDOWS];
}

static const SyncSample *recent(const Sync *sync)
{
    // The newest window may have had only one slow exchange so far.
    return window(sync,
                  sync->windows > 1 && window(sync, 1)->doubt_ns <= window(sync, 0)->doubt_ns);
}

static int64_t unwrapped(const Sync *sync, uint32_t tick)
{
    return sync->windows ? window(sync, 0)->tick + (int32_t)(tick - (uint32_t)window(sync, 0)->tick)
                         : tick;
}

// How much of an exchange's delay may have been the request's, and not the held answer's.
static int64_t request_delay_ns(int64_t delay_ns)
{
    const int64_t unheld_ns = delay_ns - USB_HOLD_MS * NS_PER_MS;
    const int64_t usual_ns = USB_REQUEST_MS * NS_PER_MS;
    if (delay_ns < usual_ns)
        return delay_ns;
    return unheld_ns > usual_ns ? unheld_ns : usual_ns;
}

// Of two samples with the same doubt, the better is the one whose request arrived sooner.
static bool is_better(const Sync *sync, const SyncSample *sample, const SyncSample *other)
{
    if (sample->doubt_ns != other->doubt_ns)
        return sample->doubt_ns < other->doubt_ns;
    return (double)(sample->tick - other->tick) * sync_ns_per_tick(sync) <=
           (double)(sample->host_ns - other->host_ns);
}

void sync_add(Sync *sync, uint32_t tick, int64_t earliest_ns, int64_t latest_ns)
{
    const int64_t half_ns = request_delay_ns(latest_ns - earliest_ns) / 2;
    const SyncSample sample = {unwrapped(sync, tick), earliest_ns + half_ns,
                               half_ns > 0 ? half_ns : 0};
    if (!sync->windows || earliest_ns - sync->window_start_ns >= WINDOW_NS) {
        sync->windows++;
        sync->window_start_ns = earliest_ns;
    } else if (!is_better(sync, &sample, window(sync, 0))) {
        return;
    }
    sync->best[(sync->windows - 1) % SYNC_WINDOWS] = sample;
}

// Returns how far off the rate may be, as a fraction.
static double measure_rate(const Sync *sync, double *ns_per_tick)
{
    double least_doubt = RATE_DOUBT;
    *ns_per_tick = NOMINAL_NS;
    for (int age = 2; age < sync->windows && age < SYNC_WINDOWS; age++) {
        const SyncSample *old = window(sync, age);
        const double span_ns = (double)(recent(sync)->host_ns - old->host_ns);
        const double rate = span_ns / (double)(recent(sync)->tick - old->tick);
        const double doubt = (double)(recent(sync)->doubt_ns + old->doubt_ns) / span_ns;
        if (span_ns > 0 && doubt < least_doubt && fabs(rate / NOMINAL_NS - 1) < 2 * RATE_DOUBT) {
            least_doubt = doubt;
            *ns_per_tick = rate;
        }
    }
    return least_doubt;
}

double sync_ns_per_tick(const Sync *sync)
{
    double ns_per_tick = 0;
    measure_rate(sync, &ns_per_tick);
    return ns_per_tick;
}

uint32_t sync_tick_at(const Sync *sync, int64_t host_ns)
{
    return (uint32_t)(recent(sync)->tick +
                      llround((double)(host_ns - recent(sync)->host_ns) / sync_ns_per_tick(sync)));
}

int64_t sync_time_of(const Sync *sync, uint32_t tick)
{
    return recent(sync)->host_ns +
           llround((double)(unwrapped(sync, tick) - recent(sync)->tick) * sync_ns_per_tick(sync));
}

int64_t sync_uncertainty_ns(const Sync *sync, int64_t host_ns)
{
    double ns_per_tick = 0;
    return recent(sync)->doubt_ns + llround(measure_rate(sync, &ns_per_tick) *
                                            fabs((double)(host_ns - recent(sync)->host_ns)));
}

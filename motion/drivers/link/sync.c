// Estimates a board's clock offset and rate from the best exchange of each window of time.
#include "motion/drivers/link/sync.h"

#include "common/base/clock.h"
#include "motion/firmware/protocol.h"

#include <math.h>

static const int64_t WINDOW_NS = 200 * NS_PER_MS;
static const double NOMINAL_NS = (double)NS_PER_MS / TICKS_PER_MS;
static const double RATE_UNCERTAINTY = 0.02; // of a resonator that has not been measured

// Returns the best sample of the window that is `age` windows before the newest.
static const SyncSample *window(const ClockSync *sync, int age)
{
    return &sync->best[(sync->windows - 1 - age) % SYNC_WINDOWS];
}

// Returns the better sample of the two newest windows. The newest may have had only one slow
// exchange so far.
static const SyncSample *recent(const ClockSync *sync)
{
    if (sync->windows < 2)
        return window(sync, 0);
    if (window(sync, 1)->uncertainty_ns <= window(sync, 0)->uncertainty_ns)
        return window(sync, 1);
    return window(sync, 0);
}

// Extends a tick from 32 bits to 64, taking the one that is nearest to the newest sample.
static int64_t unwrapped(const ClockSync *sync, uint32_t tick)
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

// Of two samples with the same uncertainty, the better is the one whose request arrived sooner.
static bool is_better(const ClockSync *sync, const SyncSample *sample, const SyncSample *other)
{
    if (sample->uncertainty_ns != other->uncertainty_ns)
        return sample->uncertainty_ns < other->uncertainty_ns;
    return (double)(sample->tick - other->tick) * sync_ns_per_tick(sync) <=
           (double)(sample->host_ns - other->host_ns);
}

void sync_add(ClockSync *sync, uint32_t tick, int64_t earliest_ns, int64_t latest_ns)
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

// Sets the rate from whichever old sample gives it most certainly. Returns how far off that rate
// may be, as a fraction.
static double measure_rate(const ClockSync *sync, double *ns_per_tick)
{
    double least_uncertainty = RATE_UNCERTAINTY;
    *ns_per_tick = NOMINAL_NS;
    for (int age = 2; age < sync->windows && age < SYNC_WINDOWS; age++) {
        const SyncSample *old = window(sync, age);
        const double span_ns = (double)(recent(sync)->host_ns - old->host_ns);
        const double rate = span_ns / (double)(recent(sync)->tick - old->tick);
        const double uncertainty =
            (double)(recent(sync)->uncertainty_ns + old->uncertainty_ns) / span_ns;
        const bool is_plausible = span_ns > 0 && fabs(rate / NOMINAL_NS - 1) < 2 * RATE_UNCERTAINTY;
        if (!is_plausible)
            continue;
        if (uncertainty < least_uncertainty) {
            least_uncertainty = uncertainty;
            *ns_per_tick = rate;
        }
    }
    return least_uncertainty;
}

double sync_ns_per_tick(const ClockSync *sync)
{
    double ns_per_tick = 0;
    measure_rate(sync, &ns_per_tick);
    return ns_per_tick;
}

uint32_t sync_tick_at(const ClockSync *sync, int64_t host_ns)
{
    return (uint32_t)(recent(sync)->tick +
                      llround((double)(host_ns - recent(sync)->host_ns) / sync_ns_per_tick(sync)));
}

int64_t sync_time_of(const ClockSync *sync, uint32_t tick)
{
    return recent(sync)->host_ns +
           llround((double)(unwrapped(sync, tick) - recent(sync)->tick) * sync_ns_per_tick(sync));
}

int64_t sync_uncertainty_ns(const ClockSync *sync, int64_t host_ns)
{
    double ns_per_tick = 0;
    return recent(sync)->uncertainty_ns + llround(measure_rate(sync, &ns_per_tick) *
                                                  fabs((double)(host_ns - recent(sync)->host_ns)));
}

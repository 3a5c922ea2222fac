// Keeps the screen up to date, from a thread of its own.
//
// One picture holds an I2C bus for 0.1 s, and servos on that bus would get their pulses that much
// late. Such a screen has no thread: it is drawn only between motions, and shows no running timer.
#include "app/display/status/status_display.h"

#include "app/core/request.h"
#include "app/display/status/status_picture.h"
#include "common/base/clock.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "motion/drivers/pwm/pwm.h"

#include <string.h>

// BUS_MS is enough for a driver that sends its picture after the write has returned.
enum { TICK_MS = 100, RETRY_MS = 2000, BUS_MS = 200 };

struct StatusDisplay {
    DisplaySettings settings;
    const char *sys;
    Wiring wiring;
    bool is_on_servos_bus; // it then has no thread
    Framebuffer *screen; // NULL while it cannot be opened
    Workers thread;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t changed;
    StatusView view;
    bool is_stale, is_ending;
};

static bool shares_bus(const StatusDisplay *display, const char *path)
{
    char device[PATH_MAX] = "";
    text_append(device, sizeof device, "%s/class/graphics%s/device", display->sys,
                strrchr(path, '/'));
    return pwm_shares_bus(display->sys, &display->wiring, device);
}

static bool open_screen(StatusDisplay *display, bool is_first_try, Error *error)
{
    char path[PATH_MAX];
    if (!framebuffer_find(display->sys, display->settings.device, path, error))
        return false;
    const bool is_on_servos_bus = shares_bus(display, path);
    if (is_first_try)
        display->is_on_servos_bus = is_on_servos_bus;
    if (is_on_servos_bus && !display->is_on_servos_bus) // it came after the thread had started
        return FAIL(error, ERROR_FAILED, "the screen has come up on the servos' bus");
    display->screen = framebuffer_open(path, error);
    return display->screen != NULL;
}

// Returns whether the view is on the screen.
static bool draw(StatusDisplay *display, const StatusView *view)
{
    Error ignored;
    if (!display->screen && !open_screen(display, false, &ignored))
        return false;
    if (status_picture_show(display->screen, view, display->settings.rotation, &ignored))
        return true;
    framebuffer_free(display->screen);
    display->screen = NULL;
    return false;
}

// Waits, with the lock held, until there is something to draw.
static void await_change(StatusDisplay *display, bool is_shown)
{
    const int ms = is_shown ? TICK_MS : RETRY_MS;
    const struct timespec until = clock_to_timespec(clock_real_ns() + ms * NS_PER_MS);
    while (!display->is_stale && !display->is_ending) {
        if (is_shown && !display->view.is_timing)
            pthread_cond_wait(&display->changed, &display->lock);
        else if (pthread_cond_clockwait(&display->changed, &display->lock, CLOCK_MONOTONIC, &until))
            return;
    }
}

static void keep_drawing(void *context)
{
    StatusDisplay *display = context;
    for (bool is_shown = true, is_last = false; !is_last;) {
        pthread_mutex_lock(&display->lock);
        await_change(display, is_shown);
        StatusView view = display->view;
        display->is_stale = false;
        is_last = display->is_ending;
        pthread_mutex_unlock(&display->lock);
        status_view_tick(&view, clock_real_ns());
        is_shown = draw(display, &view);
    }
}

static void draw_between_motions(StatusDisplay *display)
{
    StatusView view = display->view;
    if (view.is_timing)
        view = (StatusView){.title = "Solving"};
    Clock clock;
    clock_init(&clock, false);
    const int64_t free_ns = clock_real_ns() + BUS_MS * NS_PER_MS;
    // ssd1307fb, which alone has 1 bit a pixel, has sent its picture when the write returns.
    if (draw(display, &view) && framebuffer_size(display->screen).bits > 1)
        clock_wait_until(&clock, free_ns);
}

StatusDisplay *status_display_new(const Rig *rig, const char *sys, Error *notice, Error *error)
{
    StatusDisplay *display = memory_new(1, sizeof *display, error);
    if (!display)
        return NULL;
    *display = (StatusDisplay){.settings = rig->display, .sys = sys, .wiring = rig->wiring};
    pthread_mutex_init(&display->lock, NULL);
    pthread_cond_init(&display->changed, NULL);
    if (open_screen(display, true, notice))
        *notice = (Error){0};
    else
        error_add_context(notice, "the robot works without its [display]");
    if (display->is_on_servos_bus)
        return display;
    if (workers_start(&display->thread, 1, keep_drawing, display, error))
        return display;
    status_display_free(display, NULL);
    return NULL;
}

void status_display_free(StatusDisplay *display, const char *farewell)
{
    if (!display)
        return;
    pthread_mutex_lock(&display->lock);
    if (farewell) {
        display->view = (StatusView){0};
        text_append(display->view.title, sizeof display->view.title, "%s", farewell);
    }
    display->is_ending = true;
    pthread_cond_signal(&display->changed);
    pthread_mutex_unlock(&display->lock);
    workers_join(&display->thread);
    if (farewell && display->is_on_servos_bus)
        draw_between_motions(display);
    framebuffer_free(display->screen);
    pthread_cond_destroy(&display->changed);
    pthread_mutex_destroy(&display->lock);
    free(display);
}

// The first step of an attempt comes before any motion. Later ones, and calibration's news, may
// not.
static bool may_come_in_motion(const json_t *event, bool is_under_way)
{
    return request_chose(event, "event", "doing") ||
           (is_under_way && request_chose(event, "event", "step"));
}

void status_display_take(StatusDisplay *display, const json_t *event)
{
    if (!display)
        return;
    pthread_mutex_lock(&display->lock);
    const bool is_under_way = display->view.zero_ns != 0;
    const bool is_news = status_view_take(&display->view, event, clock_real_ns());
    display->is_stale |= is_news;
    pthread_cond_signal(&display->changed);
    pthread_mutex_unlock(&display->lock);
    if (is_news && display->is_on_servos_bus && !may_come_in_motion(event, is_under_way))
        draw_between_motions(display);
}

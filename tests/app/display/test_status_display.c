// Tests the display on a model of Linux's framebuffer devices. From the kernel's source:
//  - ssd1307fb has 1 bit a pixel, the lowest bit leftmost, and sends the whole screen at each
//  write;
//  - a DRM driver's screen is off until it is unblanked, which fbdev_open does;
//  - a write that passes the end of the memory is cut short, and one that begins past it fails.
#include "app/commands/table.h"
#include "app/core/private.h"
#include "app/display/status/status_display.h"
#include "app/display/status/status_picture.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/framebuffer/fbdev.h"
#include "tests/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    unsigned width, height, bits, padding, yoffset, visual;
    struct fb_bitfield red, green, blue, transp;
} Screen;

#define RGB565                                                                                     \
    .visual = FB_VISUAL_TRUECOLOR, .red = {11, 5, 0}, .green = {5, 6, 0}, .blue = {0, 5, 0}
#define RGB888                                                                                     \
    .visual = FB_VISUAL_TRUECOLOR, .red = {16, 8, 0}, .green = {8, 8, 0}, .blue = {0, 8, 0}
static const Screen SSD1306 = {128, 64, 1, .visual = FB_VISUAL_MONO10};
static const Screen SCREENS[] = {
    {128, 32, 1, .visual = FB_VISUAL_MONO10},
    {128, 64, 1, .visual = FB_VISUAL_MONO10},
    {100, 16, 1, .visual = FB_VISUAL_MONO01},
    {160, 128, 16, RGB565},
    {240, 135, 24, .padding = 16, RGB888},
    {160, 128, 32, RGB888},
    {240, 320, 32, .visual = FB_VISUAL_TRUECOLOR, .red = {0, 8, 0}, .green = {8, 8, 0},
     .blue = {16, 8, 0}, .transp = {24, 8, 0}},
    {1024, 601, 16, .padding = 64, .yoffset = 601, RGB565},
};

static struct {
    Screen screen;
    size_t line_length, size;
    uint8_t memory[3 << 20];
    atomic_int failure; // an errno of every call, or 0
    atomic_int writes;
} fb;

static void plug_in(Screen screen)
{
    fb.screen = screen;
    fb.line_length = (screen.width * screen.bits + 7) / 8 + screen.padding;
    fb.size = fb.line_length * (screen.yoffset + screen.height);
    assert_true(fb.size <= sizeof fb.memory);
    memset(fb.memory, 0x5a, fb.size); // what a console left there
    fb.failure = fb.writes = 0;
}

int fbdev_open(const char *path, struct fb_var_screeninfo *mode, struct fb_fix_screeninfo *memory)
{
    const Screen *own = &fb.screen;
    errno = strcmp(path, "/dev/fb1") == 0 ? fb.failure : ENOENT;
    *mode = (struct fb_var_screeninfo){.xres = own->width,
                                       .yres = own->height,
                                       .yoffset = own->yoffset,
                                       .bits_per_pixel = own->bits,
                                       .red = own->red,
                                       .green = own->green,
                                       .blue = own->blue,
                                       .transp = own->transp};
    *memory =
        (struct fb_fix_screeninfo){.visual = own->visual, .line_length = (unsigned)fb.line_length};
    return errno ? -1 : 0;
}

ssize_t fbdev_write(int file, const void *bytes, size_t count, off_t offset)
{
    (void)file;
    errno = (size_t)offset > fb.size ? EFBIG : fb.failure;
    if (errno)
        return -1;
    count = count < fb.size - (size_t)offset ? count : fb.size - (size_t)offset;
    memcpy(fb.memory + offset, bytes, count);
    fb.writes++;
    return (ssize_t)count;
}

void fbdev_close(int file)
{
    (void)file;
}

static uint8_t level_in(uint32_t pixel, struct fb_bitfield field)
{
    const uint32_t most = (1U << field.length) - 1;
    return (uint8_t)((pixel >> field.offset & most) * 255 / most);
}

// Returns what a person sees. The caller releases it.
static Picture look_at_screen(void)
{
    const Screen *own = &fb.screen;
    Picture seen;
    assert_ok(picture_create(&seen, (int)own->width, (int)own->height, &error));
    for (size_t i = 0; i < (size_t)own->width * own->height; i++) {
        const size_t x = i % own->width;
        const uint8_t *row = fb.memory + (own->yoffset + i / own->width) * fb.line_length;
        uint8_t *rgb = picture_at(&seen, (int)x, (int)(i / own->width));
        if (own->bits == 1) {
            memset(rgb, (row[x / 8] >> x % 8 & 1) == (own->visual == FB_VISUAL_MONO10) ? 255 : 0,
                   3);
            continue;
        }
        uint32_t pixel = 0;
        memcpy(&pixel, row + x * own->bits / 8, own->bits / 8);
        rgb[0] = level_in(pixel, own->red);
        rgb[1] = level_in(pixel, own->green);
        rgb[2] = level_in(pixel, own->blue);
        if (own->transp.length && level_in(pixel, own->transp) != 255)
            fail_msg("a pixel is not opaque");
    }
    return seen;
}

static void show(const StatusView *view, int quarters)
{
    Framebuffer *screen = framebuffer_open("/dev/fb1", &error);
    assert_ok(screen && status_picture_show(screen, view, quarters, &error));
    framebuffer_free(screen);
}

static bool is_showing(const StatusView *view)
{
    uint8_t *before = memcpy(malloc(fb.size), fb.memory, fb.size);
    show(view, 0);
    const bool is_same = memcmp(before, fb.memory, fb.size) == 0;
    free(before);
    return is_same;
}

TEST(every_format_shows_each_pixel_in_its_place_and_colour)
{
    static const uint8_t colours[][3] = {{255, 0, 0}, {0, 0, 0}, {0, 255, 0}, {0, 0, 255}, {0}};
    for (const Screen *own = SCREENS; own < SCREENS + COUNT_OF(SCREENS); own++) {
        plug_in(*own);
        Picture picture;
        assert_ok(picture_create(&picture, 11, 5, &error));
        for (int i = 0; i < 55; i++)
            memcpy(picture_at(&picture, i % 11, i / 11), colours[i % 5], 3);
        Framebuffer *screen = framebuffer_open("/dev/fb1", &error);
        assert_ok(screen && framebuffer_show(screen, &picture, 3, &error));
        assert_ok(framebuffer_show(screen, &picture, 3, &error));
        assert_int_equal(fb.writes, 1);
        memset(picture_at(&picture, 1, 2), 255, 3);
        assert_ok(framebuffer_show(screen, &picture, 3, &error));
        Picture seen = look_at_screen();
        for (int i = 0; i < seen.width * seen.height; i++) {
            const int x = i % seen.width;
            const int y = i / seen.width;
            const uint8_t *due = x < 33 && y < 15 ? picture_at(&picture, x / 3, y / 3) : colours[1];
            const uint8_t lit = due[0] | due[1] | due[2];
            if (memcmp(picture_at(&seen, x, y), own->bits > 1 ? due : (uint8_t[]){lit, lit, lit},
                       3) != 0)
                fail_msg("%u bits: the pixel at %d, %d is wrong", own->bits, x, y);
        }
        picture_release(&seen);
        picture_release(&picture);
        framebuffer_free(screen);
    }
}

static int count_lit_rows(const Picture *seen)
{
    int rows = 0;
    for (int y = 0; y < seen->height; y++) {
        int x = 0;
        while (x < seen->width && picture_at(seen, x, y)[1] < 200)
            x++;
        rows += x < seen->width;
    }
    return rows;
}

TEST(the_time_is_large_on_every_screen_and_every_digit_counts)
{
    StatusView view = {MOOD_GOOD, "Solved", "123.45", "21 moves", .has_result = true};
    for (const Screen *own = SCREENS; own < SCREENS + COUNT_OF(SCREENS); own++) {
        plug_in(*own);
        show(&(StatusView){MOOD_BAD, "Stopped", "", "the emergency stop was pressed", .zero_ns = 0},
             1);
        show(&view, 0);
        Picture seen = look_at_screen();
        assert_true(count_lit_rows(&seen) >=
                    (seen.height < seen.width ? seen.height : seen.width) / 3);
        picture_release(&seen);
        for (const int *digit = (const int[]){0, 5, -1}; *digit >= 0; digit++) {
            view.figure[*digit] ^= 2;
            assert_false(is_showing(&view));
        }
    }
}

static void take(StatusView *view, int64_t ms, const char *event)
{
    json_t *parsed = json_loads(event, 0, NULL);
    assert_true(status_view_take(view, parsed, (1000 + ms) * NS_PER_MS));
    json_decref(parsed);
}

static void assert_says(StatusView view, int64_t ms, const char *title, const char *figure)
{
    status_view_tick(&view, (1000 + ms) * NS_PER_MS);
    assert_string_equal(view.title, title);
    assert_string_equal(view.figure, figure);
}

static const char READY[] = "{\"event\": \"status\", \"state\": \"ready\", \"rig\": \"quad\"}";
static const char SCAN[] = "{\"event\": \"step\", \"step\": \"scan\", \"at_ms\": 0}";
static const char MOVE[] = "{\"event\": \"step\", \"step\": \"move\", \"at_ms\": 900}";
static const char RESULT[] =
    "{\"event\": \"result\", \"result\": {\"solved\": true, \"confirmed\": "
    "true, \"length\": 21, \"ms\": {\"total\": 12349}}}";

TEST(the_timer_runs_from_the_start_and_the_result_stays_until_a_stop)
{
    StatusView view = {0};
    take(&view, 0, "{\"event\": \"countdown\", \"seconds\": 3}");
    assert_says(view, 500, "Starting in", "3");
    take(&view, 3000, SCAN);
    assert_says(view, 3450, "Scanning", "0.4");
    take(&view, 4000, MOVE);
    assert_says(view, 9000, "Turning", "6.0");
    take(&view, 15400, "{\"event\": \"step\", \"step\": \"confirm\", \"at_ms\": 12349}");
    assert_says(view, 16000, "Confirming", "12.34");
    take(&view, 17000, RESULT);
    take(&view, 18000, READY);
    assert_says(view, 19000, "Solved", "12.34");
    take(&view, 20000, "{\"event\": \"status\", \"state\": \"stopped\", \"reason\": \"why\"}");
    assert_says(view, 21000, "Stopped", "");
    assert_string_equal(view.detail, "why");
}

// Makes CLASS/NAME in a sysfs, for a device with this name at this place on a bus.
static void add_device(const char *sys, const char *node, const char *place, const char *name)
{
    char folder[PATH_MAX];
    char device[PATH_MAX];
    char link[PATH_MAX];
    assert_ok(file_join_path(folder, sys, node, &error) && file_make_folders(folder, &error) &&
              file_join_path(device, sys, place, &error) && file_make_folders(device, &error) &&
              file_join_path(link, folder, "device", &error));
    assert_int_equal(symlink(device, link), 0);
    write_file(strstr(node, "pwm") ? device : folder, "name", name, strlen(name));
}

static void send(StatusDisplay *display, const char *event)
{
    json_t *parsed = json_loads(event, 0, NULL);
    status_display_take(display, parsed);
    json_decref(parsed);
}

static StatusDisplay *open_on_bus(const char *place, Error *notice)
{
    const char *sys = scratch_folder();
    add_device(sys, "class/pwm/pwmchip0", "devices/i2c-1/1-0040", "pca9685-pwm\n");
    add_device(sys, "class/graphics/fb0", "devices/platform/gpu", "vc4drmfb\n");
    add_device(sys, "class/graphics/fb1", place, "Solomon SSD1307\n");
    Rig rig = rig_named("rigs/gpio.ini");
    strcpy(rig.display.device, "ssd1307");
    StatusDisplay *display = status_display_new(&rig, sys, notice, &error);
    assert_ok(display);
    return display;
}

static void await_writes(int count)
{
    while (fb.writes < count)
        usleep(1000);
}

TEST(a_screen_on_the_servos_bus_is_never_written_while_they_move)
{
    plug_in(SSD1306);
    Error notice;
    StatusDisplay *display = open_on_bus("devices/i2c-1/1-003c", &notice);
    assert_string_equal(notice.message, "");
    send(display, SCAN);
    assert_int_equal(fb.writes, 1);
    send(display, MOVE);
    usleep(250000); // a timer would have moved on twice
    assert_int_equal(fb.writes, 1);
    assert_true(is_showing(&(StatusView){.title = "Solving"}));
    send(display, RESULT);
    assert_true(is_showing(&(StatusView){MOOD_GOOD, "Solved", "12.34", "21 moves", .zero_ns = 0}));
    status_display_free(display, NULL);
}

TEST(a_screen_that_comes_late_gets_a_running_timer)
{
    plug_in(SSD1306);
    fb.failure = EACCES;
    Error notice;
    StatusDisplay *display = open_on_bus("devices/i2c-0/0-003c", &notice);
    assert_non_null(strstr(notice.message, "adduser $USER video"));
    fb.failure = 0;
    send(display, SCAN);
    await_writes(3);
    status_display_free(display, "Off");
    assert_true(is_showing(&(StatusView){.title = "Off"}));
}

TEST(each_fault_of_a_screen_names_its_remedy)
{
    char path[PATH_MAX];
    assert_refused(framebuffer_find(scratch_folder(), "st7735", path, &error), "dtoverlay");
    assert_refused(framebuffer_open("/dev/fb7", &error), "dtoverlay");
    plug_in((Screen){640, 480, 8, .visual = FB_VISUAL_PSEUDOCOLOR});
    assert_refused(framebuffer_open("/dev/fb1", &error), "-depth 16");
    plug_in(SSD1306);
    Framebuffer *screen = framebuffer_open("/dev/fb1", &error);
    fb.failure = EREMOTEIO;
    assert_refused(status_picture_show(screen, &(StatusView){0}, 0, &error), "check its wires");
    framebuffer_free(screen);
}

static void ignore_event(void *context, const json_t *event)
{
    (void)context, (void)event;
}

TEST(the_services_robot_shows_the_result_of_a_run)
{
    static const char text[] = "[rig]\npuzzle = 3x3x3\n[slide]\nlayer_ms = 90\n[turn]\n"
                               "quarter_ms = 60\n[display]\ndevice = /dev/fb1\n";
    plug_in(SSD1306);
    json_t *options = json_pack("{ss ss}", "clock", "virtual", "rig",
                                write_file(scratch_folder(), "rig.ini", text, strlen(text)));
    json_t *request = json_pack("{ss si}", "scramble", "R U", "time", 0);
    json_t *result = NULL;
    App *app = app_new_service((EventSink){ignore_event, NULL}, options, &error);
    assert_ok(app && command_call(&COMMAND_RUN, app, request, &result, &error));
    json_t *event = json_pack("{ss so}", "event", "result", "result", result);
    StatusView due = {0};
    status_view_take(&due, event, 1);
    assert_string_equal(due.title, "Unconfirmed");
    json_decref(app->service_options); // so that it ends as a command does, with no "Off"
    app->service_options = NULL;
    app_free(app);
    assert_true(is_showing(&due));
    json_decref(event);
    json_decref(request);
    json_decref(options);
}

RUN_TESTS(CASE(every_format_shows_each_pixel_in_its_place_and_colour),
          CASE(the_time_is_large_on_every_screen_and_every_digit_counts),
          CASE(the_timer_runs_from_the_start_and_the_result_stays_until_a_stop),
          CASE(a_screen_on_the_servos_bus_is_never_written_while_they_move),
          CASE(a_screen_that_comes_late_gets_a_running_timer),
          CASE(each_fault_of_a_screen_names_its_remedy),
          CASE(the_services_robot_shows_the_result_of_a_run))

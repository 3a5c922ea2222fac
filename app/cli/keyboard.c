// Turns keys into jog requests.
// A terminal does not say when a key comes up, so a key counts as held while it repeats.
#include "app/cli/keyboard.h"

#include "app/commands/table.h"
#include "app/core/request.h"
#include "common/base/memory.h"

#include <poll.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum {
    POLL_MS = 20,
    REPEAT_MS = 150,
    KEY_NONE = 0,
    KEY_QUIT = 'q',
    KEY_STOP = ' ',
    ESCAPE = 27,
    END_OF_INPUT = 4
};

static const char HELP[] =
    "r l f b  choose an arm      0 1 2 3  slide to a depth     g  grip\n"
    "[ ]      turn a quarter     up down  nudge (or + -)       O  open: hold the cube\n"
    "< >      turn a step        left right  turn 2 degrees (or , .)\n"
    "space    stop               h  home                       q  quit\n";

static const struct {
    const char *name; // of jog's parameter; NULL for the key that homes
    int value;
    char key;
    bool of_arm, repeats;
} KEYS[] = {{.key = '[', .name = "quarters", .value = -1, .of_arm = true},
            {.key = ']', .name = "quarters", .value = 1, .of_arm = true},
            {.key = ',', .name = "degrees", .value = -2, .of_arm = true, .repeats = true},
            {.key = '.', .name = "degrees", .value = 2, .of_arm = true, .repeats = true},
            {.key = '<', .name = "steps", .value = -1, .of_arm = true, .repeats = true},
            {.key = '>', .name = "steps", .value = 1, .of_arm = true, .repeats = true},
            {.key = '-', .name = "nudge", .value = -5, .of_arm = true, .repeats = true},
            {.key = '+', .name = "nudge", .value = 5, .of_arm = true, .repeats = true},
            {.key = '0', .name = "depth", .value = 0, .of_arm = true},
            {.key = '1', .name = "depth", .value = 1, .of_arm = true},
            {.key = '2', .name = "depth", .value = 2, .of_arm = true},
            {.key = '3', .name = "depth", .value = 3, .of_arm = true},
            {.key = 'g', .name = "grip"},
            {.key = 'O', .name = "release"},
            {.key = 'h'}};

typedef struct {
    Session *session;
    Printer *printer;
    const json_t *parameters;
    bool is_terminal;
    char arm;
    char running_key; // KEY_NONE at rest
    char last_key;
    int64_t last_key_ns;
    bool quits;
} Keyboard;

static char next_byte(void)
{
    char byte = 0;
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, POLL_MS) != 1 ||
        read(STDIN_FILENO, &byte, 1) != 1)
        return 0;
    return byte;
}

// A whole escape sequence is one key, so that none of its bytes moves anything.
static char read_key(void)
{
    char key = 0;
    if (read(STDIN_FILENO, &key, 1) != 1 || key == END_OF_INPUT)
        return KEY_QUIT;
    if (key != ESCAPE)
        return key;
    if (!(key = next_byte()))
        return KEY_STOP;
    if (key != '[' && key != 'O')
        return KEY_NONE;
    while ((key = next_byte()) && key < '@') {
    }
    return (char)(key >= 'A' && key <= 'D' ? "+-.,"[key - 'A'] : KEY_NONE);
}

static bool start_motion(Keyboard *keyboard, char key, bool is_repeat, Error *error)
{
    size_t i = 0;
    while (i < COUNT_OF(KEYS) && KEYS[i].key != key)
        i++;
    if (i == COUNT_OF(KEYS))
        return true;
    json_t *parameters = json_deep_copy(keyboard->parameters);
    json_object_del(parameters, "arm");
    if (KEYS[i].of_arm)
        json_object_update_new(parameters,
                               json_pack("{ss# si sb}", "arm", &keyboard->arm, 1, KEYS[i].name,
                                         KEYS[i].value, "hold", is_repeat && KEYS[i].repeats));
    else
        json_object_del(parameters, "force");
    if (!KEYS[i].name)
        json_object_del(parameters, "speed");
    else if (!KEYS[i].of_arm)
        json_object_set_new(parameters, KEYS[i].name, json_true());
    const bool ok = session_request(keyboard->session, KEYS[i].name ? &COMMAND_JOG : &COMMAND_HOME,
                                    parameters, error);
    json_decref(parameters);
    keyboard->running_key = key;
    return ok;
}

// Keys that come during a motion are dropped, so that nothing moves after the last has come up.
static bool take_key(Keyboard *keyboard, Error *error)
{
    const char key = read_key();
    const bool is_repeat = keyboard->is_terminal && key == keyboard->last_key &&
                           clock_real_ns() - keyboard->last_key_ns < REPEAT_MS * NS_PER_MS;
    keyboard->last_key = key;
    keyboard->last_key_ns = clock_real_ns();
    if (key == KEY_QUIT)
        keyboard->quits = true;
    else if (key == KEY_STOP)
        session_tell(keyboard->session, "stop");
    else if (keyboard->running_key && key == keyboard->running_key)
        session_tell(keyboard->session, "hold");
    else if (key && strchr("rlfbudRLFBUD", key))
        fprintf(stderr, "Arm %c\n", keyboard->arm = (char)(key & ~' '));
    else if (!keyboard->running_key)
        return start_motion(keyboard, key, is_repeat, error);
    return true;
}

static bool take_reply(Keyboard *keyboard, const json_t *reply, Error *error)
{
    keyboard->running_key = KEY_NONE;
    if (protocol_check_reply(reply, error)) {
        print_result(keyboard->printer, json_object_get(reply, "result"));
        return true;
    }
    // A person sees the refusal, but keys from a pipe would go on blindly.
    if (!keyboard->is_terminal || error->kind == ERROR_INPUT)
        return false;
    fprintf(stderr, "%s\n", error_text(error).text);
    return true;
}

static bool read_keys(Keyboard *keyboard, Error *error)
{
    bool ok = true;
    bool signalled = false;
    while (ok && (keyboard->running_key || !keyboard->quits)) {
        if (!signalled && app_stop_signal(keyboard->session->app)) {
            signalled = true;
            if (keyboard->running_key)
                session_tell(keyboard->session, "stop");
        }
        keyboard->quits |= signalled;
        const bool reads = !keyboard->quits && (keyboard->is_terminal || !keyboard->running_key);
        int input = reads ? STDIN_FILENO : -1;
        json_t *message = NULL;
        ok = session_wait(keyboard->session, POLL_MS, &input, &message, error);
        if (message && json_object_get(message, "event"))
            print_event(keyboard->printer, message);
        else if (message)
            ok = take_reply(keyboard, message, error);
        else if (ok && reads && input < 0)
            ok = take_key(keyboard, error);
        json_decref(message);
    }
    return ok;
}

bool keyboard_jog(Session *session, Printer *printer, const json_t *parameters, Error *error)
{
    const char *arm = request_text(parameters, "arm");
    struct termios before;
    Keyboard keyboard = {.session = session,
                         .printer = printer,
                         .parameters = parameters,
                         .is_terminal = tcgetattr(STDIN_FILENO, &before) == 0,
                         .arm = (char)(arm ? *arm & ~' ' : 'R')};
    if (keyboard.is_terminal) {
        struct termios raw = before;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        raw.c_iflag &= ~(tcflag_t)IXON; // Ctrl-S would hold up the stop key
        raw.c_cc[VMIN] = 1;
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &raw);
        fprintf(stderr, "%sArm %c\n", HELP, keyboard.arm);
    }
    const bool ok = read_keys(&keyboard, error);
    if (keyboard.is_terminal)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
    return ok;
}

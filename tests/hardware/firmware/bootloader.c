// Serves an emulated board that has only its real bootloader, on a pseudo-terminal whose path it
// prints. When its input ends, it starts what has been uploaded, sends that a hello, and prints the
// answer as JSON. The chip runs only while it has bytes to take or to send, so no time-out depends
// on the computer's pace.
// usage: bootloader MODEL
#include "motion/firmware/protocol.h"
#include "tests/hardware/pins/chip.h"

#include <fcntl.h>
#include <poll.h>
#include <simavr/sim_hex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

// Addresses that both chips share, and a bit of each of the first two.
enum { MCUSR = 0x54, EXTERNAL_RESET = 2, UCSR0A = 0xc0, DOUBLE_SPEED = 2, UBRR0L = 0xc4 };
enum { BOOT_MS = 450, QUIET_MS = 12 };

static Chip chip;

static void ignore_output(void *context, int pin, bool level, double after_us)
{
    (void)context, (void)pin, (void)level, (void)after_us;
}

static int no_input(void *context, int pin)
{
    (void)context, (void)pin;
    return NOT_WIRED;
}

static bool pulled_low(void *context, int pin)
{
    (void)context, (void)pin;
    return false;
}

// The files are those that boards.txt names for each board.
static const char *bootloader_of(const char *model)
{
    if (strcmp(model, "mega") == 0)
        return ARDUINO_FOLDER "/bootloaders/stk500v2/stk500boot_v2_mega2560.hex";
    if (strcmp(model, "nano-old") == 0)
        return ARDUINO_FOLDER "/bootloaders/atmega/ATmegaBOOT_168_atmega328.hex";
    return ARDUINO_FOLDER "/bootloaders/optiboot/optiboot_atmega328.hex";
}

// Leaves the bootloader as it is after a reset, once it has blinked its lamp.
static bool boot(const char *model)
{
    ihex_chunk_p chunks = NULL;
    const int count = read_ihex_chunks(bootloader_of(model), &chunks);
    if (count < 1)
        return false;
    // Debian's build of Optiboot is 20 bytes too long for the chip. Its jumps are all relative, so
    // it also runs a little lower.
    if (chunks->baseaddr + chunks->size > chip.avr->flashend + 1)
        chunks->baseaddr -= 256;
    for (int i = 0; i < count; i++)
        avr_loadcode(chip.avr, chunks[i].data, chunks[i].size, chunks[i].baseaddr);
    chip.avr->pc = chunks->baseaddr;
    chip.avr->data[MCUSR] = EXTERNAL_RESET;
    free_ihex_chunks(chunks);
    chip_run(&chip, 1000 * BOOT_MS);
    return true;
}

// Runs until the chip has taken every byte, and has then been silent for a while.
static void run_until_quiet(void)
{
    for (int quiet_ms = 0; quiet_ms < QUIET_MS;) {
        const size_t before = chip.to_host_count;
        chip_run(&chip, 1000);
        quiet_ms = chip.to_board_count || chip.to_host_count != before ? 0 : quiet_ms + 1;
    }
}

// A UART loses what comes at a speed that is more than a few percent from its own.
static bool is_at_hosts_speed(int terminal)
{
    struct termios settings;
    if (tcgetattr(terminal, &settings) != 0)
        return false;
    chip.baud = cfgetospeed(&settings) == B57600 ? 57600 : BOARD_BAUD;
    if (cfgetospeed(&settings) != B57600 && cfgetospeed(&settings) != B115200)
        return false;
    const uint8_t *data = chip.avr->data;
    const int divisor = (data[UCSR0A] & DOUBLE_SPEED ? 8 : 16) * (data[UBRR0L] + 1);
    return abs((int)chip.avr->frequency / divisor - chip.baud) < chip.baud / 20;
}

static void serve(int terminal)
{
    struct pollfd files[] = {{terminal, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    while (poll(files, 2, -1) > 0 && !files[1].revents) {
        const ssize_t count = read(terminal, chip.to_board, CHIP_BUFFER);
        if (count <= 0 || !is_at_hosts_speed(terminal))
            continue;
        chip.to_board_count = (size_t)count;
        run_until_quiet();
        if (write(terminal, chip.to_host, chip.to_host_count) >= 0)
            chip.to_host_count = 0;
    }
}

static void print_answer_to_hello(void)
{
    const bool is_blank = chip.avr->flash[0] == 0xff && chip.avr->flash[1] == 0xff;
    FrameReader reader = {0};
    Message answer = {0};
    if (!is_blank) {
        chip.baud = BOARD_BAUD;
        chip_reset(&chip);
        chip_run(&chip, 10000);
        chip.to_board_count = frame_write(&(Message){.type = MESSAGE_HELLO}, chip.to_board);
        run_until_quiet();
    }
    for (size_t i = 0; i < chip.to_host_count; i++)
        frame_read(&reader, chip.to_host[i], &answer);
    printf("{\"blank\": %s, \"version\": %d, \"id\": %d, \"chip\": %d}\n",
           is_blank ? "true" : "false", answer.status.version, answer.status.id,
           answer.status.chip);
}

int main(int count, char **words)
{
    const BoardModel *model = count == 2 ? board_model_named(words[1]) : NULL;
    if (!model)
        return 2;
    chip_init_blank(&chip, model, (ChipWiring){ignore_output, no_input, pulled_low, NULL});
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (!boot(model->name) || terminal < 0 || unlockpt(terminal) != 0)
        return 1;
    // Without this, the terminal would hang up whenever no other program has it open.
    const int other_end = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    printf("%s\n", ptsname(terminal));
    fflush(stdout);
    serve(terminal);
    print_answer_to_hello();
    close(other_end);
    return 0;
}

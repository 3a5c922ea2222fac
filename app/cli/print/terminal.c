// Draws nets and progress bars, with ANSI colours and a redrawn line.
#include "app/cli/print/terminal.h"

#include "common/puzzle/geometry.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

static void draw_sticker(FILE *stream, char letter, bool in_colour)
{
    // White, red, green, yellow, orange and blue among the 256 colours, with ink that shows on
    // each.
    static const int paper[] = {231, 160, 34, 226, 208, 26};
    static const int ink[] = {16, 231, 16, 16, 16, 231};
    const Face face = face_from_letter(letter);
    if (in_colour && face != FACE_COUNT)
        fprintf(stream, "\033[48;5;%d;38;5;%dm%c \033[0m", paper[face], ink[face], letter);
    else
        fprintf(stream, "%c ", letter);
}

// The top, and beside it the bottom. A centre's picture is an arrow.
static void draw_domino(FILE *stream, const char *state, bool in_colour)
{
    enum { WIDTH = 3, PIECES = 2 * WIDTH * WIDTH };
    const char *pieces[PIECES];
    for (int i = 0; i < PIECES; i++, state += strcspn(state, " "), state += strspn(state, " "))
        pieces[i] = state;
    for (int i = 0; i < PIECES; i++) {
        const char *piece =
            pieces[i / WIDTH % 2 * PIECES / 2 + i / (2 * WIDTH) * WIDTH + i % WIDTH];
        const int arrow = piece[2] == '@' ? "^>v<"[strtol(piece + 3, NULL, 10) / 90 & 3] : ' ';
        fputs(i % WIDTH ? "" : "  ", stream);
        if (in_colour)
            fprintf(stream, "\033[48;5;%sm %c%c\033[0m",
                    *piece == 'U' ? "231;38;5;16" : "236;38;5;231", piece[1], arrow);
        else
            fprintf(stream, "%.2s%c", piece, arrow);
        fputs((i + 1) % (2 * WIDTH) ? "" : "\n", stream);
    }
}

void terminal_draw_net(FILE *stream, const char *state)
{
    static const char *const bands[] = {" U", "LFRB", " D"};
    const bool in_colour = !is_set("NO_COLOR") && (is_set("FORCE_COLOR") || is_terminal(stream));
    if (strchr(state, ' ')) {
        draw_domino(stream, state, in_colour);
        return;
    }
    int size = SIZE_SMALLEST;
    while (sticker_count(size + 1) <= (int)strlen(state))
        size++;
    for (int line = 0; line < 3 * size; line++) {
        for (const char *letter = bands[line / size]; *letter; letter++) {
            const Face face = face_from_letter(*letter);
            fprintf(stream, "%*s", face == FACE_COUNT ? 2 + 2 * size : 2, "");
            for (int column = 0; face != FACE_COUNT && column < size; column++)
                draw_sticker(stream, state[((int)face * size + line % size) * size + column],
                             in_colour);
        }
        fputc('\n', stream);
    }
}

void terminal_draw_progress(ProgressBar *bar, const char *table, double fraction)
{
    const bool redraws = is_terminal(stderr);
    const int step = redraws ? 1 : 25;
    const int percent = fraction < 1 ? (int)(100 * fraction) / step * step : 100;
    if (percent < bar->shown)
        return;
    bar->shown = percent < 100 ? percent + 1 : 0;
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < percent * BAR_WIDTH / 100 ? '#' : '.';
    fprintf(stderr, "%sBuilding table %-12s [%s] %3d%%%s", redraws ? "\r" : "", table, cells,
            percent, redraws && percent < 100 ? "" : "\n");
}

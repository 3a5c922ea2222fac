// Lays out the help texts.
#include "app/cli/print/help.h"

#include <string.h>

#include "app/cli/commands.h"

enum { HELP_COLUMN = 31, LINE_WIDTH = 80 };

static void print_lines(FILE *stream, const char *first, const char *second, const char *lines)
{
    while (*lines) {
        const int length = (int)strcspn(lines, "\n");
        fprintf(stream, "  %s%s%s%.*s\n", first, second, *second ? " " : "", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void print_option(FILE *stream, const char *prefix, const char *name, const char *value,
                         const char *help)
{
    int column = fprintf(stream, "  %s%s%s%s", prefix, name, *name && *value ? " " : "", value);
    while (*help) {
        const int length = (int)strcspn(help, " ");
        if (column >= HELP_COLUMN && column + 1 + length > LINE_WIDTH)
            column = fprintf(stream, "\n") - 1;
        column += fprintf(stream, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "",
                          length, help);
        help += length + (help[length] == ' ');
    }
    fputc('\n', stream);
}

void help_print_overview(FILE *stream)
{
    fputs("fourfold: the software of a cube-solving robot\n\nUsage:\n  fourfold COMMAND "
          "[OPTIONS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; cli_command_at(i); i++)
        fprintf(stream, "  %-15s%s\n", cli_command_at(i)->name, cli_command_at(i)->summary);
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; cli_command_at(i); i++)
        fprintf(stream, "  %.*s\n", (int)strcspn(cli_command_at(i)->examples, "\n"),
                cli_command_at(i)->examples);
    fputs("\nfourfold COMMAND --help describes a command, and --version gives the version.\n"
          "The exit status is 0 on success, 2 for bad input and 1 for any other failure.\n",
          stream);
}

void help_print_command(FILE *stream, const Command *command)
{
    fprintf(stream, "%s.\n\nUsage:\n", command->summary);
    print_lines(stream, "fourfold ", command->name, command->usage);
    fputs("\nOptions:\n", stream);
    for (const Parameter *const *each = command->parameters; *each; each++) {
        const Parameter *parameter = *each;
        if (parameter->type == PARAMETER_JSON)
            continue;
        print_option(stream, parameter->is_operand ? "" : "--",
                     parameter->is_operand ? "" : parameter->name,
                     parameter->value ? parameter->value : "", parameter->help);
    }
    print_option(stream, "--", "json", "", "print each result as one line of JSON");
    fputs("\nExamples:\n", stream);
    print_lines(stream, "", "", command->examples);
}

// Reads a list of numbers as people type it.
#include "app/commands/number_list.h"

#include "common/base/io/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char SEPARATORS[] = ",;% \t\n";

static bool add_number(const NumberList *list, const char *word, int64_t *numbers, int *count,
                       Error *error)
{
    char *end = NULL;
    errno = 0;
    const long long number = strtoll(word, &end, 10);
    if (*end || errno || number < list->least || number > list->most)
        return FAIL(error, ERROR_INPUT,
                    "the %s must be whole numbers from %lld to %lld, not \"%s\"", list->what,
                    (long long)list->least, (long long)list->most, text_quote(word).text);
    for (int i = 0; i < *count; i++)
        if (numbers[i] == number)
            return FAIL(error, ERROR_INPUT, "the %s have %lld twice", list->what, number);
    if (*count == list->longest)
        return FAIL(error, ERROR_INPUT, "give at most %d %s", list->longest, list->what);
    numbers[(*count)++] = number;
    return true;
}

bool number_list_read(const NumberList *list, const char *text, int64_t *numbers, int *count,
                      Error *error)
{
    char *plain = text_normalise(text, error);
    char *rest = plain;
    bool ok = plain != NULL;
    *count = 0;
    for (const char *word = NULL; ok && (word = strsep(&rest, SEPARATORS));)
        ok = !*word || add_number(list, word, numbers, count, error);
    free(plain);
    return ok && (*count || FAIL(error, ERROR_INPUT, "the list of %s is empty", list->what));
}

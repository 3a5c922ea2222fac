// Compares names by their edit distance: the Damerau-Levenshtein distance in its restricted form.
// cost[i][j] is the distance between the first i letters of one name and the first j of the other.
#include "common/base/io/spelling.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LETTERS_MAX = 64 }; // more than any known name has

typedef struct {
    int count;
    char text[LETTERS_MAX + 1];
} Letters;

static Letters letters_of(const char *name)
{
    Letters letters = {0};
    for (; *name && letters.count < LETTERS_MAX; name++)
        if (!strchr(" \t-_", *name))
            letters.text[letters.count++] = (char)tolower((unsigned char)*name);
    return letters;
}

static int least(int one, int other)
{
    return one < other ? one : other;
}

bool spelling_is_same(const char *one, const char *other)
{
    return strcmp(letters_of(one).text, letters_of(other).text) == 0;
}

bool spelling_is_one_of(const char *name, const char *words)
{
    while (*words) {
        char word[64];
        const int length = (int)strcspn(words, "|");
        snprintf(word, sizeof word, "%.*s", length, words);
        if (spelling_is_same(name, word))
            return true;
        words += length + (words[length] == '|');
    }
    return false;
}

int spelling_distance(const char *one, const char *other)
{
    const Letters a = letters_of(one);
    const Letters b = letters_of(other);
    int cost[LETTERS_MAX + 1][LETTERS_MAX + 1] = {0};
    for (int i = 0; i <= a.count; i++)
        for (int j = 0; j <= b.count; j++) {
            cost[i][j] = i + j;
            if (i && j)
                cost[i][j] = least(cost[i - 1][j - 1] + (a.text[i - 1] != b.text[j - 1]),
                                   1 + least(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a.text[i - 1] == b.text[j - 2] && a.text[i - 2] == b.text[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a.count][b.count];
}

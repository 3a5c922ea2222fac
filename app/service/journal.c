// Writes the service's log: to the journal if that is where standard error goes.
#include "app/service/journal.h"

#include "common/base/io/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-journal.h>
#include <unistd.h>

enum { FIELDS_MAX = 32, FIELD_BYTES = 1200 };

typedef struct {
    int count;
    char texts[FIELDS_MAX][FIELD_BYTES];
    struct iovec parts[FIELDS_MAX];
} JournalEntry;

static bool has_journal(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    char own[48] = "";
    if (fstat(STDERR_FILENO, &status) == 0)
        text_append(own, sizeof own, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return stream && strcmp(stream, own) == 0;
}

static void add_field(JournalEntry *entry, const char *prefix, const char *name, const char *value)
{
    if (entry->count == FIELDS_MAX)
        return;
    char *text = entry->texts[entry->count];
    text_append(text, FIELD_BYTES, "%s%s", prefix, name);
    for (char *at = text; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? toupper((unsigned char)*at) : '_');
    text_append(text, FIELD_BYTES, "=%s", value);
    entry->parts[entry->count++] = (struct iovec){text, strlen(text)};
}

void journal_write(int priority, const char *event, const json_t *fields, const char *format, ...)
{
    char message[FIELD_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (!has_journal()) {
        fprintf(stderr, "fourfold: %s\n", message);
        return;
    }
    JournalEntry entry = {0};
    add_field(&entry, "", "message", message);
    add_field(&entry, "", "priority", (char[]){(char)('0' + priority), 0});
    add_field(&entry, "FOURFOLD_", "event", event);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)fields, name, value) {
        char plain[32] = "";
        if (json_is_number(value) || json_is_boolean(value))
            json_dumpb(value, plain, sizeof plain - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        if (strcmp(name, "event") != 0 && (*plain || json_is_string(value)))
            add_field(&entry, "FOURFOLD_", name, *plain ? plain : json_string_value(value));
    }
    sd_journal_sendv(entry.parts, entry.count);
}

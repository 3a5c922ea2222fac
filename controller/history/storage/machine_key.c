// Adds up a hash of each setting, so that their order does not matter.
#include "controller/history/storage/machine_key.h"

#include "common/base/io/ini_file.h"
#include "common/base/io/spelling.h"
#include "common/base/io/text.h"

#include <string.h>
#include <xxhash.h>

static uint64_t hash_setting(const char *section, const char *key, const char *value)
{
    uint64_t hash = 0;
    for (const char *const *text = (const char *const[]){section, key, value, NULL}; *text; text++)
        hash = XXH3_64bits_withSeed(*text, strlen(*text), hash);
    return hash;
}

static bool add_entry(void *sum, const IniEntry *entry, Error *error)
{
    (void)error;
    if (entry->key && !spelling_is_one_of(entry->section, "console|display|history") &&
        strcmp(entry->key, "countdown_s") != 0)
        *(uint64_t *)sum += hash_setting(entry->section, entry->key, entry->value);
    return true;
}

static uint64_t hash_calibrated(json_t *sections)
{
    uint64_t sum = 0;
    const char *section = NULL;
    json_t *changes = NULL;
    json_object_foreach (sections, section, changes) {
        const char *key = NULL;
        json_t *change = NULL;
        json_object_foreach (changes, key, change) {
            char value[32] = "";
            text_append(value, sizeof value, "calibrated %lld",
                        json_integer_value(json_object_get(change, "value")));
            sum += hash_setting(section, key, value);
        }
    }
    return sum;
}

int64_t machine_key(const char *rig_text, const json_t *calibration)
{
    uint64_t sum = hash_calibrated(json_object_get(calibration, "motors")) +
                   hash_calibrated(json_object_get(calibration, "tolerances"));
    if (!ini_file_parse(rig_text, add_entry, &sum, &(Error){0}))
        sum += XXH3_64bits(rig_text, strlen(rig_text));
    return (int64_t)(sum >> 1);
}

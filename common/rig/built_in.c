// The built-in rigs, which are the files of rigs/ compiled in, and the loading of a rig by its name
// or its path.
#include "common/base/embed.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/rig.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

EMBED(rig_quad, "rigs/quad.ini");
EMBED(rig_sprint, "rigs/sprint.ini");
EMBED(rig_solvour, "rigs/solvour.ini");
EMBED(rig_revenger, "rigs/revenger.ini");
EMBED(rig_hex, "rigs/hex.ini");
EMBED(rig_duo, "rigs/duo.ini");
EMBED(rig_turntable, "rigs/turntable.ini");
EMBED(rig_quad_servo, "rigs/quad-servo.ini");
EMBED(rig_direct, "rigs/direct.ini");
EMBED(rig_revenger_sketch, "rigs/revenger-sketch.ini");

const char *const RIG_NAMES[] = {"quad", "sprint",    "solvour",    "revenger", "hex",
                                 "duo",  "turntable", "quad-servo", "direct",   "revenger-sketch",
                                 NULL};
static const char *const TEXTS[] = {
    rig_quad, rig_sprint,    rig_solvour,    rig_revenger, rig_hex,
    rig_duo,  rig_turntable, rig_quad_servo, rig_direct,   rig_revenger_sketch};

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (RIG_NAMES[index] && strcasecmp(RIG_NAMES[index], name) != 0)
        index++;
    return index;
}

bool rig_is_built_in(const char *name)
{
    return index_of(name) < COUNT_OF(TEXTS);
}

char *rig_read_text(const char *name_or_path, const char **name, Error *error)
{
    const size_t index = index_of(name_or_path);
    if (index < COUNT_OF(TEXTS)) {
        *name = RIG_NAMES[index];
        return text_decode(TEXTS[index], strlen(TEXTS[index]), error);
    }
    const char *slash = strrchr(name_or_path, '/');
    *name = slash ? slash + 1 : name_or_path;
    const bool exists = access(name_or_path, F_OK) == 0;
    if (exists || strpbrk(name_or_path, "/.-")) {
        char *text = file_read_text(name_or_path, RIG_BYTES_MAX, error);
        if (!text && !exists)
            error_suggest(error, "check the path. To write a rig file,", "init");
        return text;
    }
    error_record(error, ERROR_INPUT, "no rig \"%.80s\": give", name_or_path);
    for (const char *const *each = RIG_NAMES; *each; each++)
        error_append(error, " %s,", *each);
    error_append(error, " or the path of a rig file");
    return NULL;
}

bool rig_load(const char *name_or_path, int size, Rig *rig, Error *error)
{
    const char *name = NULL;
    char *text = rig_read_text(name_or_path, &name, error);
    const bool ok =
        text && (rig_parse(text, name, size, rig, error) || FAIL_IN(error, "%s", name_or_path));
    free(text);
    return ok;
}

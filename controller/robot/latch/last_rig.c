// Keeps the last rig's copy beside the latch, and switches that rig's motors off.
#include "controller/robot/latch/last_rig.h"

#include "common/base/io/file.h"
#include "controller/robot/latch/latch.h"
#include "motion/drivers/hardware/hardware.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char NAME[] = "active.ini";

bool last_rig_save(const char *folder, const char *text, Error *error)
{
    char path[PATH_MAX];
    if (!file_join_path(path, folder, NAME, error))
        return false;
    char *saved = last_rig_read(folder, &(int64_t){0});
    const bool same = saved && strcmp(saved, text) == 0;
    free(saved);
    return same || file_replace(path, &(FilePart){text, strlen(text)}, 1, error);
}

char *last_rig_read(const char *folder, int64_t *since_ns)
{
    char path[PATH_MAX];
    struct stat status;
    if (!file_join_path(path, folder, NAME, &(Error){0}) || stat(path, &status) != 0)
        return NULL;
    *since_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
    return file_read_text(path, 4 * (size_t)RIG_BYTES_MAX, &(Error){0});
}

static bool disable_rig(const char *text, bool *has_sketch, unsigned *still_on, Error *error)
{
    Rig rig;
    Latch latch;
    if (!rig_parse_unfinished(text, NAME, 0, &rig, &(Error){0}, error))
        return false;
    *has_sketch = kinematics_has_sketch(&rig.kinematics);
    EACH_JOINT (joint, &rig.kinematics) {
        const RigMotor *motor = &rig.wiring.motors[joint];
        if (motor->pins[PIN_STEP].line && !motor->pins[PIN_ENABLE].line)
            *still_on |= 1U << joint;
    }
    if (!latch_take(&latch, &rig, error))
        return false;
    const bool ok = hardware_disable(&rig.wiring, error);
    latch_release(&latch);
    return ok;
}

bool last_rig_disable(bool *found, bool *has_sketch, unsigned *still_on, Error *error)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    *still_on = 0;
    if (!latch_folder(folder, error))
        return false;
    if (!file_join_path(path, folder, NAME, error))
        return false;
    *found = access(path, F_OK) == 0;
    if (!*found)
        return true;
    // As UTF-8 it may be longer than the file was.
    char *text = file_read_text(path, 4 * (size_t)RIG_BYTES_MAX, error);
    if (!text)
        return false;
    const bool ok = disable_rig(text, has_sketch, still_on, error);
    free(text);
    return ok;
}

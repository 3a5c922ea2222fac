// Finds an image, and the place in it that holds the board's id.
#include "motion/drivers/board/flash/image.h"

#include "common/base/io/file.h"
#include "motion/firmware/protocol.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool image_set_id(uint8_t *image, size_t size, int id, Error *error)
{
    enum { ID_AT = sizeof IMAGE_MARK - 1, VERSION_AT };
    uint8_t *mark = memmem(image, size, IMAGE_MARK, ID_AT);
    if (!mark || mark + VERSION_AT >= image + size)
        return FAIL(error, ERROR_FAILED, "it is not fourfold's firmware");
    if (mark[VERSION_AT] != PROTOCOL_VERSION)
        return FAIL(error, ERROR_FAILED, "it has firmware version %d, and this program needs %d",
                    mark[VERSION_AT], PROTOCOL_VERSION);
    mark[ID_AT] = (uint8_t)id;
    return true;
}

// A build tree has build/firmware beside the program. An installed program is in bin, beside share.
static bool find_folder(char path[PATH_MAX], Error *error)
{
    const char *chosen = getenv("FOURFOLD_FIRMWARE");
    if (chosen && *chosen) {
        snprintf(path, PATH_MAX, "%s", chosen);
        return true;
    }
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return FAIL(error, ERROR_FAILED, "cannot find this program's folder: %s", strerror(errno));
    *strrchr(folder, '/') = '\0';
    char *last = strrchr(folder, '/');
    if (!last || strcmp(last, "/bin") != 0)
        return file_join_path(path, folder, "firmware", error);
    *last = '\0';
    return file_join_path(path, folder, "share/fourfold/firmware", error);
}

uint8_t *image_load(const BoardModel *model, int id, size_t *size, Error *error)
{
    char folder[PATH_MAX];
    char name[32];
    char path[PATH_MAX];
    snprintf(name, sizeof name, "%s.bin", model->chip);
    if (!find_folder(folder, error) || !file_join_path(path, folder, name, error))
        return NULL;
    uint8_t *image = (uint8_t *)file_read(path, (size_t)model->flash_bytes, size, error);
    if (image && (image_set_id(image, *size, id, error) || FAIL_IN(error, "%s", path)))
        return image;
    free(image);
    error->kind = ERROR_FAILED;
    error_append(error, ". In fourfold's source folder, run make firmware, and then sudo make "
                        "install if you installed it that way. Or install the package again");
    return NULL;
}

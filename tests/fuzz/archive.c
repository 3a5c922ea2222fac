// Fuzzer of ZIP files of evidence: each gives files with plain names, or is refused with a reason.
#include "controller/history/evidence/archive.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_wanted(const char *name)
{
    return strchr(name, '.') != NULL;
}

static bool take_file(void *context, const char *name, const void *bytes, size_t size, Error *error)
{
    (void)context;
    (void)error;
    require(is_wanted(name) && !strchr(name, '/'));
    require(!size || bytes);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int file = memfd_create("evidence.zip", MFD_CLOEXEC);
    require(write(file, bytes, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    Error error = {0};
    if (!evidence_unpack(path, is_wanted, take_file, NULL, &error))
        require_clear(&error);
    close(file);
    return 0;
}

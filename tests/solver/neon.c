// A program that runs the check of the SIMD kernels on arm64, where it is cross-built.
// usage: neon TABLES
#include "tests/support/kernel_check.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **words)
{
    Error error = {.message = "usage: neon TABLES"};
    Tables *tables = count == 2 ? tables_open(&(TableStore){.folder = words[1]}, &error) : NULL;
    const Kernels *kernels = kernels_fastest();
    const char *fault = error.message;
    if (tables && strcmp(kernels->name, "neon") != 0)
        fault = "these kernels are not NEON";
    else if (tables)
        fault = kernel_check(tables, kernels);
    printf("%s kernels: %s\n", kernels->name, fault ? fault : "equal to the portable ones");
    tables_free(tables);
    return fault != NULL;
}

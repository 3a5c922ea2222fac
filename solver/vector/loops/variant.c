// The table of kernels for the instruction set that is being compiled.
#include "solver/vector/loops/loops.h"

#if defined(SIMDE_X86_AVX2_NATIVE)
#define INSTRUCTIONS "avx2"
#elif defined(SIMDE_ARM_NEON_A64V8_NATIVE)
#define INSTRUCTIONS "neon"
#elif defined(SIMDE_X86_SSE2_NATIVE)
#define INSTRUCTIONS "sse2"
#else
#define INSTRUCTIONS "portable"
#endif

const Kernels LOOP(kernels) = {
    .name = INSTRUCTIONS,
    .centres = {LOOP(expand_centres), LOOP(complete_centres)},
    .pairing = {LOOP(expand_pairing), LOOP(complete_pairing)},
    .orientation = {LOOP(expand_orientation), LOOP(complete_orientation)},
    .read_phase5 = LOOP(read_phase5),
    .expand_by_cost = LOOP(expand_by_cost),
    .price_phase5 = LOOP(price_phase5),
    .map_pairings = LOOP(map_pairings),
};

// Tests of the SIMD kernels, on every instruction set that this processor has.
#include "tests/support/kernel_check.h"
#include "tests/support/support.h"

TEST(every_instruction_set_agrees_with_the_portable_one_and_the_stickers)
{
    const Kernels *kernels[KERNELS_MAX];
    const int count = kernels_available(kernels);
    assert_string_equal(kernels[0]->name, "portable");
    for (int i = 0; i < count; i++) {
        const char *fault = kernel_check(test_tables(), kernels[i]);
        if (fault)
            fail_msg("%s: %s", kernels[i]->name, fault);
    }
}

TEST(the_fastest_kernels_are_vector_ones)
{
#ifdef __x86_64__
    assert_string_equal(kernels_fastest()->name, __builtin_cpu_supports("avx2") ? "avx2" : "sse2");
#elif defined(__aarch64__)
    assert_string_equal(kernels_fastest()->name, "neon");
#else // Debian and Raspberry Pi OS compile 32-bit programs for processors without NEON
    assert_string_equal(kernels_fastest()->name, "portable");
#endif
}

RUN_TESTS(CASE(every_instruction_set_agrees_with_the_portable_one_and_the_stickers),
          CASE(the_fastest_kernels_are_vector_ones))

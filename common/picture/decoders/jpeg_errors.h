// libjpeg's errors as a longjmp, in place of its own way, which is to end the process.
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} JpegErrors;

// Jumps to the `escape` of the JpegErrors whose manager the decoder or encoder has.
static inline void jpeg_errors_escape(j_common_ptr coder)
{
    longjmp(((JpegErrors *)coder->err)->escape, 1);
}

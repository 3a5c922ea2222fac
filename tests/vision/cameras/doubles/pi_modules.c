// The Raspberry Pi cameras' modes, as `rpicam-hello --list-cameras` gives them.
#include "tests/vision/cameras/doubles/doubles.h"

const PiModule MODULE_1 = {.width = 2592,
                           .height = 1944,
                           .most_gain = 63.9,
                           .has_lens_motor = false,
                           .usual_mode = 0,
                           .modes = {{"SGBRG10_CSI2P", 640, 480, 58.92, {16, 0, 2560, 1920}},
                                     {"SGBRG10_CSI2P", 1296, 972, 43.25, {0, 0, 2592, 1944}},
                                     {"SGBRG10_CSI2P", 1920, 1080, 30.62, {348, 434, 1928, 1080}},
                                     {"SGBRG10_CSI2P", 2592, 1944, 15.63, {0, 0, 2592, 1944}}}};

const PiModule MODULE_2 = {.width = 3280,
                           .height = 2464,
                           .most_gain = 10.67,
                           .has_lens_motor = false,
                           .usual_mode = 0,
                           .modes = {{"SRGGB10_CSI2P", 640, 480, 103.33, {1000, 752, 1280, 960}},
                                     {"SRGGB10_CSI2P", 1640, 1232, 41.85, {0, 0, 3280, 2464}},
                                     {"SRGGB10_CSI2P", 1920, 1080, 47.57, {680, 692, 1920, 1080}},
                                     {"SRGGB10_CSI2P", 3280, 2464, 21.19, {0, 0, 3280, 2464}},
                                     {"SRGGB8", 640, 480, 103.33, {1000, 752, 1280, 960}},
                                     {"SRGGB8", 1640, 1232, 41.85, {0, 0, 3280, 2464}},
                                     {"SRGGB8", 1920, 1080, 47.57, {680, 692, 1920, 1080}},
                                     {"SRGGB8", 3280, 2464, 21.19, {0, 0, 3280, 2464}}}};

// Some kernels read it out faster with 8 bits.
const PiModule MODULE_2_WITH_8_BITS = {
    .width = 3280,
    .height = 2464,
    .most_gain = 10.67,
    .has_lens_motor = false,
    .usual_mode = 0,
    .modes = {{"SRGGB10_CSI2P", 640, 480, 206.65, {1000, 752, 1280, 960}},
              {"SRGGB10_CSI2P", 1640, 1232, 41.85, {0, 0, 3280, 2464}},
              {"SRGGB10_CSI2P", 1920, 1080, 47.57, {680, 692, 1920, 1080}},
              {"SRGGB10_CSI2P", 3280, 2464, 21.19, {0, 0, 3280, 2464}},
              {"SRGGB8", 640, 480, 206.65, {1000, 752, 1280, 960}},
              {"SRGGB8", 1640, 1232, 83.70, {0, 0, 3280, 2464}},
              {"SRGGB8", 1920, 1080, 47.57, {680, 692, 1920, 1080}},
              {"SRGGB8", 3280, 2464, 21.19, {0, 0, 3280, 2464}}}};

const PiModule MODULE_3 = {.width = 4608,
                           .height = 2592,
                           .most_gain = 16,
                           .has_lens_motor = true,
                           .usual_mode = 0,
                           .modes = {{"SRGGB10_CSI2P", 1536, 864, 120.13, {768, 432, 3072, 1728}},
                                     {"SRGGB10_CSI2P", 2304, 1296, 56.03, {0, 0, 4608, 2592}},
                                     {"SRGGB10_CSI2P", 4608, 2592, 14.35, {0, 0, 4608, 2592}}}};

const PiModule MODULE_HQ = {.width = 4056,
                            .height = 3040,
                            .most_gain = 22.26,
                            .has_lens_motor = false,
                            .usual_mode = 2,
                            .modes = {{"SRGGB10_CSI2P", 1332, 990, 120.05, {696, 528, 2664, 1980}},
                                      {"SRGGB12_CSI2P", 2028, 1080, 50.03, {0, 440, 4056, 2160}},
                                      {"SRGGB12_CSI2P", 2028, 1520, 40.01, {0, 0, 4056, 3040}},
                                      {"SRGGB12_CSI2P", 4056, 3040, 10.00, {0, 0, 4056, 3040}}}};

const PiModule MODULE_GLOBAL_SHUTTER = {
    .width = 1456,
    .height = 1088,
    .most_gain = 15.7,
    .has_lens_motor = false,
    .usual_mode = 0,
    .modes = {{"SRGGB10_CSI2P", 1456, 1088, 60.38, {0, 0, 1456, 1088}}}};

// The program's version. debian/changelog has it too.
#pragma once

#define FOURFOLD_VERSION "0.2.0"

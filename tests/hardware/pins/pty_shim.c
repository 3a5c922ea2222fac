// A library to preload into the program, so that libserialport takes a pseudo-terminal for a UART.
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp):
// these replace libc's
static const char *as_any_terminal(const char *path)
{
    return strstr(path, "/sys/class/tty/pts/") == path ? "/sys/class/tty/tty" : path;
}

int lstat(const char *path, struct stat *status)
{
    return REAL(lstat)(as_any_terminal(path), status);
}

int lstat64(const char *path, struct stat64 *status)
{
    return REAL(lstat64)(as_any_terminal(path), status);
}

// What Debian 12's build of the library calls.
int __lxstat(int version, const char *path, struct stat *status);
int __lxstat(int version, const char *path, struct stat *status)
{
    (void)version;
    return lstat(path, status);
}

ssize_t readlink(const char *path, char *target, size_t room)
{
    return REAL(readlink)(as_any_terminal(path), target, room);
}

// A pseudo-terminal has no modem lines.
int ioctl(int file, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    int *argument = va_arg(arguments, int *);
    va_end(arguments);
    const int result = REAL(ioctl)(file, request, argument);
    if (result == 0 || errno != ENOTTY ||
        (request != TIOCMGET && request != TIOCMBIS && request != TIOCMBIC))
        return result;
    if (request == TIOCMGET)
        *argument = 0;
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

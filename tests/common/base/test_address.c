// Tests of reading the address that a server listens on.
#include "common/base/io/address.h"
#include "tests/support/support.h"

TEST(addresses_are_read_as_people_write_them)
{
    static const struct {
        const char *text, *host;
        int port;
        bool is_loopback;
    } cases[] = {{"", "127.0.0.1", 4444, true},
                 {"80", "127.0.0.1", 80, true},
                 {"LocalHost:81", "127.0.0.1", 81, true},
                 {"127.1.2.3", "127.1.2.3", 4444, true},
                 {"0.0.0.0:0", "0.0.0.0", 0, false},
                 {"10.0.0.127", "10.0.0.127", 4444, false},
                 {"::1", "[::1]", 4444, true},
                 {"[::]:82", "[::]", 82, false},
                 {"[::ffff:127.0.0.1]", "127.0.0.1", 4444, true}};
    Address address;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(address_parse(cases[i].text, &address, &error));
        assert_string_equal(address_host(&address).text, cases[i].host);
        assert_int_equal(address_port(&address), cases[i].port);
        assert_int_equal(address_is_loopback(&address), cases[i].is_loopback);
    }
    assert_ok(address_parse("OFF", &address, &error) && address.any.sa_family == AF_UNSPEC);
    for (const char *const *text =
             (const char *const[]){"robot", "65536", "1.2.3.4:", "[::1", "1.2.3:4", "[", NULL};
         *text; text++)
        assert_refused(address_parse(*text, &address, &error), "no address to listen on");
}

RUN_TESTS(CASE(addresses_are_read_as_people_write_them))

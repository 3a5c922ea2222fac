// Tests the reading of HEIC files: tiles, crops, turns, colours and damage.
#include "common/base/io/file.h"
#include "common/picture/picture_file.h"
#include "tests/support/support.h"

// The image in the sample files is black, but for an orange top left quarter.
enum { WIDTH = 128, HEIGHT = 64 };
static const uint8_t ORANGE[3] = {250, 120, 20};

typedef struct {
    uint8_t bytes[2048];
    size_t size;
} HeicFile;

// A property of the primary image.
typedef struct {
    const char *type;
    const void *contents;
    size_t size;
} HeicProperty;

static void put_bytes(HeicFile *file, const void *bytes, size_t size)
{
    assert_true(file->size + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void put(HeicFile *file, uint64_t value, int count)
{
    while (count--)
        put_bytes(file, &(uint8_t){(uint8_t)(value >> 8 * count)}, 1);
}

// Returns the box's start, for end_box. `zeros` bytes follow its type.
static size_t begin_box(HeicFile *file, const char *type, int zeros)
{
    put(file, 0, 4);
    put_bytes(file, type, 4);
    put(file, 0, zeros);
    return file->size - 8 - (size_t)zeros;
}

static void end_box(HeicFile *file, size_t start)
{
    file->bytes[start + 2] = (uint8_t)((file->size - start) >> 8);
    file->bytes[start + 3] = (uint8_t)(file->size - start);
}

static void put_box(HeicFile *file, const char *type, const void *contents, size_t size)
{
    const size_t start = begin_box(file, type, 0);
    put_bytes(file, contents, size);
    end_box(file, start);
}

static HeicFile read_sample(const char *name)
{
    char path[PATH_MAX];
    HeicFile file = {0};
    size_t size = 0;
    assert_ok(file_join_path(path, "tests/common/picture", name, &error));
    char *bytes = file_read(path, sizeof file.bytes, &size, &error);
    assert_ok(bytes);
    put_bytes(&file, bytes, size);
    free(bytes);
    return file;
}

// Returns the size of the box.
static size_t copy_box(HeicFile *file, const HeicFile *from, const char *type)
{
    const uint8_t *head = (const uint8_t *)memmem(from->bytes, from->size, type, 4) - 4;
    const size_t size = (size_t)(head[2] << 8 | head[3]);
    put_bytes(file, head, size);
    return size;
}

static void put_properties(HeicFile *file, const HeicFile *sample, const HeicProperty *properties,
                           size_t count)
{
    const size_t both = begin_box(file, "iprp", 0);
    size_t box = begin_box(file, "ipco", 0);
    copy_box(file, sample, "hvcC");
    put_box(file, "ispe", "\0\0\0\0\0\0\0\xf0\0\0\0\x78", 12);
    for (size_t i = 0; i < count; i++)
        put_box(file, properties[i].type, properties[i].contents, properties[i].size);
    end_box(file, box);
    box = begin_box(file, "ipma", 4);
    put(file, 2, 4);
    put(file, 0x00020181, 4); // item 2 has one property, which is essential
    put(file, 1, 2);
    put(file, 1 + count, 1);
    for (size_t i = 0; i <= count; i++)
        put(file, 2 + i, 1);
    end_box(file, box);
    end_box(file, both);
}

// Returns a file whose item 1 is a grid of 240 by 120 pixels. Each of its tiles is item 2, the
// sample's image, whose data is in two extents.
static HeicFile make_grid(int tiles, const HeicProperty *properties, size_t count)
{
    const HeicFile sample = read_sample("deep.heic");
    HeicFile file = {0};
    put_box(&file, "ftyp", "heic\0\0\0\0", 8);
    const size_t data = file.size + 8;
    const size_t data_size = copy_box(&file, &sample, "mdat") - 8;
    const size_t meta = begin_box(&file, "meta", 4);
    put_box(&file, "pitm", "\0\0\0\0\0\1", 6);
    size_t box = begin_box(&file, "iinf", 4);
    put(&file, 2, 2);
    put_box(&file, "infe", "\2\0\0\1\0\2\0\0hvc1", 13);
    put_box(&file, "infe", "\2\0\0\0\0\1\0\0grid", 13);
    end_box(&file, box);
    box = begin_box(&file, "iloc", 4);
    put(&file, 0x44000001, 4); // offsets and lengths have 4 bytes, and there is one item
    put(&file, 0x000200000002, 6);
    put(&file, (uint64_t)data << 32 | 10, 8);
    put(&file, (uint64_t)(data + 10) << 32 | (data_size - 10), 8);
    end_box(&file, box);
    box = begin_box(&file, "iref", 4);
    const size_t sources = begin_box(&file, "dimg", 0);
    put(&file, 1 << 16 | (unsigned)tiles, 4);
    for (int i = 0; i < tiles; i++)
        put(&file, 2, 2);
    end_box(&file, sources);
    end_box(&file, box);
    put_properties(&file, &sample, properties, count);
    end_box(&file, meta);
    return file;
}

static Picture decode(const HeicFile *file, int width, int height)
{
    Picture picture;
    assert_ok(picture_decode(file->bytes, file->size, 0, &picture, &error));
    assert_int_equal(picture.width, width);
    assert_int_equal(picture.height, height);
    return picture;
}

static void assert_pixel(const Picture *picture, int x, int y, bool is_orange)
{
    for (int channel = 0; channel < 3; channel++)
        assert_true(abs(picture_at(picture, x, y)[channel] - is_orange * ORANGE[channel]) < 8);
}

// As a camera does, turned.heic gives its turn both in a box and in EXIF data.
TEST(a_heic_is_turned_once_and_by_its_exif_only_if_it_has_no_box_for_that)
{
    HeicFile file = read_sample("turned.heic");
    uint8_t *box = memmem(file.bytes, file.size, "irot", 4);
    for (int has_box = 0; has_box < 2; has_box++) {
        box[0] = has_box ? 'i' : '?';
        Picture picture = decode(&file, HEIGHT, WIDTH);
        for (int i = 0; i < 4; i++)
            assert_pixel(&picture, i % 2 ? 48 : 16, i / 2 ? 96 : 32, i == 1);
        picture_release(&picture);
    }
    box[4] = 0;
    Picture picture = decode(&file, WIDTH, HEIGHT);
    picture_release(&picture);
}

// The coded orange has a Y of 147, a Cb of 56 and a Cr of 201.
TEST(a_property_may_name_another_matrix_and_range)
{
    const char *const properties[] = {"nclx\0\1\0\15\0\1\0", "nclx\0\1\0\15\0\0\x80"};
    const uint8_t expected[][3] = {{255, 129, 1}, {201, 147, 56}};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        const HeicFile file = make_grid(4, &(HeicProperty){"colr", properties[i], 11}, 1);
        Picture picture = decode(&file, 240, 120);
        for (int channel = 0; channel < 3; channel++)
            assert_true(abs(picture.pixels[channel] - expected[i][channel]) < 3);
        picture_release(&picture);
    }
}

// The file has 10 bits, and as many samples of chroma as of luma.
TEST(a_deep_heic_has_the_same_colours)
{
    const HeicFile file = read_sample("deep.heic");
    Picture picture = decode(&file, WIDTH, HEIGHT);
    assert_pixel(&picture, 32, 16, true);
    assert_pixel(&picture, 96, 48, false);
    picture_release(&picture);
}

TEST(a_grid_is_cut_from_its_tiles_and_cropped)
{
    // 100 by 50 pixels, whose middle is 10 right of the grid's middle and 5 above it.
    static const uint8_t crop[] = {0, 0, 0, 100, 0, 0, 0, 1, 0,   0,   0,   50,  0, 0, 0, 1,
                                   0, 0, 0, 20,  0, 0, 0, 2, 255, 255, 255, 251, 0, 0, 0, 1};
    for (size_t is_cropped = 0; is_cropped < 2; is_cropped++) {
        const HeicFile file = make_grid(4, &(HeicProperty){"clap", crop, sizeof crop}, is_cropped);
        Picture picture = is_cropped ? decode(&file, 100, 50) : decode(&file, 240, 120);
        for (int y = 0; y < picture.height; y++)
            for (int x = 0; x < picture.width; x++) {
                const int across = (x + (is_cropped ? 80 : 0)) % WIDTH;
                const int down = (y + (is_cropped ? 30 : 0)) % HEIGHT;
                if (abs(across - WIDTH / 2) > 4 && abs(down - HEIGHT / 2) > 4)
                    assert_pixel(&picture, x, y, across < WIDTH / 2 && down < HEIGHT / 2);
            }
        picture_release(&picture);
    }
}

// Of the grid's corners, only the top left one is orange. Corners are counted clockwise from there.
TEST(a_grid_is_turned_and_mirrored_in_the_order_of_its_properties)
{
    for (int i = 0; i < 16; i++) {
        const uint8_t angle = (uint8_t)(i % 4);
        const uint8_t axis = (uint8_t)(i / 4 % 2);
        const int mirror_at = i / 8;
        HeicProperty properties[2];
        properties[mirror_at] = (HeicProperty){"imir", &axis, 1};
        properties[!mirror_at] = (HeicProperty){"irot", &angle, 1};
        int orange = 0;
        for (int step = 0; step < 2; step++)
            orange = step == mirror_at ? orange ^ (axis ? 1 : 3) : (orange + 4 - angle) % 4;
        const HeicFile file = make_grid(4, properties, 2);
        Picture picture = angle % 2 ? decode(&file, 120, 240) : decode(&file, 240, 120);
        for (int corner = 0; corner < 4; corner++)
            assert_pixel(&picture, corner == 1 || corner == 2 ? picture.width - 1 : 0,
                         corner >= 2 ? picture.height - 1 : 0, corner == orange);
        picture_release(&picture);
    }
}

TEST(a_heic_that_lacks_a_tile_or_its_end_is_refused)
{
    const char *words = "cannot read this HEIC: it is damaged or cut short; copy the file again";
    HeicFile file = make_grid(3, NULL, 0);
    assert_refused(picture_decode(file.bytes, file.size, 0, &(Picture){0}, &error), words);
    file = read_sample("deep.heic");
    for (size_t size = 12; size < file.size; size += 29)
        assert_refused(picture_decode(file.bytes, size, 0, &(Picture){0}, &error), words);
}

RUN_TESTS(CASE(a_heic_is_turned_once_and_by_its_exif_only_if_it_has_no_box_for_that),
          CASE(a_property_may_name_another_matrix_and_range),
          CASE(a_deep_heic_has_the_same_colours), CASE(a_grid_is_cut_from_its_tiles_and_cropped),
          CASE(a_grid_is_turned_and_mirrored_in_the_order_of_its_properties),
          CASE(a_heic_that_lacks_a_tile_or_its_end_is_refused))

// The implementation of sensor.h, and the only file that calls libcamera.
#include "vision/cameras/live/sensor.h"

#include <libcamera/libcamera.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

namespace lc = libcamera;

namespace
{

// The number of buffers. One is lent, one is the newest, and the rest keep the camera from dropping
// frames.
constexpr unsigned SLOTS_WANTED = 6;
constexpr size_t SLOTS_LEAST = 3;

template <typename Work> bool guarded(Error *error, Work work)
{
    try {
        work();
        return true;
    } catch (const std::exception &exception) {
        return FAIL(error, ERROR_FAILED, "%s", exception.what());
    }
}

void check(int result, const std::string &action)
{
    if (result < 0)
        throw std::runtime_error("cannot " + action + ": " + std::strerror(-result));
}

// libcamera aborts if a process has two managers, so all users share one.
class Session
{
  public:
    Session()
    {
        const std::lock_guard guard(mutex);
        if (users == 0) {
            if (!getenv("LIBCAMERA_LOG_LEVELS") && !getenv("LIBCAMERA_LOG_FILE"))
                lc::logSetTarget(lc::LoggingTargetNone);
            auto started = std::make_unique<lc::CameraManager>();
            check(started->start(), "start libcamera");
            manager = started.release();
        }
        users++;
        known = manager->cameras();
    }
    Session(const Session &) = delete;
    Session &operator=(const Session &) = delete;
    ~Session()
    {
        const std::lock_guard guard(mutex);
        known.clear();
        if (--users == 0)
            delete manager;
    }
    [[nodiscard]] const auto &cameras() const
    {
        return known;
    }

  private:
    std::vector<std::shared_ptr<lc::Camera>> known;
    static inline std::mutex mutex;
    static inline lc::CameraManager *manager;
    static inline int users;
};

std::string model_of(const lc::Camera &camera)
{
    const auto model = camera.properties().get(lc::properties::Model);
    return model ? std::string(*model) : "";
}

std::shared_ptr<lc::Camera> acquire(const Session &session, const std::string &device)
{
    std::string known;
    for (const bool exactly : {true, false}) {
        const auto fits = [&](const std::string &text) {
            return exactly ? !text.empty() && text == device
                           : text.find(device) != std::string::npos;
        };
        bool busy = false;
        for (const auto &camera : session.cameras()) {
            if (exactly)
                known += (known.empty() ? "" : ", ") + camera->id();
            if (!fits(camera->id()) && !fits(model_of(*camera)))
                continue;
            if (camera->acquire() == 0)
                return camera;
            busy = true;
        }
        if (busy)
            throw std::runtime_error(
                "every camera that fits is in use, or may not be opened; end the other program, "
                "and check that this user is in the group video");
    }
    if (known.empty())
        throw std::runtime_error("libcamera finds no camera; check the cable, and that this user "
                                 "is in the group video");
    throw std::runtime_error("no camera has \"" + device + "\" in its id or model; found " + known +
                             ". Copy its device line from the list of devices");
}

// libcamera names RGB as a little-endian word, which is the reverse of the bytes' order.
lc::PixelFormat pixel_format(FrameFormat format)
{
    switch (format) {
    case FRAME_RGB24:
        return lc::formats::BGR888;
    case FRAME_BGR24:
        return lc::formats::RGB888;
    case FRAME_RGBX32:
        return lc::formats::XBGR8888;
    case FRAME_BGRX32:
        return lc::formats::XRGB8888;
    case FRAME_NV12:
        return lc::formats::NV12;
    case FRAME_YUYV:
        return lc::formats::YUYV;
    default:
        return lc::formats::MJPEG;
    }
}

// libcamera before 0.2 has no sensorConfig. There the mode follows from a raw stream, which needs
// no buffers of ours. A template, since only then may one branch name what is not there.
template <typename Camera> auto generate(Camera &camera, const SensorMode &mode)
{
    if (!mode.width)
        return camera.generateConfiguration({lc::StreamRole::Viewfinder});
    const lc::Size size(static_cast<unsigned>(mode.width), static_cast<unsigned>(mode.height));
    if constexpr (requires { camera.generateConfiguration()->sensorConfig; }) {
        auto configuration = camera.generateConfiguration({lc::StreamRole::Viewfinder});
        if (configuration) {
            using Optional = decltype(configuration->sensorConfig);
            configuration->sensorConfig = typename Optional::value_type();
            configuration->sensorConfig->outputSize = size;
            configuration->sensorConfig->bitDepth = static_cast<unsigned>(mode.bits);
        }
        return configuration;
    } else {
        auto configuration =
            camera.generateConfiguration({lc::StreamRole::Viewfinder, lc::StreamRole::Raw});
        if (configuration && configuration->size() == 2) {
            configuration->at(1).size = size;
            configuration->at(1).pixelFormat = lc::PixelFormat::fromString(mode.format);
            configuration->at(1).bufferCount = 0;
        }
        return configuration;
    }
}

// Null if the camera would use another format.
auto configuration_of(lc::Camera &camera, const SensorSetup &setup)
{
    auto configuration = generate(camera, setup.mode);
    if (!configuration || configuration->empty())
        return decltype(configuration){};
    auto &stream = configuration->at(0);
    stream.pixelFormat = pixel_format(setup.format);
    stream.size = {static_cast<unsigned>(setup.width), static_cast<unsigned>(setup.height)};
    stream.stride = 0;
    stream.bufferCount = SLOTS_WANTED;
    if (configuration->validate() == lc::CameraConfiguration::Invalid ||
        stream.pixelFormat != pixel_format(setup.format))
        configuration.reset();
    return configuration;
}

template <typename T> double element_of(const lc::ControlValue &value, size_t index)
{
    T element;
    std::memcpy(&element, value.data().data() + index * sizeof element, sizeof element);
    return static_cast<double>(element);
}

double number_of(const lc::ControlValue &value, size_t index = 0)
{
    if (index >= value.numElements())
        return NAN;
    if (value.type() == lc::ControlTypeInteger32)
        return element_of<int32_t>(value, index);
    if (value.type() == lc::ControlTypeInteger64)
        return element_of<int64_t>(value, index);
    return value.type() == lc::ControlTypeFloat ? element_of<float>(value, index) : NAN;
}

template <typename T> lc::ControlValue value_of(const Control &control, const lc::ControlInfo &info)
{
    const double least = number_of(info.min());
    const double most = number_of(info.max());
    std::array<T, 2> values{};
    for (size_t i = 0; i < values.size(); i++)
        values[i] = static_cast<T>(least < most ? std::clamp(control.values[i], least, most)
                                                : control.values[i]);
    // Built in place, since the type of span that the constructor takes depends on the version.
    lc::ControlValue value(T{});
    value.reserve(value.type(), control.count > 1, static_cast<size_t>(control.count));
    std::memcpy(value.data().data(), values.data(), value.data().size());
    return value;
}

void fill(lc::ControlList &list, const lc::Camera &camera, const Controls *controls)
{
    for (int i = 0; i < controls->count; i++)
        for (const auto &[id, info] : camera.controls()) {
            const Control &control = controls->items[i];
            if (id->name() != control.name)
                continue;
            if (id->type() == lc::ControlTypeBool)
                list.set(id->id(), lc::ControlValue(control.values[0] != 0));
            else if (id->type() == lc::ControlTypeInteger32)
                list.set(id->id(), value_of<int32_t>(control, info));
            else if (id->type() == lc::ControlTypeInteger64)
                list.set(id->id(), value_of<int64_t>(control, info));
            else if (id->type() == lc::ControlTypeFloat)
                list.set(id->id(), value_of<float>(control, info));
        }
}

FrameMetadata metadata_of(const lc::ControlList &metadata)
{
    const auto fact = [&](const lc::ControlId &id, size_t index = 0) {
        return metadata.contains(id.id()) ? number_of(metadata.get(id.id()), index) : NAN;
    };
    return {fact(lc::controls::SensorTimestamp), fact(lc::controls::ExposureTime),
            fact(lc::controls::FrameDuration),   fact(lc::controls::AnalogueGain),
            fact(lc::controls::ColourGains),     fact(lc::controls::ColourGains, 1),
            fact(lc::controls::LensPosition),    fact(lc::controls::AfState)};
}

Frame layout_of(const lc::StreamConfiguration &stream, FrameFormat format)
{
    Frame frame{};
    frame.format = format;
    frame.width = static_cast<int>(stream.size.width);
    frame.height = static_cast<int>(stream.size.height);
    frame.stride = std::max<size_t>(stream.stride, frame_row_bytes(&frame));
    if (const auto &space = stream.colorSpace) {
        frame.full_range = space->range == lc::ColorSpace::Range::Full;
        frame.rec709 = space->ycbcrEncoding == lc::ColorSpace::YcbcrEncoding::Rec709;
    }
    return frame;
}

struct Slot {
    std::unique_ptr<lc::Request> request;
    lc::FrameBuffer *buffer = nullptr;
    std::vector<std::shared_ptr<void>> mappings;
    Frame frame{};
    bool reading = false;
};

uint8_t *map_plane(Slot &slot, size_t index, size_t needed)
{
    const auto &plane = slot.buffer->planes()[index];
    if (plane.length < needed)
        throw std::runtime_error("the camera's buffers are too small for its frames");
    const size_t size = size_t{plane.offset} + plane.length;
    void *start = mmap(nullptr, size, PROT_READ, MAP_SHARED, plane.fd.get(), 0);
    check(start == MAP_FAILED ? -errno : 0, "map the camera's buffers");
    slot.mappings.emplace_back(start, [size](void *mapped) { munmap(mapped, size); });
    return static_cast<uint8_t *>(start) + plane.offset;
}

void map_frame(Slot &slot)
{
    Frame &frame = slot.frame;
    const auto rows = static_cast<size_t>(frame.height);
    const size_t first = frame.format == FRAME_MJPEG ? 0 : frame.stride * rows;
    const size_t second = frame.format == FRAME_NV12 ? frame.stride * ((rows + 1) / 2) : 0;
    const bool apart = second > 0 && slot.buffer->planes().size() > 1;
    frame.bytes = map_plane(slot, 0, apart ? first : first + second);
    if (second > 0)
        frame.chroma = apart ? map_plane(slot, 1, second) : frame.bytes + first;
}

// Keeps the processor's cache in step with the device. Buffers that need no such thing refuse.
void set_reading(Slot &slot, bool reading)
{
    dma_buf_sync sync{DMA_BUF_SYNC_READ};
    sync.flags |= reading ? DMA_BUF_SYNC_START : DMA_BUF_SYNC_END;
    if (std::exchange(slot.reading, reading) != reading)
        for (const auto &plane : slot.buffer->planes())
            ioctl(plane.fd.get(), DMA_BUF_IOCTL_SYNC, &sync);
}

} // namespace

// The order matters: each member needs those above it.
struct Sensor {
    Session session;
    std::shared_ptr<lc::Camera> camera;
    std::unique_ptr<lc::CameraConfiguration> configuration;
    FrameFormat format{};
    std::unique_ptr<lc::FrameBufferAllocator> allocator;
    std::vector<Slot> slots;
    SensorListener listener{};
    bool started = false;
};

namespace
{

void complete(Sensor *sensor, lc::Request *request)
{
    Slot &slot = sensor->slots[static_cast<size_t>(request->cookie())];
    CompletedRequest completed = {static_cast<int>(request->cookie()), COMPLETED_CANCELLED,
                                  slot.frame, metadata_of(request->metadata())};
    const auto &metadata = slot.buffer->metadata();
    if (request->status() == lc::Request::RequestComplete) {
        completed.status =
            metadata.status == lc::FrameMetadata::FrameSuccess ? COMPLETED_GOOD : COMPLETED_DAMAGED;
        completed.frame.size =
            std::min(metadata.planes()[0].bytesused, slot.buffer->planes()[0].length);
        set_reading(slot, true);
    }
    sensor->listener.completed(sensor->listener.context, &completed);
}

void make_slots(Sensor *sensor, const lc::StreamConfiguration &stream, FrameFormat format)
{
    sensor->allocator = std::make_unique<lc::FrameBufferAllocator>(sensor->camera);
    check(sensor->allocator->allocate(stream.stream()), "get buffers for the camera");
    for (const auto &buffer : sensor->allocator->buffers(stream.stream())) {
        Slot &slot = sensor->slots.emplace_back();
        slot.request = sensor->camera->createRequest(sensor->slots.size() - 1);
        slot.buffer = buffer.get();
        slot.frame = layout_of(stream, format);
        check(slot.request ? slot.request->addBuffer(stream.stream(), slot.buffer) : -ENOMEM,
              "make a request for the camera");
        map_frame(slot);
    }
    check(sensor->slots.size() < SLOTS_LEAST ? -ENOBUFS : 0, "get buffers for the camera");
}

} // namespace

bool sensor_list(void (*found)(void *context, const char *id, const char *model), void *context,
                 Error *error)
{
    return guarded(error, [&] {
        const Session session;
        for (const auto &camera : session.cameras())
            found(context, camera->id().c_str(), model_of(*camera).c_str());
    });
}

Sensor *sensor_open(const char *device, Error *error)
{
    std::unique_ptr<Sensor> sensor;
    const bool ok = guarded(error, [&] {
        sensor = std::make_unique<Sensor>();
        sensor->camera = acquire(sensor->session, device);
    });
    return ok ? sensor.release() : nullptr;
}

void sensor_free(Sensor *sensor)
{
    if (!sensor)
        return;
    if (sensor->started)
        sensor->camera->stop();
    sensor->camera->requestCompleted.disconnect(sensor);
    sensor->camera->disconnected.disconnect(sensor);
    sensor->slots.clear();
    sensor->allocator.reset();
    sensor->configuration.reset();
    sensor->camera->release();
    delete sensor;
}

bool sensor_offers_format(Sensor *sensor, FrameFormat format, int *width, int *height)
{
    Error ignored;
    std::unique_ptr<lc::CameraConfiguration> configuration;
    guarded(&ignored, [&] {
        configuration = configuration_of(*sensor->camera, {format, *width, *height, {}});
    });
    if (!configuration)
        return false;
    *width = static_cast<int>(configuration->at(0).size.width);
    *height = static_cast<int>(configuration->at(0).size.height);
    return true;
}

bool sensor_offers_control(const Sensor *sensor, const char *name, double *least, double *most)
{
    const auto &controls = sensor->camera->controls();
    const auto found = std::find_if(controls.begin(), controls.end(),
                                    [&](const auto &entry) { return entry.first->name() == name; });
    *least = found == controls.end() ? NAN : number_of(found->second.min());
    *most = found == controls.end() ? NAN : number_of(found->second.max());
    return found != controls.end();
}

void sensor_identify(const Sensor *sensor, SensorIdentity *identity)
{
    *identity = {};
    std::snprintf(identity->id, sizeof identity->id, "%s", sensor->camera->id().c_str());
    const auto &properties = sensor->camera->properties();
    const auto areas = properties.get(lc::properties::PixelArrayActiveAreas);
    if (areas && !areas->empty()) {
        identity->width = static_cast<int>((*areas)[0].width);
        identity->height = static_cast<int>((*areas)[0].height);
    }
    for (const auto &[number, id] : lc::properties::properties)
        if (id->name() == "SystemDevices" && properties.contains(number) &&
            properties.get(number).numElements() > 0)
            identity->device = static_cast<uint64_t>(number_of(properties.get(number)));
}

int sensor_list_modes(Sensor *sensor, SensorMode modes[SENSOR_MODES_MAX])
{
    Error ignored;
    int count = 0;
    guarded(&ignored, [&] {
        const auto configuration = sensor->camera->generateConfiguration({lc::StreamRole::Raw});
        if (!configuration || configuration->empty())
            return;
        const auto &formats = configuration->at(0).formats();
        for (const auto &format : formats.pixelformats())
            for (const auto &size : formats.sizes(format)) {
                if (count == SENSOR_MODES_MAX)
                    return;
                SensorMode &mode = modes[count++];
                mode = {{}, static_cast<int>(size.width), static_cast<int>(size.height), 0};
                std::snprintf(mode.format, sizeof mode.format, "%s", format.toString().c_str());
            }
    });
    return count;
}

bool sensor_configure(Sensor *sensor, const SensorSetup *setup, Region *crop, Error *error)
{
    return guarded(error, [&] {
        lc::Camera &camera = *sensor->camera;
        sensor->configuration = configuration_of(camera, *setup);
        sensor->format = setup->format;
        check(sensor->configuration ? camera.configure(sensor->configuration.get()) : -EINVAL,
              "set the camera up");
        const auto read =
            camera.properties().get(lc::properties::ScalerCropMaximum).value_or(lc::Rectangle{});
        *crop = {read.x, read.y, static_cast<int>(read.width), static_cast<int>(read.height)};
    });
}

int sensor_allocate(Sensor *sensor, Error *error)
{
    const bool ok =
        guarded(error, [&] { make_slots(sensor, sensor->configuration->at(0), sensor->format); });
    return ok ? static_cast<int>(sensor->slots.size()) : 0;
}

bool sensor_start(Sensor *sensor, const Controls *controls, SensorListener listener, Error *error)
{
    sensor->started = guarded(error, [&] {
        lc::Camera &camera = *sensor->camera;
        sensor->listener = listener;
        camera.requestCompleted.connect(sensor, [sensor](auto *done) { complete(sensor, done); });
        camera.disconnected.connect(sensor, [listener] { listener.unplugged(listener.context); });
        lc::ControlList list(camera.controls());
        fill(list, camera, controls);
        check(camera.start(&list), "start the camera");
    });
    return sensor->started;
}

bool sensor_queue(Sensor *sensor, int slot, const Controls *controls)
{
    Error ignored;
    return guarded(&ignored, [&] {
        Slot &queued = sensor->slots.at(static_cast<size_t>(slot));
        set_reading(queued, false);
        queued.request->reuse(lc::Request::ReuseBuffers);
        fill(queued.request->controls(), *sensor->camera, controls);
        check(sensor->camera->queueRequest(queued.request.get()), "queue a request");
    });
}

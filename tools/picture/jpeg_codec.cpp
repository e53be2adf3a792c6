#include <cmath>
#include <cstdlib>
#include <fstream>

#include "picture/codecs.hpp"
// These need <cstdio> first, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace vernier::tools {
namespace {

constexpr int kQuality = 95;
constexpr int kMostScans = 500;   // each scan of a progressive file costs a pass over the picture; encoders write ten
constexpr int kMostPadding = 32;  // bytes after a scan; some encoders leave a few, but more mean lost pixels
constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;
constexpr std::string_view kExifPrefix("Exif\0\0", 6);
constexpr uint8_t kPerInch = 1;
constexpr uint8_t kPerCentimetre = 2;
constexpr double kCentimetresPerInch = 2.54;

// For memory that libjpeg hands over.
using Allocated = std::unique_ptr<uint8_t, decltype([](uint8_t* memory) { std::free(memory); })>;

ErrorTrap& trap_of(j_common_ptr state) { return *static_cast<ErrorTrap*>(state->client_data); }

[[noreturn]] void on_error(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    trap_of(state).fail(state->err->msg_code == JWRN_JPEG_EOF ? kCutShort : message.data());
}

// After most warnings libjpeg would carry on with made-up pixels. Only stray bytes in or after the pixels are counted.
void on_message(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL) return;
    if (code != JWRN_EXTRANEOUS_DATA) on_error(state);
    if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number == 0) return;
    if (state->err->msg_parm.i[0] > kMostPadding) on_error(state);
    ++state->err->num_warnings;
}

void on_progress(j_common_ptr state) {
    if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number > kMostScans)
        trap_of(state).fail("too many scans");
}

template <typename State>
struct JpegCodec {
    explicit JpegCodec(const char* error_prefix) : trap(error_prefix) {
        state.err = jpeg_std_error(&errors);
        state.client_data = &trap;
        errors.error_exit = on_error;
        errors.emit_message = on_message;
    }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

    ErrorTrap trap;
    jpeg_error_mgr errors{};
    State state{};
};

Orientation read_orientation(const jpeg_decompress_struct& state) {
    for (jpeg_saved_marker_ptr marker = state.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
        if (marker->marker == kExifMarker && data.starts_with(kExifPrefix)) {
            return Orientation(std::span(marker->data, data.size()).subspan(kExifPrefix.size()));
        }
    }
    return {};
}

Density read_density(const jpeg_decompress_struct& state) {
    if (state.X_density == 0 || state.Y_density == 0) return {};
    const double scale = state.density_unit == kPerCentimetre ? kCentimetresPerInch : 1;
    return {state.X_density * scale, state.Y_density * scale, state.density_unit != 0};
}

void set_density(jpeg_compress_struct& state, const Density& density) {
    const double shrink = std::min(UINT16_MAX / std::max(density.x, density.y), 1.0);
    state.density_unit = density.per_inch && shrink == 1 ? kPerInch : 0;
    state.X_density = static_cast<uint16_t>(std::max(std::lround(density.x * shrink), 1L));
    state.Y_density = static_cast<uint16_t>(std::max(std::lround(density.y * shrink), 1L));
}

// libjpeg's way of writing to a stream.
struct Destination : jpeg_destination_mgr {
    explicit Destination(std::ofstream& output) : jpeg_destination_mgr{}, stream(output) {
        init_destination = [](j_compress_ptr state) { flush(state, 0); };
        empty_output_buffer = [](j_compress_ptr state) { return flush(state, kBufferBytes); };
        term_destination = [](j_compress_ptr state) { flush(state, kBufferBytes - state->dest->free_in_buffer); };
    }

    static boolean flush(j_compress_ptr state, size_t count) {
        auto& self = *static_cast<Destination*>(state->dest);
        self.stream.write(reinterpret_cast<const char*>(self.buffer.data()), static_cast<std::streamsize>(count));
        self.next_output_byte = self.buffer.data();
        self.free_in_buffer = kBufferBytes;
        return TRUE;
    }

    static constexpr size_t kBufferBytes = 65536;
    std::ofstream& stream;
    std::vector<uint8_t> buffer = std::vector<uint8_t>(kBufferBytes);
};

// The picture's own row, or if that has 16 bits, `narrowed` filled with it.
uint8_t* row_of_bytes(const Pixels& pixels, uint32_t y, const Pixels& narrowed) {
    if (pixels.sample() == Sample::kByte) return pixels.row(y);
    const auto* words = reinterpret_cast<const uint16_t*>(pixels.row(y));
    std::transform(words, words + narrowed.bytes().size(), narrowed.row(0), [](uint16_t word) {
        return rounded<uint8_t>(static_cast<float>(word) * (kOpaque<uint8_t> / kOpaque<uint16_t>));
    });
    return narrowed.row(0);
}

}  // namespace

Picture read_jpeg(std::FILE* file, const Admission& admit) {
    JpegCodec<jpeg_decompress_struct> codec("damaged or unsupported JPEG: ");
    jpeg_decompress_struct& state = codec.state;
    jpeg_progress_mgr progress = {.progress_monitor = on_progress};
    uint8_t* profile = nullptr;
    unsigned profile_bytes = 0;
    codec.trap.run([&] {
        jpeg_create_decompress(&state);
        state.progress = &progress;
        jpeg_stdio_src(&state, file);
        for (const int marker : {kExifMarker, kProfileMarker}) jpeg_save_markers(&state, marker, UINT16_MAX);
        jpeg_read_header(&state, TRUE);
        jpeg_read_icc_profile(&state, &profile, &profile_bytes);
    });
    const Allocated profile_owner(profile);
    const Size size = {state.image_width, state.image_height};
    const Orientation orientation = read_orientation(state);
    admit(orientation.placement(size), Sample::kByte);

    Picture picture = {.pixels = Pixels(size, Sample::kByte),
                       .grey = state.jpeg_color_space == JCS_GRAYSCALE,
                       .color = {.icc_profile = {profile, profile + profile_bytes}},
                       .density = read_density(state)};
    const bool inks = state.out_color_space == JCS_CMYK;
    if (!inks) state.out_color_space = JCS_EXT_RGBA;
    codec.trap.run([&] {
        jpeg_start_decompress(&state);
        while (state.output_scanline < size.height) {
            uint8_t* row = picture.pixels.row(state.output_scanline);
            jpeg_read_scanlines(&state, &row, 1);
        }
        jpeg_finish_decompress(&state);
    });
    if (codec.errors.num_warnings > 0) picture.notes.emplace_back("it has stray bytes, so it may be damaged");
    if (inks) convert_from_cmyk(picture);  // stored inverted, as Adobe's programs began and all others follow
    orientation.apply(picture);
    return picture;
}

void write_jpeg(std::ofstream& stream, const Picture& picture) {
    JpegCodec<jpeg_compress_struct> codec("");
    jpeg_compress_struct& state = codec.state;
    Destination destination(stream);
    const Size size = picture.pixels.size();
    const std::vector<uint8_t> profile = icc_profile_for(picture);
    const Pixels narrowed({size.width, 1}, Sample::kByte);
    codec.trap.run([&] {
        jpeg_create_compress(&state);
        state.dest = &destination;
        state.image_width = size.width;
        state.image_height = size.height;
        state.input_components = 4;
        state.in_color_space = JCS_EXT_RGBX;
        jpeg_set_defaults(&state);
        if (picture.grey) jpeg_set_colorspace(&state, JCS_GRAYSCALE);
        state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;  // chroma at full size
        jpeg_set_quality(&state, kQuality, TRUE);
        set_density(state, picture.density);
        jpeg_start_compress(&state, TRUE);
        if (!profile.empty()) jpeg_write_icc_profile(&state, profile.data(), static_cast<unsigned>(profile.size()));
        for (uint32_t y = 0; y < size.height; ++y) {
            uint8_t* row = row_of_bytes(picture.pixels, y, narrowed);
            jpeg_write_scanlines(&state, &row, 1);
        }
        jpeg_finish_compress(&state);
    });
}

}  // namespace vernier::tools

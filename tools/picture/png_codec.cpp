#include <png.h>
#include <zlib.h>

#include <bit>
#include <cmath>
#include <fstream>

#include "picture/codecs.hpp"

namespace vernier::tools {
namespace {

constexpr double kInchesPerMetre = 1 / 0.0254;
// Chunks that libpng hands over as they are.
constexpr std::array<png_byte, 5> kCodePoints = {'c', 'I', 'C', 'P'};
constexpr std::array<png_byte, 5> kAnimation = {'a', 'c', 'T', 'L'};

[[noreturn]] void on_error(png_structp png, const char* message) {
    static_cast<ErrorTrap*>(png_get_error_ptr(png))->fail(message);
}

// libpng warns of flaws that change no pixel, and that many programs leave.
void on_warning(png_structp /*png*/, const char* /*message*/) {}

// Owns libpng's state, which is for reading or for writing.
struct PngCodec {
    PngCodec(decltype(&png_create_read_struct) create, const char* error_prefix)
        : trap(error_prefix),
          reads(create == png_create_read_struct),
          png(create(PNG_LIBPNG_VER_STRING, &trap, on_error, on_warning)),
          info(png_create_info_struct(png)) {
        if (info == nullptr) throw std::bad_alloc();
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;
    ~PngCodec() { reads ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }

    // Takes colour tags as they come, so that the result has the same ones.
    void be_lenient() const {
        png_set_benign_errors(png, 1);
        png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kCodePoints.data(), 1);
    }

    void use_native_byte_order() const {
        if (std::endian::native == std::endian::little) png_set_swap(png);
    }

    ErrorTrap trap;
    bool reads;
    png_structp png;
    png_infop info;
};

void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    if (std::fread(bytes, 1, count, static_cast<std::FILE*>(png_get_io_ptr(png))) != count) png_error(png, kCutShort);
}

void write_bytes(png_structp png, png_bytep bytes, size_t count) {
    static_cast<std::ofstream*>(png_get_io_ptr(png))
        ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
}

void read_tags(png_structp png, png_infop info, Picture& picture) {
    ColorTags& tags = picture.color;
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 length = 0;
    if (int method = 0; png_get_iCCP(png, info, &name, &method, &profile, &length) != 0) {
        tags.icc_profile.assign(profile, profile + length);
    }
    if (int intent = 0; png_get_sRGB(png, info, &intent) != 0) tags.srgb_intent = intent;
    if (double gamma = 0; png_get_gAMA(png, info, &gamma) != 0) tags.gamma = gamma;
    if (std::array<double, 8> xy{};
        png_get_cHRM(png, info, &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5], &xy[6], &xy[7]) != 0) {
        tags.chromaticities = xy;
    }
    png_uint_32 across = 0;
    png_uint_32 down = 0;
    if (int unit = 0; png_get_pHYs(png, info, &across, &down, &unit) != 0 && across > 0 && down > 0) {
        const double scale = unit == PNG_RESOLUTION_METER ? kInchesPerMetre : 1;
        picture.density = {across / scale, down / scale, unit == PNG_RESOLUTION_METER};
    }
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (const png_unknown_chunk& chunk : std::span(chunks, static_cast<size_t>(count))) {
        if (std::ranges::equal(chunk.name, kCodePoints)) tags.code_points.assign(chunk.data, chunk.data + chunk.size);
        if (std::ranges::equal(chunk.name, kAnimation)) picture.notes.emplace_back("only its first frame is kept");
    }
}

Orientation read_orientation(png_structp png, png_infop info) {
    png_bytep exif = nullptr;
    png_uint_32 length = 0;
    return png_get_eXIf_1(png, info, &length, &exif) != 0 ? Orientation({exif, length}) : Orientation();
}

void write_tags(png_structp png, png_infop info, const Picture& picture) {
    const ColorTags& tags = picture.color;
    if (tags.gamma) png_set_gAMA(png, info, *tags.gamma);
    if (tags.chromaticities) {
        const std::array<double, 8>& xy = *tags.chromaticities;
        png_set_cHRM(png, info, xy[0], xy[1], xy[2], xy[3], xy[4], xy[5], xy[6], xy[7]);
    }
    if (!tags.icc_profile.empty()) {
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, tags.icc_profile.data(),
                     static_cast<png_uint_32>(tags.icc_profile.size()));
    } else if (tags.srgb_intent) {
        png_set_sRGB(png, info, *tags.srgb_intent);
    }
    if (!tags.code_points.empty()) {
        png_unknown_chunk chunk = {.data = const_cast<png_byte*>(tags.code_points.data()),
                                   .size = tags.code_points.size(),
                                   .location = PNG_HAVE_IHDR};
        std::ranges::copy(kCodePoints, chunk.name);
        png_set_unknown_chunks(png, info, &chunk, 1);
    }
    const Density& density = picture.density;
    if (density.per_inch || density.x != density.y) {
        const auto stored = [&](double value) {
            return static_cast<png_uint_32>(
                std::min<double>(std::round(value * (density.per_inch ? kInchesPerMetre : 1)), PNG_UINT_31_MAX));
        };
        png_set_pHYs(png, info, stored(density.x), stored(density.y),
                     density.per_inch ? PNG_RESOLUTION_METER : PNG_RESOLUTION_UNKNOWN);
    }
}

// Keeps green, and alpha if the picture has it.
template <typename Value>
void pack_grey_row(const Picture& picture, uint32_t y, uint8_t* packed) {
    const uint32_t width = picture.pixels.size().width;
    const unsigned levels = (1U << picture.packed_bits) - 1;
    auto* next = reinterpret_cast<Value*>(packed);
    for (const Pixel<Value>& pixel : picture.pixels.as<Value>().subspan(size_t{y} * width, width)) {
        *next++ = levels == 0 ? pixel[1] : static_cast<Value>((pixel[1] * levels + UINT8_MAX / 2) / UINT8_MAX);
        if (picture.has_alpha) *next++ = pixel[kAlpha];
    }
}

}  // namespace

Picture read_png(std::FILE* file, const Admission& admit) {
    PngCodec codec(png_create_read_struct, "damaged PNG: ");
    png_structp png = codec.png;
    png_infop info = codec.info;
    codec.trap.run([&] {
        png_set_read_fn(png, file, read_bytes);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);       // `admit` has the better message
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);  // a lost tRNS or gAMA changes the picture
        codec.be_lenient();
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kAnimation.data(), 1);
        png_read_info(png, info);
    });
    const Size size = {png_get_image_width(png, info), png_get_image_height(png, info)};
    const int bits = png_get_bit_depth(png, info);
    const Sample sample = bits == 16 ? Sample::kWord : Sample::kByte;
    const Orientation orientation = read_orientation(png, info);
    admit(orientation.placement(size), sample);

    const int type = png_get_color_type(png, info);
    Picture picture = {.pixels = Pixels(size, sample),
                       .grey = (type & PNG_COLOR_MASK_COLOR) == 0,
                       .has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0};
    if (picture.grey && !picture.has_alpha && bits < 8) picture.packed_bits = bits;
    read_tags(png, info, picture);
    codec.trap.run([&] {
        png_set_benign_errors(png, 0);  // such as a wrong checksum of the pixels
        png_set_expand(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
        codec.use_native_byte_order();
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        for (int pass = 0; pass < passes; ++pass) {
            for (uint32_t y = 0; y < size.height; ++y) png_read_row(png, picture.pixels.row(y), nullptr);
        }
        png_set_benign_errors(png, 1);
        png_read_end(png, nullptr);
    });
    orientation.apply(picture);
    return picture;
}

void write_png(std::ofstream& stream, const Picture& picture) {
    PngCodec codec(png_create_write_struct, "");
    png_structp png = codec.png;
    const Size size = picture.pixels.size();
    const bool wide = picture.pixels.sample() == Sample::kWord;
    const int bits = picture.packed_bits != 0 ? picture.packed_bits : (wide ? 16 : 8);
    const int type = (picture.grey ? 0 : PNG_COLOR_MASK_COLOR) | (picture.has_alpha ? PNG_COLOR_MASK_ALPHA : 0);
    const Pixels grey_row({size.width, 1}, picture.pixels.sample());
    codec.trap.run([&] {
        png_set_write_fn(png, &stream, write_bytes, [](png_structp) {});
        codec.be_lenient();
        png_set_IHDR(png, codec.info, size.width, size.height, bits, type, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
        write_tags(png, codec.info, picture);
        // libpng's defaults triple the whole run's time on a photograph, for a file 4% smaller.
        png_set_filter(png, PNG_FILTER_TYPE_BASE, bits < 8 ? PNG_FILTER_NONE : PNG_FILTER_PAETH);
        png_set_compression_level(png, Z_BEST_SPEED);
        png_set_compression_strategy(png, Z_DEFAULT_STRATEGY);
        png_write_info(png, codec.info);
        png_set_packing(png);
        codec.use_native_byte_order();
        if (type == PNG_COLOR_TYPE_RGB) png_set_filler(png, 0, PNG_FILLER_AFTER);
        for (uint32_t y = 0; y < size.height; ++y) {
            if (picture.grey) (wide ? pack_grey_row<uint16_t> : pack_grey_row<uint8_t>)(picture, y, grey_row.row(0));
            png_write_row(png, picture.grey ? grey_row.row(0) : picture.pixels.row(y));
        }
        png_write_end(png, nullptr);
    });
}

}  // namespace vernier::tools

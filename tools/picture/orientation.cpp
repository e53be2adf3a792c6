#include <libexif/exif-data.h>

#include <utility>

#include "picture/codecs.hpp"

namespace vernier::tools {
namespace {

// From 1 to 8, in a sound file.
int read_orientation_tag(std::span<const uint8_t> exif) {
    std::vector<uint8_t> marked = {'E', 'x', 'i', 'f', 0, 0};
    std::ranges::copy(exif, std::back_inserter(marked));
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(marked.data(), static_cast<unsigned>(marked.size())), exif_data_unref);
    const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

Orientation::Orientation(std::span<const uint8_t> exif) {
    const int tag = read_orientation_tag(exif);
    transposed_ = tag >= 5 && tag <= 8;
    from_right_ = tag == 2 || tag == 3 || tag == 7 || tag == 8;
    from_bottom_ = tag == 3 || tag == 4 || tag == 6 || tag == 7;
}

Placement Orientation::placement(Size stored) const {
    const Size upright = transposed_ ? Size{stored.height, stored.width} : stored;
    return {.canvas = upright, .size = upright};
}

void Orientation::apply(Picture& picture) const {
    const Size stored = picture.pixels.size();
    picture.placement = placement(stored);
    if (!transposed_ && !from_right_ && !from_bottom_) return;

    Pixels upright(picture.placement.size, picture.pixels.sample());
    with_type_of(upright.sample(), [&]<typename Value>(Value) {
        const auto from = picture.pixels.as<Value>();
        auto to = upright.as<Value>().begin();
        for (uint32_t y = 0; y < upright.size().height; ++y) {
            for (uint32_t x = 0; x < upright.size().width; ++x) {
                const auto [column, row] = transposed_ ? std::pair(y, x) : std::pair(x, y);
                *to++ = from[size_t{from_bottom_ ? stored.height - 1 - row : row} * stored.width +
                             (from_right_ ? stored.width - 1 - column : column)];
            }
        }
    });
    picture.pixels = std::move(upright);
    if (transposed_) std::swap(picture.density.x, picture.density.y);
}

}  // namespace vernier::tools

#include "core/frame.hpp"

#include <algorithm>

namespace vernier {
namespace {

vnr_size halved(vnr_size size, uint32_t halvings) { return tile_count(size, {1U << halvings, 1U << halvings}); }

vnr_size size_without_output(const Image& image, const Capacity& capacity, vnr_size render_size,
                             vnr_size display_size) {
    vnr_size inside = render_size;
    switch (image.size) {
        case SizeRule::kFixed:
            return image.fixed_size;
        case SizeRule::kReduced:
            return halved(capacity.display_size, image.halvings);
        case SizeRule::kPackedWeights:
            return {capacity.weight_bytes / image.texel_bytes, 1};
        case SizeRule::kCells: {
            const vnr_size tiles = tile_count(halved(display_size, image.halvings), image.tile);
            inside = {tiles.width * image.tile.width, tiles.height * image.tile.height};
            break;
        }
        default:
            break;
    }
    return {inside.width + 2 * image.border, inside.height + 2 * image.border};
}

Region own_region(const Frame& frame, const Image& image, const Variant& variant, vnr_size render_size) {
    const vnr_size image_size = frame.capacity.size_of(image);
    return image.follows_output(variant.single_pass)
               ? Region{frame.history_offset, frame.display_size, image_size, frame.capacity.rotation}
               : Region{{}, size_without_output(image, frame.capacity, render_size, frame.display_size), image_size};
}

}  // namespace

vnr_size Capacity::size_of(const Image& own_image) const {
    const vnr_size stored = rotation.swap(display_size);
    const vnr_size output{stored.width + history_offset.x, stored.height + history_offset.y};
    if (own_image.size == SizeRule::kOutput) {
        return output;
    }
    const vnr_size size = size_without_output(own_image, *this, render_size, display_size);
    return own_image.follows_output(single_pass)
               ? vnr_size{std::max(size.width, output.width), std::max(size.height, output.height)}
               : size;
}

uint64_t Capacity::bytes_of(const Image& buffer) const {
    const vnr_size size = size_of(buffer);
    return uint64_t{buffer.texel_bytes} * size.width * size.height;
}

Region Frame::region(const Image& image) const {
    return image.lifetime == Lifetime::kHost ? host_regions[image.host]
                                             : own_region(*this, image, variant, render_size);
}

Region Frame::previous_region(const Image& image) const {
    return own_region(*this, image, previous_variant, previous_render_size);
}

}  // namespace vernier

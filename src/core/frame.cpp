#include "core/frame.hpp"

#include <algorithm>

namespace vernier {
namespace {

vnr_size size_without_output(const Image& image, const Capacity& capacity, vnr_size render_size) {
    if (image.size == SizeRule::kReduced) {
        return tile_count(capacity.display_size, {1U << image.halvings, 1U << image.halvings});
    }
    return image.size == SizeRule::kFixed
               ? image.fixed_size
               : vnr_size{render_size.width + 2 * image.border, render_size.height + 2 * image.border};
}

Region own_region(const Frame& frame, const Image& image, const Variant& variant, vnr_size render_size) {
    const vnr_size image_size = frame.capacity.size_of(image);
    return image.follows_output(variant.single_pass)
               ? Region{frame.history_offset, frame.display_size, image_size, frame.capacity.rotation}
               : Region{{}, size_without_output(image, frame.capacity, render_size), image_size};
}

}  // namespace

vnr_size Capacity::size_of(const Image& own_image) const {
    const vnr_size stored = rotation.swap(display_size);
    const vnr_size output{stored.width + history_offset.x, stored.height + history_offset.y};
    if (own_image.size == SizeRule::kOutput) {
        return output;
    }
    const vnr_size size = size_without_output(own_image, *this, render_size);
    return own_image.follows_output(single_pass)
               ? vnr_size{std::max(size.width, output.width), std::max(size.height, output.height)}
               : size;
}

Region Frame::region(const Image& image) const {
    return image.lifetime == Lifetime::kHost ? host_regions[image.host]
                                             : own_region(*this, image, variant, render_size);
}

Region Frame::previous_region(const Image& image) const {
    return own_region(*this, image, previous_variant, previous_render_size);
}

}  // namespace vernier

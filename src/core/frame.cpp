#include "core/frame.hpp"

namespace vernier {
namespace {

vnr_size size_by_rule(const Image& image, vnr_size render_size, vnr_size display_size) {
    switch (image.size) {
        case SizeRule::kRender:
            return {render_size.width + 2 * image.border, render_size.height + 2 * image.border};
        case SizeRule::kOutput:
            return display_size;
        case SizeRule::kOneTexel:
            break;
    }
    return {1, 1};
}

}  // namespace

vnr_size Capacity::size_of(const Image& own_image) const {
    return size_by_rule(own_image, render_size,
                        {display_size.width + history_offset.x, display_size.height + history_offset.y});
}

Region Frame::region(const Image& image) const {
    if (image.lifetime == Lifetime::kHost) {
        return host_regions[image.host];
    }
    return {.offset = image.size == SizeRule::kOutput ? history_offset : vnr_offset{},
            .size = size_by_rule(image, render_size, display_size),
            .image_size = capacity.size_of(image)};
}

Region Frame::previous_region(const Image& image) const {
    Region previous = region(image);
    previous.size = size_by_rule(image, previous_render_size, display_size);
    return previous;
}

}  // namespace vernier

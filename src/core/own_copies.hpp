// A context's own images, as a backend keeps them: two Copies of a ping-pong image, and one of any other.
#pragma once

#include <array>
#include <span>

#include "core/error.hpp"
#include "core/setup.hpp"

namespace vernier {

// Copy has a member `const Image* spec`.
template <typename Copy>
class OwnCopies {
public:
    // Calls make(copy, use, size) for each copy. device.largest_image(use) bounds the sizes.
    template <typename Device, typename Make>
    vnr_result create(const Device& device, const Setup& setup, const Make& make) {
        for (const ImageUse& use : setup.own_images()) {
            const vnr_size size = setup.capacity().size_of(*use.image);
            const vnr_size limit = device.largest_image(use);
            if (!use.image->is_buffer() && !fits(size, limit)) {
                return fail(VNR_ERROR_SIZE,
                            "display_size and max_output_offset need a %ux%u image; the device allows %ux%u.",
                            size.width, size.height, limit.width, limit.height);
            }
            for (int left = use.image->lifetime == Lifetime::kPingPong ? 2 : 1; left > 0; --left) {
                Copy& copy = copies_[count_++];
                copy.spec = use.image;
                VNR_TRY(make(copy, use, size));
            }
        }
        return VNR_OK;
    }

    std::span<Copy> all() { return {copies_.data(), count_}; }

    // Null if there is no such image. `parity` alternates from frame to frame, and says which copy is the current one.
    Copy* find(const Binding& binding, uint32_t parity) {
        for (size_t index = 0; index < count_; ++index) {
            if (copies_[index].spec == binding.image) {
                const bool second = binding.image->lifetime == Lifetime::kPingPong && (parity != 0) != binding.previous;
                return &copies_[index + (second ? 1 : 0)];
            }
        }
        return nullptr;
    }

private:
    std::array<Copy, 2 * kMaxOwnImages> copies_;  // the two of a ping-pong image are neighbours
    size_t count_ = 0;
};

}  // namespace vernier

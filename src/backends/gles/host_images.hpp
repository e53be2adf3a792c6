// The textures that arrive with one frame.
#pragma once

#include <array>

#include "backends/gles/context_setup.hpp"
#include "core/timeline.hpp"

namespace vernier::gles {

class HostImages {
public:
    explicit HostImages(const vnr_gl_frame& frame);

    // Checks their descriptions, without GL. The core checks the rest.
    vnr_result check(const Device& device, const ContextSetup& setup, Placements& placements) const;
    // Asks GL whether they are as described. It changes the active unit's texture.
    vnr_result verify(const Device& device, vnr_stage stage) const;

    [[nodiscard]] const vnr_gl_image& operator[](HostImage image) const { return *images_[image]; }

private:
    vnr_result check_output(const ContextSetup& setup) const;
    vnr_result place(HostImage role, Placements& placements) const;

    const vnr_gl_frame& frame_;
    std::array<const vnr_gl_image*, kHostImageCount> images_;
};

}  // namespace vernier::gles

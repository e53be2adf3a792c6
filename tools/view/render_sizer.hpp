// Chooses each frame's render size: from a fixed ratio, or by the dynamic resolution controller.
#pragma once

#include <optional>

#include "vernier/vernier.hpp"
#include "view/content.hpp"

namespace vernier::tools::view {

class RenderSizer {
public:
    void configure(const StageSettings& settings, Size display_size);

    [[nodiscard]] SizeRange range() const;
    Size render_size(uint64_t frame_number);
    void report(uint64_t frame_number, float gpu_milliseconds, float cpu_milliseconds);

    // While the controller is on.
    [[nodiscard]] std::optional<vnr_controller_status> status() const;

private:
    Size fixed_size_;
    UniqueController controller_;
};

}  // namespace vernier::tools::view

// A controller in a noiseless game whose cost a test sets by hand.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "core/geometry.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tests {

class ControllerTest : public testing::Test {
protected:
    static constexpr uint64_t kDelay = 3;
    static constexpr float kBudget = 10;

    vnr_result create(const vnr_callbacks* callbacks = nullptr) {
        times_.clear();
        return vnr_controller_create(&desc_, callbacks, out(controller_));
    }

    [[nodiscard]] uint64_t frame() const { return times_.size(); }

    // Sizes the next frame and notes its time, but reports nothing.
    vnr_size draw() {
        vnr_size size{};
        check(vnr_controller_render_size(controller_.get(), frame() + 1, &size));
        times_.push_back(fixed_ + per_megapixel_ * static_cast<float>(size.width * size.height) / 1e6F);
        return size;
    }

    void report(uint64_t number, float gpu, float cpu = 0) {
        check(vnr_controller_report(controller_.get(), number, gpu, cpu));
    }

    // Returns the last frame's size.
    vnr_size play(int frames = 1) {
        vnr_size size{};
        for (int played = 0; played < frames; ++played) {
            if (frame() >= kDelay) report(frame() + 1 - kDelay, times_[frame() - kDelay], cpu_);
            size = draw();
        }
        return size;
    }

    vnr_size settle() { return play(600); }

    [[nodiscard]] vnr_controller_status status() const {
        vnr_controller_status status{};
        check(vnr_controller_get_status(controller_.get(), &status));
        return status;
    }

    vnr_controller_desc desc_{.display_size = {1920, 1080}, .frames_per_second = 1000 / kBudget, .max_scale = 1};
    float fixed_ = 2;
    float per_megapixel_ = 5;
    float cpu_ = 4;
    std::vector<float> times_;
    UniqueController controller_;
};

}  // namespace vernier::tests

// GPU work that does nothing but take time, as a heavier scene would.
#pragma once

#include <memory>

#include "gpu/device.hpp"

namespace vernier::tools::render {

class ArtificialLoad {
public:
    explicit ArtificialLoad(const gpu::Device& device);
    ~ArtificialLoad();

    // Records work that takes about this long. The first call with more than 0 measures the device, and waits for it.
    void spend(VkCommandBuffer commands, float milliseconds);

private:
    class Pass;
    const gpu::Device& device_;
    std::unique_ptr<Pass> pass_;
    float milliseconds_per_round_ = 0;
};

}  // namespace vernier::tools::render

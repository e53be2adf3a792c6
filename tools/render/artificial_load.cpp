#include "render/artificial_load.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/commands.hpp"
#include "render/gpu_timer.hpp"
#include "render/pipelines.hpp"
#include "shaders/filter_vert.h"
#include "shaders/load_frag.h"

namespace vernier::tools::render {
namespace {

constexpr VkFormat kLoadFormat = VK_FORMAT_R8_UNORM;
// Enough pixels to fill a large GPU.
constexpr Size kSize = {1024, 512};
// A trial must be long enough for a GPU to raise its clock, and for the draw's own cost not to count.
constexpr float kShortestTrialMilliseconds = 30;
constexpr uint32_t kFewestTrialRounds = 64;
constexpr uint32_t kMostRounds = 1U << 24U;

}  // namespace

class ArtificialLoad::Pass {
public:
    explicit Pass(const gpu::Device& device)
        : layout_(device),
          target_(make_color_target(device, kLoadFormat, kSize)),
          framebuffer_(device, {&target_}, vk::AttachmentLoadOp::eDontCare),
          pipeline_(
              layout_.make_pipeline({{kLoadFormat}, shaders::kFilterVert.module(), shaders::kLoadFrag.module()})) {}

    void record(vk::CommandBuffer commands, uint32_t rounds) const {
        framebuffer_.begin(commands);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
        layout_.push(commands, rounds);
        commands.draw(3, 1, 0, 0);
        commands.endRenderPass();
    }

    [[nodiscard]] float measure_round(const gpu::Device& device) const {
        GpuTimer timer(device);
        const auto time = [&](uint32_t rounds) {
            gpu::run_once(device, [&](VkCommandBuffer commands) {
                timer.start(commands);
                record(commands, rounds);
                timer.end_part(commands, "load");
            });
            return total_milliseconds(timer.read());
        };
        time(1);  // A driver may compile on the first draw.
        uint32_t rounds = kFewestTrialRounds;
        while (rounds < kMostRounds && time(rounds) < kShortestTrialMilliseconds) rounds *= 2;
        return std::min(time(rounds), time(rounds)) / static_cast<float>(rounds);
    }

private:
    Layout layout_;
    gpu::Image target_;
    Framebuffer framebuffer_;
    vk::UniquePipeline pipeline_;
};

ArtificialLoad::ArtificialLoad(const gpu::Device& device) : device_(device) {}
ArtificialLoad::~ArtificialLoad() = default;

void ArtificialLoad::spend(VkCommandBuffer commands, float milliseconds) {
    if (milliseconds <= 0) return;
    if (!pass_) {
        pass_ = std::make_unique<Pass>(device_);
        milliseconds_per_round_ = pass_->measure_round(device_);
    }
    const float rounds = std::min(std::ceil(milliseconds / milliseconds_per_round_), float{kMostRounds});
    pass_->record(commands, static_cast<uint32_t>(rounds));
}

}  // namespace vernier::tools::render

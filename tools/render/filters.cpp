#include "render/filters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <stdexcept>

#include "render/pipelines.hpp"
#include "shaders/filter_frag.h"
#include "shaders/filter_vert.h"

namespace vernier::tools::render {

// Full-screen draws: destination = weight * source + (1 - coverage) * destination.
class FilterSteps {
public:
    enum class Kernel { kNearest, kBilinear, kBlur };

    explicit FilterSteps(const gpu::Device& device) : device_(device), layout_(device) {}

    // Drops what the destination held.
    void replace(const gpu::Image& source, const gpu::Image& destination, Kernel kernel, float weight = 1) {
        add(source, destination, kernel, weight, 1, vk::AttachmentLoadOp::eClear);
    }

    void blend(const gpu::Image& source, const gpu::Image& destination, Kernel kernel, float weight, float coverage) {
        add(source, destination, kernel, weight, coverage, vk::AttachmentLoadOp::eLoad);
    }

    [[nodiscard]] size_t size() const { return steps_.size(); }

    void record(vk::CommandBuffer commands, size_t index) const {
        const Step& step = steps_[index];
        step.framebuffer.begin(commands);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, step.pipeline);
        layout_.bind(commands, 0, step.set);
        commands.draw(3, 1, 0, 0);
        commands.endRenderPass();
    }

private:
    struct Step {
        Framebuffer framebuffer;
        vk::Pipeline pipeline;
        vk::UniqueSampler sampler;
        gpu::Buffer constants;
        DescriptorSet set;
    };

    void add(const gpu::Image& source, const gpu::Image& destination, Kernel kernel, float weight, float coverage,
             vk::AttachmentLoadOp load) {
        const gpu::ImageDesc& desc = destination.desc();
        const bool blurs = kernel == Kernel::kBlur;
        vk::UniquePipeline& pipeline = pipelines_[{desc.format, blurs}];
        if (!pipeline) {
            pipeline = layout_.make_pipeline({.formats = {desc.format},
                                              .vertex_shader = shaders::kFilterVert.module(),
                                              .fragment_shader = shaders::kFilterFrag.module(),
                                              .switches = {blurs},
                                              .blends = true});
        }
        const auto filter = kernel == Kernel::kNearest ? vk::Filter::eNearest : vk::Filter::eLinear;
        const auto clamp = vk::SamplerAddressMode::eClampToEdge;
        auto sampler = vk::Device(device_.handle()).createSamplerUnique({{}, filter, filter, {}, clamp, clamp});
        gpu::Buffer constants =
            make_constants(device_, glsl::FilterConstants{1.0F / glm::vec2(desc.width, desc.height), weight, coverage});
        DescriptorSet set = layout_.make_set(constants, {{*sampler, &source}});
        steps_.push_back({Framebuffer(device_, {&destination}, load), *pipeline, std::move(sampler),
                          std::move(constants), std::move(set)});
    }

    const gpu::Device& device_;
    Layout layout_;
    std::map<std::pair<VkFormat, bool>, vk::UniquePipeline> pipelines_;
    std::vector<Step> steps_;
};

namespace {

using Kernel = FilterSteps::Kernel;

// The glow is the mean of copies of the picture with these many rows, and every power of two between.
constexpr uint32_t kFinestGlowRows = 64;
constexpr uint32_t kCoarsestGlowRows = 16;

enum AverageStep : size_t { kStartSum, kAddToSum, kCopyMean };

gpu::Image make_sum(const gpu::Device& device, const gpu::ImageDesc& picture) {
    // A half-float sum would round away the later samples.
    constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
    if (!device.supports(kFormat, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT)) {
        throw std::runtime_error("this device cannot blend 32-bit floats, which references need");
    }
    return make_color_target(device, kFormat, {picture.width, picture.height});
}

}  // namespace

Bloom::Bloom(const gpu::Device& device, const gpu::Image& picture, float share)
    : steps_(std::make_unique<FilterSteps>(device)) {
    const gpu::ImageDesc& desc = picture.desc();
    const gpu::Image* finer = &picture;
    // No step shrinks by more than 2, so no pixel is skipped.
    for (uint32_t rows = std::max(std::bit_floor(desc.height - 1), kFinestGlowRows); rows >= kCoarsestGlowRows;
         rows /= 2) {
        const uint32_t columns = std::clamp(rows * desc.width / desc.height, 1U, desc.width);
        const gpu::Image& level = levels_.emplace_back(make_color_target(device, desc.format, {columns, rows}));
        steps_->replace(*finer, level, Kernel::kBlur);
        finer = &level;
    }
    auto level = levels_.rbegin();
    float summed = 1;
    for (; level->desc().height < kFinestGlowRows; ++level, ++summed) {
        steps_->blend(*level, *std::next(level), Kernel::kBlur, 1, 0);
    }
    steps_->blend(*level, picture, Kernel::kBilinear, share / summed, share);
}

Bloom::~Bloom() = default;

void Bloom::apply(VkCommandBuffer commands) const {
    for (size_t step = 0; step < steps_->size(); ++step) {
        steps_->record(commands, step);
    }
}

Average::Average(const gpu::Device& device, const gpu::Image& picture, uint32_t count)
    : count_(count), sum_(make_sum(device, picture.desc())), steps_(std::make_unique<FilterSteps>(device)) {
    steps_->replace(picture, sum_, Kernel::kNearest);
    steps_->blend(picture, sum_, Kernel::kNearest, 1, 0);
    steps_->replace(sum_, picture, Kernel::kNearest, 1.0F / static_cast<float>(count));
}

Average::~Average() = default;

void Average::add(VkCommandBuffer commands, uint32_t index) const {
    steps_->record(commands, index == 0 ? kStartSum : kAddToSum);
    if (index + 1 == count_) {
        steps_->record(commands, kCopyMean);
    }
}

}  // namespace vernier::tools::render

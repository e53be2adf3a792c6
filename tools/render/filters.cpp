#include "render/filters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>

#include "render/pipelines.hpp"
#include "shaders/filter_frag.h"
#include "shaders/filter_vert.h"

namespace vernier::tools::render {

// The corners that are in use, where that is less than the whole image.
struct Corners {
    std::optional<Size> source;
    std::optional<Size> destination;
};

// Full-screen draws: destination = weight * source + (1 - coverage) * destination.
class FilterSteps {
public:
    enum class Kernel { kNearest, kBilinear, kBlur, kToneMap };

    explicit FilterSteps(const gpu::Device& device) : device_(device), layout_(device) {}

    // Drops what the destination held.
    void replace(const gpu::Image& source, const gpu::Image& destination, Kernel kernel, float weight = 1) {
        add(source, destination, kernel, weight, 1, vk::AttachmentLoadOp::eClear);
    }

    void blend(const gpu::Image& source, const gpu::Image& destination, Kernel kernel, float weight, float coverage) {
        add(source, destination, kernel, weight, coverage, vk::AttachmentLoadOp::eLoad);
    }

    [[nodiscard]] size_t size() const { return steps_.size(); }

    void record(vk::CommandBuffer commands, size_t index, const Corners& corners = {}, float exposure = 1) const {
        const Step& step = steps_[index];
        const auto as_vector = [](Size size) { return glm::vec2(size.width, size.height); };
        const Size drawn = corners.destination.value_or(step.destination_size);
        const glm::vec2 whole = as_vector(step.source_size);
        const glm::vec2 used = as_vector(corners.source.value_or(step.source_size));
        step.framebuffer.begin(commands, drawn);
        // Just short of the last centre, so that no rounding lets in the texel beyond it, which holds anything.
        const glm::vec2 last_uv = (used - (0.5F + 1.0F / 128)) / whole;
        layout_.push(commands, glsl::FilterDraw{used / whole / as_vector(drawn), last_uv, exposure});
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
        Size source_size;
        Size destination_size;
    };

    void add(const gpu::Image& source, const gpu::Image& destination, Kernel kernel, float weight, float coverage,
             vk::AttachmentLoadOp load) {
        const gpu::ImageDesc& desc = destination.desc();
        const bool blurs = kernel == Kernel::kBlur;
        const bool tone_maps = kernel == Kernel::kToneMap;
        vk::UniquePipeline& pipeline = pipelines_[{desc.format, blurs, tone_maps}];
        if (!pipeline) {
            pipeline = layout_.make_pipeline({.formats = {desc.format},
                                              .vertex_shader = shaders::kFilterVert.module(),
                                              .fragment_shader = shaders::kFilterFrag.module(),
                                              .switches = {blurs, tone_maps},
                                              .blends = true});
        }
        const auto filter = kernel == Kernel::kNearest || tone_maps ? vk::Filter::eNearest : vk::Filter::eLinear;
        const auto clamp = vk::SamplerAddressMode::eClampToEdge;
        auto sampler = vk::Device(device_.handle()).createSamplerUnique({{}, filter, filter, {}, clamp, clamp});
        gpu::Buffer constants = make_constants(device_, glsl::FilterConstants{weight, coverage});
        DescriptorSet set = layout_.make_set(constants, {{*sampler, &source}});
        steps_.push_back({Framebuffer(device_, {&destination}, load), *pipeline, std::move(sampler),
                          std::move(constants), std::move(set), size_of(source), size_of(destination)});
    }

    const gpu::Device& device_;
    Layout layout_;
    std::map<std::tuple<VkFormat, bool, bool>, vk::UniquePipeline> pipelines_;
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

void Bloom::apply(VkCommandBuffer commands, Size size) const {
    const size_t last = steps_->size() - 1;
    steps_->record(commands, 0, {.source = size});
    for (size_t step = 1; step < last; ++step) {
        steps_->record(commands, step);
    }
    steps_->record(commands, last, {.destination = size});
}

ToneMappedCopy::ToneMappedCopy(const gpu::Device& device, const gpu::Image& picture)
    : copy_(make_color_target(device, picture.desc().format, size_of(picture))),
      steps_(std::make_unique<FilterSteps>(device)) {
    steps_->replace(picture, copy_, Kernel::kToneMap);
}

ToneMappedCopy::~ToneMappedCopy() = default;

const gpu::Image& ToneMappedCopy::make(VkCommandBuffer commands, Size size, float exposure) const {
    steps_->record(commands, 0, {size, size}, exposure);
    return copy_;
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

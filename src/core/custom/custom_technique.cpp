// Turns a user's description into a Technique, which nothing else in the library can tell from one of ours.
#include <algorithm>
#include <cstdio>

#include "core/custom/checks.hpp"
#include "core/heap.hpp"
#include "core/plan.hpp"
#include "core/registry.hpp"
#include "shaders/custom_display_vertex.h"
#include "shaders/custom_uv_vertex.h"
#include "shaders/custom_vertex.h"

namespace vernier::custom {
namespace {

static_assert(VNR_MAX_CUSTOM_IMAGES <= kMaxOwnImages && VNR_MAX_CUSTOM_CONSTANT_BYTES <= kMaxConstantBytes &&
              VNR_MAX_CUSTOM_TARGETS <= kMaxTargets && VNR_MAX_PASSES <= kMaxPasses);
static_assert(VNR_ACCESS_LINEAR == static_cast<int>(Access::kLinear) &&
              VNR_ACCESS_TARGET == static_cast<int>(Access::kTarget));

constexpr vnr_callbacks kProcessHeap{};
constexpr uint32_t kMostGroups = 65535;     // that every device takes, on each axis
constexpr uint32_t kBlockGranularity = 16;  // std140 rounds a block up to this, and a backend needs one to bind

// By vnr_sizing.
constexpr std::array kSizeRules{SizeRule::kRender, SizeRule::kOutput, SizeRule::kFixed};

class Name {
public:
    const char* keep(const char* text) {
        std::snprintf(text_.data(), text_.size(), "%s", text);
        return text_.data();
    }

private:
    std::array<char, VNR_MAX_CUSTOM_NAME + 1> text_{};
};

struct KeptShader {
    HeapArray<uint32_t> words;
    Shader shader;

    vnr_result keep(const vnr_spirv& spirv, const char* name) {
        VNR_TRY(words.create(kProcessHeap, spirv.word_count));
        std::ranges::copy(words_of(spirv), &words[0]);
        shader.name = name;
        shader.bare_module = {&words[0], spirv.word_count};
        return VNR_OK;
    }
};

// What a Pass points to.
struct KeptPass {
    Name name;
    KeptShader shader;
    KeptShader vertex_shader;
    std::array<Binding, kMaxBindings> bindings;
};

vnr_vec2 to_public(vec2 value) { return {value.x, value.y}; }
vnr_region to_public(const Region& region) { return {region.offset, region.stored_size(), region.image_size}; }

vnr_custom_frame to_public(const Frame& frame, const vnr_region* regions, const vnr_region* previous_regions) {
    const auto& [x, y, w] = frame.reprojection;
    return {.stage = frame.variant.stage,
            .reset = frame.reset,
            .frames_since_reset = frame.frames_since_reset,
            .regions = regions,
            .previous_regions = previous_regions,
            .jitter = to_public(frame.jitter),
            .previous_jitter = to_public(frame.previous_jitter),
            .exposure_scale = frame.exposure_scale,
            .previous_exposure_scale = frame.previous_exposure_scale,
            .sharpness = frame.sharpness,
            .motion_scale = to_public(frame.motion_scale),
            .motion_bias = to_public(frame.motion_bias),
            .motion_sentinel = frame.motion_sentinel,
            .reprojection = {{x.x, x.y, x.z, x.w}, {y.x, y.y, y.z, y.w}, {w.x, w.y, w.z, w.w}}};
}

// A planner cannot fail, so what it asks for is brought within what is valid to record.
void set_work(Plan& plan, const Pass& pass, vnr_size wanted) {
    if (pass.stage == VNR_STAGE_FRAGMENT) {
        const Work whole = plan.work(pass);
        plan.set_viewport(
            pass, whole.offset,
            {std::clamp(wanted.width, 1U, whole.size.width), std::clamp(wanted.height, 1U, whole.size.height)});
    } else {
        plan.set_group_count(pass, {std::min(wanted.width, kMostGroups), std::min(wanted.height, kMostGroups)});
    }
}

class CustomTechnique : public Technique {
public:
    vnr_result init(const vnr_custom_upscaler& desc) {
        info = desc.info;
        info.id = id_.keep(desc.info.id);
        info.name = name_.keep(desc.info.name);
        passes = {passes_.data(), desc.pass_count};
        constant_bytes =
            std::max((desc.constant_bytes + kBlockGranularity - 1) / kBlockGranularity, 1U) * size_t{kBlockGranularity};
        plan = plan_frame;
        mip_bias = desc.mip_bias;
        planner_ = desc.plan;
        user_ = desc.user;
        image_count_ = desc.image_count;
        for (uint32_t index = 0; index < desc.image_count; ++index) {
            const vnr_custom_image& given = desc.images[index];
            images_[index] = {.name = image_names_[index].keep(given.name),
                              .lifetime = given.history ? Lifetime::kPingPong : Lifetime::kScratch,
                              .format = static_cast<Format>(given.format),
                              .size = kSizeRules[given.sizing],
                              .fixed_size = given.fixed_size};
        }
        for (uint32_t index = 0; index < desc.pass_count; ++index) {
            const vnr_custom_pass& given = desc.passes[index];
            ShaderFacts facts;
            VNR_TRY(in_pass(given, check_modules(desc, given, facts)));
            VNR_TRY(keep_pass(given, facts, kept_passes_[index], passes_[index]));
        }
        return VNR_OK;
    }

private:
    [[nodiscard]] const Image& image(uint32_t number) const {
        return number < VNR_IMAGE_OWN ? *kHostImages[number] : images_[number - VNR_IMAGE_OWN];
    }

    [[nodiscard]] const Shader& uv_vertex_shader(const vnr_custom_pass& given) const {
        const bool rotates = std::ranges::any_of(bindings_of(given), [this](const vnr_binding& binding) {
            const Image& bound = image(binding.image);
            return binding.access == VNR_ACCESS_TARGET && (&bound == &kHostOutput || bound.size == SizeRule::kOutput);
        });
        return rotates ? shaders::kCustomDisplayVertex : shaders::kCustomUvVertex;
    }

    vnr_result keep_pass(const vnr_custom_pass& given, const ShaderFacts& facts, KeptPass& kept, Pass& pass) const {
        pass.name = kept.name.keep(given.name);
        pass.stage = given.stage;
        pass.group_size = facts.group_size;
        pass.shader = &kept.shader.shader;
        VNR_TRY(kept.shader.keep(given.shader, pass.name));
        if (given.vertex_shader.word_count != 0) {
            pass.vertex_shader = &kept.vertex_shader.shader;
            VNR_TRY(kept.vertex_shader.keep(given.vertex_shader, pass.name));
        } else if (given.stage == VNR_STAGE_FRAGMENT) {
            pass.vertex_shader = facts.has_inputs ? &uv_vertex_shader(given) : &shaders::kCustomVertex;
        }
        std::ranges::transform(bindings_of(given), kept.bindings.begin(), [this](const vnr_binding& binding) {
            const Image& bound = image(binding.image);
            return Binding{binding.slot, &bound, static_cast<Access>(binding.access), binding.previous, bound.format};
        });
        pass.bindings = {kept.bindings.data(), given.binding_count};
        return VNR_OK;
    }

    static void plan_frame(const Frame& frame, Plan& plan) {
        const auto& self = static_cast<const CustomTechnique&>(plan.technique());
        if (self.planner_ == nullptr) {
            return;
        }
        std::array<vnr_region, VNR_IMAGE_OWN + VNR_MAX_CUSTOM_IMAGES> regions{};
        auto previous_regions = regions;
        for (uint32_t number = 0; number < VNR_IMAGE_OWN + self.image_count_; ++number) {
            const Image& image = self.image(number);
            regions[number] = to_public(frame.region(image));
            previous_regions[number] =
                image.lifetime == Lifetime::kPingPong ? to_public(frame.previous_region(image)) : regions[number];
        }
        std::array<vnr_size, VNR_MAX_PASSES> work{};
        std::ranges::transform(self.passes, work.begin(), [&](const Pass& pass) { return plan.work(pass).size; });

        const vnr_custom_frame described = to_public(frame, regions.data(), previous_regions.data());
        self.planner_(self.user_, &described, plan.constants_to_fill(), work.data());
        for (size_t index = 0; index < self.passes.size(); ++index) {
            if (self.passes[index].runs_in(frame.variant)) {
                set_work(plan, self.passes[index], work[index]);
            }
        }
    }

    Name id_;
    Name name_;
    vnr_planner planner_ = nullptr;
    void* user_ = nullptr;
    uint32_t image_count_ = 0;
    std::array<Image, VNR_MAX_CUSTOM_IMAGES> images_;
    std::array<Name, VNR_MAX_CUSTOM_IMAGES> image_names_;
    std::array<Pass, VNR_MAX_PASSES> passes_;
    std::array<KeptPass, VNR_MAX_PASSES> kept_passes_;
};

}  // namespace
}  // namespace vernier::custom

vnr_result vnr_upscaler_register(const vnr_custom_upscaler* desc, const vnr_upscaler** upscaler) {
    using namespace vernier;
    VNR_TRY(require(desc, "desc"));
    VNR_TRY(custom::check_description(*desc));
    auto* technique = create_object<custom::CustomTechnique>(custom::kProcessHeap);
    if (technique == nullptr) {
        return VNR_ERROR_OUT_OF_MEMORY;
    }
    vnr_result result = technique->init(*desc);
    if (result == VNR_OK) {
        result = add_upscaler(*technique);
    }
    if (result != VNR_OK) {
        destroy_object(custom::kProcessHeap, technique);
    } else if (upscaler != nullptr) {
        *upscaler = &technique->info;
    }
    return result;
}

#include "core/pass_list/pipelines.hpp"

#include "core/binding_numbers.hpp"
#include "core/digest.hpp"
#include "core/fitted_spirv.hpp"

namespace vernier::pass_list {
namespace {

// By Format.
constexpr std::array kSpirvFormats{spv::ImageFormatUnknown, spv::ImageFormatR8,      spv::ImageFormatRg8,
                                   spv::ImageFormatRgba8,   spv::ImageFormatRgb10A2, spv::ImageFormatR16f,
                                   spv::ImageFormatRg16f,   spv::ImageFormatRgba16f, spv::ImageFormatR32f,
                                   spv::ImageFormatRgba32f};

uint32_t switches_of(const Shader* shader) {
    if (shader == nullptr) {
        return 0;
    }
    return shader->bare_module.empty() ? shader->switches : used_switches(shader->bare_module);
}

// Calls visit(pass, variant, used_switches) with the first variant that needs each pipeline.
template <typename Visit>
vnr_result for_each_pipeline(const Setup& setup, const Visit& visit) {
    const std::span<const Variant> variants = setup.variants();
    for (const Pass& pass : setup.technique().passes) {
        const uint32_t used = switches_of(pass.shader) | switches_of(pass.vertex_shader);
        for (const Variant& variant : variants) {
            const PipelineKey key(pass, variant, used);
            const auto shares = [&](const Variant& other) {
                return pass.runs_in(other) && PipelineKey(pass, other, used) == key;
            };
            if (pass.runs_in(variant) && std::none_of(variants.data(), &variant, shares)) {
                VNR_TRY(visit(pass, variant, used));
            }
        }
    }
    return VNR_OK;
}

uint64_t key_of(const vnr_list_pipeline& pipeline) {
    Digest digest;
    digest.add(pipeline.name);
    for (const vnr_code& code : {pipeline.shader, pipeline.vertex_shader}) {
        digest.add({static_cast<const char*>(code.data), code.size});
    }
    for (const vnr_list_input& input : std::span(pipeline.inputs, pipeline.input_count)) {
        digest.add(input.slot * 2 + (input.linear ? 1 : 0));
    }
    for (const vnr_list_target& target : std::span(pipeline.targets, pipeline.target_count)) {
        digest.add(target.slot * 2 + (target.keeps_alpha ? 1 : 0));
        digest.add(static_cast<uint32_t>(target.format));
    }
    for (const vnr_list_buffer& buffer : std::span(pipeline.buffers, pipeline.buffer_count)) {
        digest.add(buffer.slot * 2 + (buffer.written ? 1 : 0));
    }
    return digest.value();
}

// One pass in one variant.
struct Writer {
    const ListSetup& setup;
    const vnr_callbacks& callbacks;
    const Pass& pass;
    const Variant& variant;

    [[nodiscard]] bool draws() const { return pass.stage == VNR_STAGE_FRAGMENT; }

    [[nodiscard]] uint32_t slot_of(const Binding& target) const {
        if (draws() || setup.language == Language::kHlsl) {
            return target.slot;
        }
        return setup.language == Language::kGlsl ? image_unit(pass, variant, target) : binding_number(target);
    }

    [[nodiscard]] vnr_list_buffer describe_buffer(const Binding& buffer) const {
        const uint32_t slot = setup.language == Language::kHlsl ? hlsl_register(pass, buffer) : binding_number(buffer);
        return {buffer.name, slot, buffer.writes()};
    }

    void describe_bindings(vnr_list_pipeline& pipeline) const {
        for (const Binding& binding : pass.bindings) {
            const char* name = binding.name == nullptr ? binding.image->name : binding.name;
            const bool is_output = binding.image == &kHostOutput;
            if (binding.image->is_buffer()) {
                pipeline.buffers[pipeline.buffer_count++] = describe_buffer(binding);
            } else if (!binding.writes()) {
                pipeline.inputs[pipeline.input_count++] = {name, binding.slot, binding.access == Access::kLinear};
            } else if (binding.applies_in(variant)) {
                const Format format = is_output ? Format::host_format : setup.format_of(*binding.image);
                pipeline.targets[pipeline.target_count++] = {name, slot_of(binding), static_cast<vnr_format>(format),
                                                             is_output && variant.keep_alpha};
            }
        }
    }

    vnr_result write_spirv(const Shader& shader, HeapArray<uint32_t>& words, vnr_code& code) const {
        const Specializations switches(variant);
        const spv::ImageFormat format = kSpirvFormats[static_cast<size_t>(setup.output_format)];
        Fitting fitting = &shader == pass.shader ? fitting_of(pass, variant, format) : Fitting{};
        fitting.switches = &switches;
        Spirv fitted;
        VNR_TRY(fit_spirv(shader.module(variant), fitting, callbacks, words, fitted));
        code = {fitted.data(), fitted.size_bytes(), "main"};
        return VNR_OK;
    }

    vnr_result write_text(const Shader& shader, HeapArray<char>& text, vnr_code& code) const {
        Dialect dialect{.language = setup.language, .version = setup.glsl_version};
        for (const Binding& binding : pass.bindings) {
            if (binding.is_target()) {
                dialect.storage_formats[binding.slot] = qualifier_of(setup.format_of(*binding.image));
            }
        }
        VNR_TRY(write_shader_text(pass, shader, variant, dialect, callbacks, text));
        code = {&text[0], std::strlen(&text[0]), setup.language == Language::kMsl ? "main0" : "main"};
        return VNR_OK;
    }

    vnr_result write(const Shader* shader, Pipelines::Code& kept, vnr_code& code) const {
        if (shader == nullptr) {
            return VNR_OK;
        }
        return setup.language == Language::kSpirv ? write_spirv(*shader, kept.words, code)
                                                  : write_text(*shader, kept.text, code);
    }
};

}  // namespace

vnr_result Pipelines::create(const ListSetup& setup, const vnr_callbacks& callbacks) {
    size_t needed = 0;
    VNR_TRY(for_each_pipeline(setup.core, [&](const Pass& /*pass*/, const Variant& /*variant*/, uint32_t /*used*/) {
        ++needed;
        return VNR_OK;
    }));
    VNR_TRY(kept_.create(callbacks, needed));
    VNR_TRY(described_.create(callbacks, needed));

    return for_each_pipeline(setup.core, [&](const Pass& pass, const Variant& variant, uint32_t used) {
        Kept& kept = kept_[count_];
        kept.pass = &pass;
        kept.used_switches = used;
        kept.key.emplace(pass, variant, used);

        const Writer writer{setup, callbacks, pass, variant};
        vnr_list_pipeline& pipeline = described_[count_++];
        pipeline = {
            .name = pass.name, .stage = pass.stage, .group_size = writer.draws() ? vnr_size{} : pass.group_size};
        writer.describe_bindings(pipeline);
        VNR_TRY(writer.write(pass.shader, kept.shader, pipeline.shader));
        VNR_TRY(writer.write(pass.vertex_shader, kept.vertex_shader, pipeline.vertex_shader));
        pipeline.key = key_of(pipeline);
        return VNR_OK;
    });
}

uint32_t Pipelines::index_of(const Pass& pass, const Variant& variant) const {
    const std::span<const Kept> kept(&kept_[0], count_);
    const auto found = std::ranges::find_if(kept, [&](const Kept& one) {
        return one.pass == &pass && one.key == PipelineKey(pass, variant, one.used_switches);
    });
    return static_cast<uint32_t>(found - kept.begin());
}

}  // namespace vernier::pass_list

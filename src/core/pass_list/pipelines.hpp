// Every pipeline that a context's frames can need, with its finished shaders.
#pragma once

#include <optional>

#include "core/pass_list/list_setup.hpp"
#include "core/pipeline_key.hpp"

namespace vernier::pass_list {

class Pipelines {
public:
    vnr_result create(const ListSetup& setup, const vnr_callbacks& callbacks);

    [[nodiscard]] std::span<const vnr_list_pipeline> all() const { return {&described_[0], count_}; }
    // For a variant of the context that runs the pass.
    [[nodiscard]] uint32_t index_of(const Pass& pass, const Variant& variant) const;

    struct Code {
        HeapArray<char> text;
        HeapArray<uint32_t> words;
    };

private:
    struct Kept {
        const Pass* pass = nullptr;
        uint32_t used_switches = 0;
        std::optional<PipelineKey> key;
        Code shader, vertex_shader;
    };

    HeapArray<Kept> kept_;
    HeapArray<vnr_list_pipeline> described_;
    uint32_t count_ = 0;
};

}  // namespace vernier::pass_list

// A context with no backend: it describes each frame's work, and the host does it.
#pragma once

#include "core/handles.hpp"
#include "core/own_copies.hpp"
#include "core/pass_list/pipelines.hpp"
#include "core/timeline.hpp"
#include "core/weights.hpp"

namespace vernier::pass_list {

class Context final : public vnr_context {
public:
    static constexpr Backend kBackend = Backend::kPassList;

    Context(const vnr_callbacks& host_callbacks, const ListSetup& setup)
        : vnr_context(kBackend, host_callbacks), setup_(setup) {}
    vnr_result init();

    [[nodiscard]] vnr_list_resources resources() const;
    vnr_result record(const vnr_frame& frame, const vnr_list_frame& list_frame, vnr_pass_list& list);
    vnr_result list_steady_frame(const vnr_steady_frame& steady, vnr_pass_list& list);

    vnr_result read_timings(uint64_t frame_number, vnr_timings& timings) const override;
    [[nodiscard]] const Variant* last_variant() const override;
    [[nodiscard]] vnr_memory memory() const override;
    [[nodiscard]] const Setup& core_setup() const override { return setup_.core; }

private:
    struct Copy {
        const Image* spec = nullptr;
        uint32_t number = 0;
    };

    [[nodiscard]] std::optional<uint32_t> number_of(const Binding& binding, const Frame& frame);
    vnr_pass describe(const Pass& pass, const Frame& frame, const Work& work);
    void describe(Frame frame, vnr_pass_list& list);

    ListSetup setup_;
    Pipelines pipelines_;
    PackedWeights weights_;
    OwnCopies<Copy> copies_;
    std::array<vnr_list_image, VNR_IMAGE_OWN + 2 * kMaxOwnImages> images_{};
    uint32_t image_count_ = 0;
    Timeline timeline_;
    std::optional<Plan> plan_;  // holds the constants of the latest list
};

}  // namespace vernier::pass_list

// The upscale itself, for one size and format of scene: contexts, images, and the commands that go into the game's.
#pragma once

#include <chrono>
#include <map>
#include <set>

#include "layer/motion/passes.hpp"
#include "layer/temporal/images.hpp"
#include "layer/temporal/own_passes.hpp"
#include "layer/tracking/spares.hpp"
#include "layer/vendors/chosen_upscaler.hpp"
#include "vernier/vernier.hpp"

namespace vernier::layer {

struct UpscaleJob {
    ImageInUse color, depth, velocity, destination;
    VkRect2D scene{}, area{};  // in the first three, and in the last
    Scale scale;               // by which the layer has shrunk `scene`
    vnr_vec2 jitter{};
    bool reset = false;
    std::shared_ptr<MotionPasses::Run> objects;  // or null
};

// An upscale's depth and motion, which frame generation reads later.
struct StageInputs {
    StageInputs(const Device& device, VkExtent2D size);

    StageImage nearness, motion;
};

// Any threads may call it. It lives until the last command buffer that uses it is reset.
class Stage : public std::enable_shared_from_this<Stage> {
public:
    struct Shape {
        explicit Shape(const UpscaleJob& job, uint32_t family);

        std::array<uint32_t, 2> color_size{}, destination_size{};
        VkFormat color_format, destination_format;
        uint32_t queue_family;

        bool operator==(const Shape&) const = default;
    };

    // One recorded upscale. The GPU must have finished with it when it ends.
    class Upscale : Pinned {
    public:
        ~Upscale();

        // Just before a submission, with no earlier one running. The stage fills in the sizes.
        void submit(PassParameters parameters);

        std::shared_ptr<Stage> stage;
        UpscaleJob job;
        const StageInputs* inputs = nullptr;
        std::string failure;  // why it leaves the game's images as they were, or empty

    private:
        friend class Stage;

        std::shared_ptr<const OwnedView> color_, depth_, velocity_;
        std::shared_ptr<OwnPasses::Bindings> bindings_;
        uint64_t number_ = 0;
        bool is_submitted_once_ = false, was_submitted_ = false;
    };

    // Throws unless the job's images can be used.
    static void check_job(const Device& device, const Profile& profile, const UpscaleJob& job);

    Stage(Device& device, const Profile& profile, const Shape& its_shape);

    const Shape shape;

    // Whether a command buffer that is never reset holds a slot that the next frame needs, or the upscaler has failed.
    [[nodiscard]] bool is_stuck();
    // If it throws, it has recorded nothing.
    std::shared_ptr<Upscale> record(const CommandBuffer& commands, const UpscaleJob& job);

    // For the reactive mask, which reads it from the first submission on.
    void keep_opaque(const CommandBuffer& commands, const ImageInUse& color, Scale scale) const;
    void note_opaque_submitted() { has_opaque_ = true; }

private:
    using ViewKey = std::array<uint32_t, 3>;  // an image's id, a level and a layer

    [[nodiscard]] uint64_t completed() const;
    std::shared_ptr<const OwnedView> sampled_view(const ImageView& view);
    [[nodiscard]] const StageImage& result() const { return result_ ? *result_ : output_; }
    void add_commands(const CommandBuffer& commands, const Upscale& upscale, const vnr_frame& frame);
    void log_times();

    Device& device_;
    const Profile profile_;
    const VkExtent2D render_size_;
    const bool keeps_alpha_;
    StageImage output_, mask_;
    std::optional<StageImage> opaque_;
    std::optional<StageImage> result_;  // with a render scale: the output and its alpha, which a frame may repeat
    std::vector<std::unique_ptr<StageInputs>> inputs_;  // taken in turn
    OwnPasses passes_;
    Spares<OwnPasses::Bindings> spare_bindings_;
    ChosenUpscaler upscaler_;
    UniqueContext masker_;
    std::atomic<bool> has_opaque_ = false, has_result_ = false;

    std::mutex mutex_;
    std::map<ViewKey, std::shared_ptr<const OwnedView>> views_;
    uint64_t recorded_ = 0;
    uint64_t finished_ = 0;          // the newest frame that the GPU is known to have finished
    std::set<uint64_t> live_;        // frames whose command buffers have not been reset
    std::set<uint64_t> replayable_;  // those of them that may be submitted again
    bool dropped_frame_ = false;
    std::chrono::steady_clock::time_point next_times_;
};

}  // namespace vernier::layer

// A picture depends on its own context's inputs, and on nothing else that is on the device.
#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

namespace gpu = tools::gpu;

constexpr int kFrames = 4;

// Device memory with every bit set, which is NaN in any float format.
class PoisonedMemory {
public:
    PoisonedMemory(const gpu::Device& device, const VkMemoryRequirements& needs) : device_(device.handle()) {
        if (needs.size == 0) {
            return;
        }
        const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                        .size = needs.size,
                                        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
        EXPECT_EQ(vkCreateBuffer(device_, &buffer, nullptr, &buffer_), VK_SUCCESS);
        VkMemoryRequirements buffer_needs;
        vkGetBufferMemoryRequirements(device_, buffer_, &buffer_needs);
        memory_ = {.size = buffer_needs.size,
                   .type_index = device.memory_type(needs.memoryTypeBits & buffer_needs.memoryTypeBits, 0)};
        const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, memory_.size,
                                              memory_.type_index};
        EXPECT_EQ(vkAllocateMemory(device_, &allocation, nullptr, &memory_.memory), VK_SUCCESS);
        EXPECT_EQ(vkBindBufferMemory(device_, buffer_, memory_.memory, 0), VK_SUCCESS);
        gpu::run_once(device, [&](VkCommandBuffer commands) {
            vkCmdFillBuffer(commands, buffer_, 0, VK_WHOLE_SIZE, UINT32_MAX);
            gpu::full_barrier(commands);
        });
    }
    PoisonedMemory(const PoisonedMemory&) = delete;
    PoisonedMemory& operator=(const PoisonedMemory&) = delete;
    ~PoisonedMemory() {
        vkDestroyBuffer(device_, buffer_, nullptr);
        vkFreeMemory(device_, memory_.memory, nullptr);
    }

    [[nodiscard]] vnr_vk_memory get() const { return memory_; }

private:
    VkDevice device_;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    vnr_vk_memory memory_{};
};

// A context that records into the test's own command buffer.
class View {
public:
    View(const gpu::Device& device, const vnr_device& vernier, const vnr_context_desc& desc,
         const vnr_vk_context_desc& vk_desc)
        : context_(vernier, desc, vk_desc),
          inputs_(device, context_.requirements),
          output_(device, VK_FORMAT_R16G16B16A16_SFLOAT, {desc.display_size.width, desc.display_size.height},
                  output_usage(desc.options.stage)) {}

    void record(VkCommandBuffer commands, const Input& input) {
        inputs_.upload(commands, input.images);
        const vnr_vk_frame frame = inputs_.frame(commands, output_.describe());
        check(vnr_vk_record(context_.handle.get(), &input.frame, &frame));
    }

    [[nodiscard]] ColorImage picture() const { return output_.picture(); }

private:
    tools::GpuContext context_;
    tools::GpuInputs inputs_;
    HostImage output_;
};

TEST_P(EveryUpscaler, StartsCleanFromPoisonedMemoryWithoutAReset) {
    const Clip expected = Player(device_, desc_).play(busy_scene(), kFrames);
    const UniqueDevice vernier = tools::create_vernier_device(device_);
    vnr_vk_context_desc vk_desc{.queue_family_index = device_.graphics_queue().family};
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(vernier.get(), &desc_, &vk_desc, &needs));
    const PoisonedMemory persistent(device_, needs.persistent_memory);
    const PoisonedMemory scratch(device_, needs.scratch_memory);
    vk_desc.persistent_memory = persistent.get();
    vk_desc.scratch_memory = scratch.get();

    View view(device_, *vernier, desc_, vk_desc);
    for (int frame = 0; frame < kFrames; ++frame) {
        Input input = busy_scene().input(frame, desc_);
        input.frame.reset = false;
        gpu::run_once(device_, [&](VkCommandBuffer commands) { view.record(commands, input); });
        EXPECT_TRUE(view.picture() == expected[frame]) << frame;
    }
}

TEST_P(EveryUpscaler, TwoContextsInOneCommandBufferEachEqualTheirSoloRun) {
    const TestScene left_scene = busy_scene();
    const TestScene right_scene{.ratio = [](int /*frame*/) { return 1.5F; }, .pan = {-1.2F, 0.3F}};
    const UniqueDevice vernier = tools::create_vernier_device(device_);
    const vnr_vk_context_desc vk_desc{.queue_family_index = device_.graphics_queue().family};
    View left(device_, *vernier, desc_, vk_desc);
    View right(device_, *vernier, desc_, vk_desc);
    for (int frame = 0; frame < kFrames; ++frame) {
        gpu::run_once(device_, [&](VkCommandBuffer commands) {
            left.record(commands, left_scene.input(frame, desc_));
            right.record(commands, right_scene.input(frame, desc_));
        });
    }
    Player solo(device_, desc_);
    EXPECT_TRUE(left.picture() == solo.play(left_scene, kFrames).back());
    EXPECT_TRUE(right.picture() == solo.play(right_scene, kFrames).back());
}

}  // namespace
}  // namespace vernier::tests

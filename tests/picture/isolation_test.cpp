// A picture depends on its own context's inputs, and on nothing else that is on the device.
#include "picture/picture_test.hpp"
#include "runner/describe.hpp"
#include "runner/vulkan_device.hpp"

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

// A context whose frames wait in the device's batch until the test asks for a picture.
class View {
public:
    View(Device& device, const vnr_context_desc& desc, std::unique_ptr<tools::Context> context)
        : desc_(desc),
          context_(std::move(context)),
          inputs_(device),
          output_(device, Format::kRgba16f, tools::from_api(desc.display_size), output_use(desc)) {}
    View(Device& device, const vnr_context_desc& desc)
        : View(device, desc, device.create_context(desc, Format::kRgba16f)) {}

    void record(const Input& input) {
        inputs_.upload(input.images, desc_, input.frame);
        FrameTextures textures = inputs_.textures();
        textures.output = output_.describe();
        context_->record(input.frame, textures);
    }

    [[nodiscard]] ColorImage picture() const { return output_.picture(); }

private:
    vnr_context_desc desc_;
    std::unique_ptr<tools::Context> context_;
    tools::InputTextures inputs_;
    HostImage output_;
};

TEST_P(EveryUpscaler, StartsCleanFromPoisonedMemoryWithoutAReset) {
    const Clip expected = Player(device_, desc_).play(busy_scene(), kFrames);
    const auto expect_clean_start = [&](View view) {
        for (int frame = 0; frame < kFrames; ++frame) {
            Input input = busy_scene().input(frame, desc_);
            input.frame.reset = false;
            view.record(input);
            EXPECT_TRUE(view.picture() == expected[frame]) << frame;
        }
    };
    auto* vulkan = dynamic_cast<tools::VulkanDevice*>(&device_);
    if (vulkan == nullptr) {
        // OpenGL takes no memory of the host's. The most that a test can do is to leave some for the driver to reuse.
        Player(device_, desc_).play({.backdrop = flat({NAN, 60000, -1})}, 2);
        expect_clean_start({device_, desc_});
        return;
    }
    vnr_vk_context_desc vk_desc{.queue_family_index = vulkan->gpu().graphics_queue().family};
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(device_.handle(), &desc_, &vk_desc, &needs));
    const PoisonedMemory persistent(vulkan->gpu(), needs.persistent_memory);
    const PoisonedMemory scratch(vulkan->gpu(), needs.scratch_memory);
    vk_desc.persistent_memory = persistent.get();
    vk_desc.scratch_memory = scratch.get();
    expect_clean_start({device_, desc_, vulkan->create_context(desc_, vk_desc)});
}

TEST_P(EveryUpscaler, TwoContextsInOneCommandBufferEachEqualTheirSoloRun) {
    const TestScene left_scene = busy_scene();
    const TestScene right_scene{.ratio = [](int /*frame*/) { return 1.5F; }, .pan = {-1.2F, 0.3F}};
    View left(device_, desc_);
    View right(device_, desc_);
    for (int frame = 0; frame < kFrames; ++frame) {
        left.record(left_scene.input(frame, desc_));
        right.record(right_scene.input(frame, desc_));
        device_.finish();
    }
    Player solo(device_, desc_);
    EXPECT_TRUE(left.picture() == solo.play(left_scene, kFrames).back());
    EXPECT_TRUE(right.picture() == solo.play(right_scene, kFrames).back());
}

}  // namespace
}  // namespace vernier::tests

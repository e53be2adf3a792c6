// On Vulkan a compute shader packs the images into mapped memory, in the host's own command buffer.
#include "backends/vulkan/context.hpp"
#include "backends/vulkan/host_images.hpp"
#include "backends/vulkan/memory.hpp"
#include "dump/failure.hpp"
#include "dump/twinned_capture.hpp"
#include "dump/vulkan_packing.hpp"

namespace vernier::dump {
namespace {

using namespace packing;
using namespace vulkan;

struct Twin {
    explicit Twin(const Context& host)
        : weights(host.weights().hosts_file()),
          packer(host.device()),
          // A hook may have mapped HDR colour to the host's format.
          format(host.setup().output.hook.module_count != 0 ? VK_FORMAT_R16G16B16A16_SFLOAT
                                                            : host.setup().output.format->format) {
        fit(host.device(), host.setup());
    }

    // Creates the context, or resizes it.
    void fit(const Device& device, const ContextSetup& host) {
        std::vector<vnr_options> options;
        vnr_context_desc desc = describe_twin(host.core, options);
        desc.weights = weights.empty() ? nullptr : weights.data();
        desc.weights_size = weights.size();
        const vnr_vk_context_desc vk_desc{.output_format = format,
                                          .queue_family_index = host.vulkan.queue_family_index};
        must(handle ? context().resize(&desc, &vk_desc) : vnr_vk_context_create(&device, &desc, &vk_desc, out(handle)));
        handle->warnings.silence();
        size = desc.display_size;
        create_output(device);
    }

    void create_output(const Device& device) {
        view = {};
        const VkImageUsageFlags usage = usage_flags(context().setup().core.host_use(kOutputImage));
        must(image.create(device,
                          VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                            .imageType = VK_IMAGE_TYPE_2D,
                                            .format = format,
                                            .extent = {size.width, size.height, 1},
                                            .mipLevels = 1,
                                            .arrayLayers = 1,
                                            .samples = VK_SAMPLE_COUNT_1_BIT,
                                            .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT},
                          "create a dump's image"));
        VkMemoryRequirements needs{};
        device.vk().vkGetImageMemoryRequirements(device.handle(), image.get(), &needs);
        must(allocate_memory(device, needs, 0, memory));
        must(check_call(device.vk().vkBindImageMemory(device.handle(), image.get(), memory.get(), 0), "bind memory"));
        must(view.create(device,
                         VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                               .image = image.get(),
                                               .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                               .format = format,
                                               .subresourceRange = TrackedImage{}.range},
                         "create an image view"));
    }

    [[nodiscard]] Context& context() const { return static_cast<Context&>(*handle); }

    // Each input goes back to the layout that it came in, behind a barrier that any later use may follow.
    [[nodiscard]] vnr_vk_frame frame_for(const void* host_frame) const {
        const auto& host = *static_cast<const vnr_vk_frame*>(host_frame);
        vnr_vk_frame frame{.command_buffer = host.command_buffer};
        for (const HostImage input : std::span(kCoreImages).first(tools::kDumpedOutput)) {
            vnr_vk_image& given = image_of(frame, input) = image_of(host, input);
            given.before = given.after = any_work(given.before.layout);
        }
        frame.output = {image.get(), view.get(), format, size};
        frame.output.before = any_work(VK_IMAGE_LAYOUT_GENERAL);
        return frame;
    }

    std::string_view weights;
    Packer packer;
    VkFormat format;
    vnr_size size{};
    OwnedMemory memory;
    OwnedImage image;
    OwnedImageView view;
    UniqueContext handle;
};

class VulkanCapture final : public TwinnedCapture<Context, vnr_vk_frame, Twin> {
public:
    explicit VulkanCapture(Context& host) : TwinnedCapture(host), device_(host.device()), more_(device_) {}

    vnr_result check_host(const vnr_frame& frame, const void* host_frame, Placements& placements) const override {
        HostImages images;
        CheckedFrame checked;
        FrameRing::Turn turn;
        const vnr_result result =
            host_.check(frame, *static_cast<const vnr_vk_frame*>(host_frame), images, checked, turn);
        placements = images.placements();
        return result;
    }

    void prepare() override {
        const uint32_t family = host_.setup().vulkan.queue_family_index;
        if ((device_.queue_family(family)->queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
            throw Failure(VNR_ERROR_UNSUPPORTED, "A dump needs a queue that can run compute shaders.");
        }
        TwinnedCapture::prepare();
    }

    [[nodiscard]] std::string_view hosts_weights() const override { return host_.weights().hosts_file(); }

    void describe(tools::Dump& dump) const override {
        dump.device = device_.properties().deviceName;
        dump.shader_float16 = device_.has_float16();
        dump.output_format = find_format(twin_->format)->name;
    }

    vnr_result number(vnr_frame& frame) const override {
        FrameRing::Turn turn;
        VNR_TRY(host_.ring().next(frame, turn));
        frame.frame_number = turn.frame_number;
        frame.completed_frame = turn.completed_frame;
        return VNR_OK;
    }

    vnr_result record_twin(const vnr_frame& frame, const void* host_frame, bool in_place) override {
        const vnr_vk_frame vk_frame = twin_->frame_for(host_frame);
        twin_->context().act_as_if_in_place(in_place);
        // A twin that keeps alpha refuses an undefined output, though nobody reads that alpha.
        TrackedImage output{twin_->image.get()};
        Barriers barriers;
        barriers.add(output, vk_frame.output.before);
        barriers.record(device_, vk_frame.command_buffer);
        return twin_->context().record(frame, vk_frame);
    }

    [[nodiscard]] tools::HostImagePlace place_of(const void* host_frame, HostImage image) const override {
        const vnr_vk_image& given = image_of(*static_cast<const vnr_vk_frame*>(host_frame), image);
        const FormatInfo* format = image == kOutputImage ? host_.setup().output.format : find_format(given.format);
        return {format->name, given.size, given.offset};
    }

    void copy(const void* host_frame, const std::vector<Plane>& planes, Readback& readback) override {
        vnr_vk_frame frame = twin_->frame_for(host_frame);
        if (planes.back().image != tools::kDumpedOutput) {
            frame.output = {};  // The twin did not run, so its image may have no layout yet.
        }
        HostImages images;
        must(images.init(device_, twin_->context().setup().core, twin_->format, frame));
        Barriers before;
        for (const Plane& plane : planes) {
            if (plane.end_byte() - plane.first_byte > device_.limits().maxStorageBufferRange) {
                throw Failure(VNR_ERROR_SIZE, "An image is larger than the device's maxStorageBufferRange.");
            }
            TrackedImage& tracked = *images.find(kCoreImages[plane.image]).tracked;
            before.add(tracked, sampled_state(VNR_STAGE_COMPUTE, tracked.state.layout));
        }
        const Buffer& buffer = lend_buffer(static_cast<BufferReadback&>(readback), planes.back().end_byte());
        buffer.begin_filling();

        before.record(device_, frame.command_buffer);
        for (const Plane& plane : planes) {
            pack(frame.command_buffer, plane, images.find(kCoreImages[plane.image]), buffer);
        }
        Barriers after;
        images.hand_back(after);
        after.record(device_, frame.command_buffer);
        buffer.end_filling(frame.command_buffer);
    }

    void end_copying() override { idle_buffers_.reset(); }

    [[nodiscard]] std::unique_ptr<Readback> make_readback(size_t bytes) const override {
        return std::make_unique<BufferReadback>(bytes);
    }

private:
    Buffer& lend_buffer(BufferReadback& readback, size_t used_bytes) {
        if (!idle_buffers_) {
            idle_buffers_ = std::make_shared<IdleBuffers>();
        }
        std::unique_ptr<Buffer> buffer = idle_buffers_->take(readback.bytes());
        if (!buffer) {
            buffer = std::make_unique<Buffer>(device_, more_, twin_->packer.set_layout.get(), readback.bytes());
        }
        return readback.borrow(std::move(buffer), idle_buffers_, used_bytes);
    }

    void pack(VkCommandBuffer commands, const Plane& plane, const BoundImage& source, const Buffer& buffer) const {
        const Functions& vk = device_.vk();
        const Packer& packer = twin_->packer;
        const VkDescriptorSet set =
            buffer.set_for(plane, {packer.sampler.get(), source.view, source.tracked->state.layout});
        const PackConstants constants{plane.rows.size.width, plane.rows.values_per_pixel, plane.rows.halves ? 1U : 0U,
                                      plane.chunks_across(), plane.origin};
        vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, packer.pipeline.get());
        vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, packer.layout.get(), 0, 1, &set, 0,
                                   nullptr);
        vk.vkCmdPushConstants(commands, packer.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(constants),
                              &constants);
        vk.vkCmdDispatch(commands, (plane.chunks_across() + kGroupWidth - 1) / kGroupWidth, plane.rows.size.height, 1);
    }

    const Device& device_;
    DumpFunctions more_;
    std::shared_ptr<IdleBuffers> idle_buffers_;
};

}  // namespace

std::unique_ptr<Capture> capture_vulkan(vnr_context& context) {
    return std::make_unique<VulkanCapture>(static_cast<Context&>(context));
}

}  // namespace vernier::dump

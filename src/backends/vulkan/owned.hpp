// Vulkan objects that destroy themselves.
#pragma once

#include <utility>

#include "backends/vulkan/device.hpp"

namespace vernier::vulkan {

// kCreate and kDestroy are members of Functions.
template <typename Handle, auto kCreate, auto kDestroy>
class Owned {
public:
    Owned() = default;
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            (device_->vk().*kDestroy)(device_->handle(), handle_, device_->allocator());
        }
    }

    // Replaces what was held, unless it fails. `action` is as for check_call.
    template <typename Info>
    vnr_result create(const Device& device, const Info& info, const char* action) {
        Handle handle = VK_NULL_HANDLE;
        const VkResult result = (device.vk().*kCreate)(device.handle(), &info, device.allocator(), &handle);
        return adopt(device, result, handle, action);
    }

    // For objects whose creating function has another shape.
    vnr_result adopt(const Device& device, VkResult result, Handle handle, const char* action) {
        if (result == VK_SUCCESS) {
            const Owned replaced(std::move(*this));
            device_ = &device;
            handle_ = handle;
        }
        return check_call(result, action);
    }

    [[nodiscard]] Handle get() const { return handle_; }

private:
    const Device* device_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
};

#define VNR_OWNED(Type) using Owned##Type = Owned<Vk##Type, &Functions::vkCreate##Type, &Functions::vkDestroy##Type>
VNR_OWNED(Buffer);
VNR_OWNED(DescriptorPool);
VNR_OWNED(DescriptorSetLayout);
VNR_OWNED(Framebuffer);
VNR_OWNED(Image);
VNR_OWNED(ImageView);
VNR_OWNED(PipelineLayout);
VNR_OWNED(QueryPool);
VNR_OWNED(RenderPass);
VNR_OWNED(Sampler);
VNR_OWNED(ShaderModule);
#undef VNR_OWNED
using OwnedMemory = Owned<VkDeviceMemory, &Functions::vkAllocateMemory, &Functions::vkFreeMemory>;
using OwnedPipeline = Owned<VkPipeline, nullptr, &Functions::vkDestroyPipeline>;

}  // namespace vernier::vulkan

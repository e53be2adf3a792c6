#include "swapchain.hpp"

namespace vernier::ffx {
namespace {

template <typename Work>
VkResult on_replacement(VkSwapchainKHR handle, const Work& work) {
    Replacement* replacement = Replacement::with_handle(handle);
    VkResult result = VK_ERROR_SURFACE_LOST_KHR;
    if (replacement != nullptr &&
        replacement->owner().attempt([&] { result = work(*replacement); }) == Code::kNoMemory) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL get_swapchain_images(VkDevice /*device*/, VkSwapchainKHR handle, uint32_t* count,
                                                    VkImage* images) {
    return on_replacement(handle, [&](Replacement& own) { return own.get_images(*count, images); });
}

VKAPI_ATTR VkResult VKAPI_CALL acquire_image(VkDevice /*device*/, VkSwapchainKHR handle, uint64_t /*timeout*/,
                                             VkSemaphore semaphore, VkFence fence, uint32_t* index) {
    return on_replacement(handle, [&](Replacement& own) { return own.acquire(semaphore, fence, *index); });
}

// As with AMD's, a present names one swapchain, on the game's queue.
VKAPI_ATTR VkResult VKAPI_CALL present_image(VkQueue /*queue*/, const VkPresentInfoKHR* info) {
    const VkResult result =
        on_replacement(info->swapchainCount == 1 ? *info->pSwapchains : VK_NULL_HANDLE, [&](Replacement& own) {
            return own.present({info->pWaitSemaphores, info->waitSemaphoreCount}, *info->pImageIndices);
        });
    std::fill_n(info->pResults, info->pResults == nullptr ? 0 : info->swapchainCount, result);
    return result;
}

VKAPI_ATTR void VKAPI_CALL set_hdr_metadata(VkDevice /*device*/, uint32_t count, const VkSwapchainKHR* handles,
                                            const VkHdrMetadataEXT* metadata) {
    for (uint32_t index = 0; index < count; ++index) {
        on_replacement(handles[index], [&](Replacement& own) {
            own.set_hdr_metadata(metadata[index]);
            return VK_SUCCESS;
        });
    }
}

uint64_t count_presents(VkSwapchainKHR handle) {
    Replacement* replacement = Replacement::with_handle(handle);
    return replacement == nullptr ? 0 : replacement->present_count();
}

}  // namespace

Code Swapchain::init(const Header& desc) {
    const auto* create = as<CreateSwapchain>(desc);
    if (create == nullptr) {
        return Code::kUnknownType;
    }
    return create->swapchain == nullptr ? Code::kBadParameter : attempt([&] { start(*create); });
}

void Swapchain::start(const CreateSwapchain& desc) {
    VkSwapchainCreateInfoKHR info = desc.info;
    if (info.oldSwapchain != VK_NULL_HANDLE && info.oldSwapchain != *desc.swapchain) {
        throw present::Failure(VNR_ERROR_VALUE, "createInfo.oldSwapchain is not the swapchain to be replaced.");
    }
    queues_.emplace(desc);
    present::must(gpu_.init({.device = desc.device,
                             .physical_device = desc.physical_device,
                             .get_device_proc_addr = Queues::get_device_proc_addr},
                            callbacks()));
    // Vulkan retires the old one even if it cannot make the new, so it goes in either case.
    info.oldSwapchain = std::exchange(*desc.swapchain, VK_NULL_HANDLE);
    const std::optional<present::Failure> failure = present::failure_of(
        [&] { replacement_ = std::make_unique<Replacement>(*this, gpu_, *queues_, info, desc.vk_allocator); });
    if (info.oldSwapchain != VK_NULL_HANDLE) {
        reinterpret_cast<PFN_vkDestroySwapchainKHR>(from_loader("vkDestroySwapchainKHR"))(
            desc.device, info.oldSwapchain, desc.vk_allocator);
    }
    if (failure) {
        throw present::Failure(*failure);
    }
    *desc.swapchain = replacement_->handle();
}

VkResult Swapchain::create(VkDevice /*device*/, const VkSwapchainCreateInfoKHR* info,
                           const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain, Handle context) {
    auto* self = static_cast<Swapchain*>(static_cast<Effect*>(context));
    if (info == nullptr || self == nullptr || self->replacement_ || self->attempt([&] {
            self->replacement_ = std::make_unique<Replacement>(*self, self->gpu_, *self->queues_, *info, allocator);
        }) != Code::kOk) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    *swapchain = self->replacement_->handle();
    return VK_SUCCESS;
}

void Swapchain::destroy(VkDevice /*device*/, VkSwapchainKHR swapchain, const VkAllocationCallbacks* /*allocator*/,
                        Handle context) {
    auto* self = static_cast<Swapchain*>(static_cast<Effect*>(context));
    if (self != nullptr && self->replacement_ && self->replacement_->handle() == swapchain) {
        self->replacement_.reset();
    }
}

Code Swapchain::configure(const Header& desc) {
    if (const auto* ui = as<SetUi>(desc); ui != nullptr && replacement_) {
        replacement_->set_ui(*ui);
        return Code::kOk;
    }
    // Its keys tune AMD's pacing and waits.
    return desc.type == TuneSwapchain::kType ? Code::kOk : Code::kBadParameter;
}

Code Swapchain::query(Header& desc) {
    if (auto* functions = as<GetSwapchainFunctions>(desc)) {
        *functions = {desc,          create,        destroy,          get_swapchain_images,
                      acquire_image, present_image, set_hdr_metadata, count_presents};
        return Code::kOk;
    }
    if (!replacement_) {
        return Code::kBadParameter;
    }
    if (const auto* commands = as<GetGenerationCommands>(desc)) {
        return attempt([&] { give(commands->commands, replacement_->generation_commands()); });
    }
    if (const auto* output = as<GetGenerationOutput>(desc)) {
        give(output->output, replacement_->generation_output());
    } else if (const auto* memory = as<GetSwapchainMemory>(desc)) {
        give(memory->use, {replacement_->memory_bytes(), 0});
    } else {
        return Code::kBadParameter;
    }
    return Code::kOk;
}

Code Swapchain::dispatch(const Header& desc) {
    if (desc.type != WaitForPresents::kType) {
        return Code::kError;
    }
    return replacement_ ? attempt([&] { replacement_->flush(); }) : Code::kOk;
}

}  // namespace vernier::ffx

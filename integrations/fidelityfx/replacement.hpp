// One replaced swapchain. The game draws to stand-ins for its images, and the presenter shows them on the real one.
//
// The presenter generates frames itself, once it knows when they are due. So the game's dispatch into this swapchain's
// generation_output() records nothing: it only hands over a Request. Failures throw present::Failure.
#pragma once

#include <atomic>
#include <deque>
#include <optional>

#include "effect.hpp"
#include "present/gpu.hpp"
#include "queues.hpp"
#include "recorder.hpp"

namespace vernier::ffx {

// What the presenter needs to generate a frame before the next real one.
struct Request {
    vnr_context_desc context{};  // of which the conventions, the interpolation and max_render_size count
    vnr_frame frame{};
    vnr_vk_image depth{}, motion{};
};

class Replacement {
public:
    Replacement(Effect& owner, const Gpu& gpu, Queues& queues, const VkSwapchainCreateInfoKHR& info,
                const VkAllocationCallbacks* allocator);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement();

    // Null if there is none.
    static Replacement* with_handle(VkSwapchainKHR handle);
    static Replacement* with_output(VkImage image);

    [[nodiscard]] VkSwapchainKHR handle() const { return real_.handle; }
    [[nodiscard]] Effect& owner() const { return owner_; }

    // From any thread, for the next present.
    void configure(const ConfigureGenerator& settings);
    void set_ui(const SetUi& ui);
    void request(const Request& request);

    // For a game that dispatches generation itself, and not in a callback. Null while generation is off.
    VkCommandBuffer generation_commands();
    [[nodiscard]] Resource generation_output() const;

    VkResult get_images(uint32_t& count, VkImage* images) const;
    VkResult acquire(VkSemaphore semaphore, VkFence fence, uint32_t& index);
    VkResult present(std::span<const VkSemaphore> waits, uint32_t index);
    void flush();
    void set_hdr_metadata(const VkHdrMetadataEXT& metadata);
    uint64_t present_count();
    uint64_t memory_bytes();

private:
    struct RealSwapchain {
        RealSwapchain(const present::Gpu& on, const VkSwapchainCreateInfoKHR& info, const VkAllocationCallbacks* with);
        RealSwapchain(const RealSwapchain&) = delete;
        RealSwapchain& operator=(const RealSwapchain&) = delete;
        ~RealSwapchain();

        const present::Gpu& gpu;
        const VkAllocationCallbacks* allocator;
        PFN_vkDestroySwapchainKHR destroy = nullptr;
        VkSwapchainKHR handle = VK_NULL_HANDLE;
    };
    struct StandIn {
        OwnImage image;
        present::OwnedSemaphore read;  // signalled once the presenter has copied it
        bool is_signalled = false;
        bool is_acquired = false;
    };
    // What the game has asked of the next present.
    struct Orders {
        ConfigureGenerator settings{};
        SetUi ui{};
        std::optional<Request> request;
    };
    struct DestroyPresenter {
        void operator()(vnr_presenter* presenter) const { vnr_presenter_destroy(presenter); }
    };

    [[nodiscard]] vnr_vk_image described(const OwnImage& image, VkImageLayout layout) const;
    [[nodiscard]] Resource resource(const vnr_vk_image& image) const;
    VkCommandBuffer commands();
    void call_generate(const ConfigureGenerator& settings, const vnr_vk_image& color);
    vnr_ui take_ui(const Orders& orders, vnr_presenter_frame& frame);
    void fit_presenter(const Orders& orders, vnr_ui ui);
    void call_compose(const Orders& orders, const vnr_presenter_canvas& canvas);
    void hand_back(StandIn& stand_in);
    [[nodiscard]] vnr_presenter_status status() const;

    Effect& owner_;
    const Gpu& gpu_;
    Queues& queues_;
    const VkFormat format_;
    const vnr_size size_;
    const present::Gpu calls_;
    RealSwapchain real_;
    OwnImage spare_;  // is the output of generation and of composition, as far as the game knows
    uint32_t image_usage_ = 0;

    std::mutex orders_mutex_;  // also for the stand-ins' flags; never held while the game is called
    Orders orders_;
    std::vector<StandIn> stand_ins_;
    uint32_t next_index_ = 0;
    std::atomic<VkResult> result_ = VK_SUCCESS;

    std::recursive_mutex present_mutex_;  // for the rest
    Recorder recorder_{gpu_};
    std::unique_ptr<OwnImage> ui_copy_;
    OwnImage compose_source_;
    std::deque<present::Submission> submissions_;
    size_t turn_ = 0;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    vnr_context_desc context_{.interpolation = VNR_INTERPOLATION_COLOR};
    uint32_t multiplier_ = 1;
    uint64_t earlier_presents_ = 0;  // by presenters that were replaced
    std::unique_ptr<vnr_presenter, DestroyPresenter> presenter_;
};

}  // namespace vernier::ffx

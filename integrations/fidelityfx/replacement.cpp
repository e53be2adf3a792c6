#include "replacement.hpp"

#include "live_objects.hpp"
#include "vendor/ffx/images.hpp"

namespace vernier::ffx {
namespace {

using present::must;

LiveObjects<Replacement> live_replacements;

// As AMD's library has the game leave its images for a present.
constexpr VkImageLayout kPresentedLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkImageUsageFlags kStandInUsage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
constexpr size_t kSubmissionsInFlight = 4;
static_assert(kSubmissionsInFlight <= kDispatchesInFlight);

// The API says nothing of the display, and it is the game that decides when to generate. So each frame is due midway
// between its neighbours, as on a variable display that no game can outrun.
vnr_pacer_desc pacing_for(uint32_t multiplier) {
    return {.refresh_rate = 10000, .variable_refresh = true, .multiplier = multiplier, .min_frames_per_second = 1};
}

// For swapchains that no shader can store to, but that hold the same bits as a format that it can.
bool swaps_red_and_blue(VkFormat format) {
    return without_srgb(format) == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_A2R10G10B10_UNORM_PACK32;
}

bool generates_alike(const vnr_context_desc& a, const vnr_context_desc& b) {
    return a.interpolation == b.interpolation && a.ui == b.ui && a.max_render_size == b.max_render_size &&
           a.conventions.depth == b.conventions.depth && a.conventions.motion_jittered == b.conventions.motion_jittered;
}

}  // namespace

Replacement::RealSwapchain::RealSwapchain(const present::Gpu& on, const VkSwapchainCreateInfoKHR& info,
                                          const VkAllocationCallbacks* with)
    : gpu(on), allocator(with) {
    PFN_vkCreateSwapchainKHR create = nullptr;
    gpu.load(create, "vkCreateSwapchainKHR");
    gpu.load(destroy, "vkDestroySwapchainKHR");
    VkSwapchainCreateInfoKHR copied_to = info;
    copied_to.imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    copied_to.imageSharingMode = VK_SHARING_MODE_EXCLUSIVE;
    must(create(gpu.device, &copied_to, allocator, &handle), "create a swapchain");
}

Replacement::RealSwapchain::~RealSwapchain() { destroy(gpu.device, handle, allocator); }

Replacement::Replacement(Effect& owner, const Gpu& gpu, Queues& queues, const VkSwapchainCreateInfoKHR& info,
                         const VkAllocationCallbacks* allocator)
    : owner_(owner),
      gpu_(gpu),
      queues_(queues),
      format_(info.imageFormat),
      size_{info.imageExtent.width, info.imageExtent.height},
      calls_(queues.presenter_desc(gpu.desc())),
      real_(calls_, info, allocator) {
    fit_presenter({}, VNR_UI_NONE);  // which refuses a format that cannot be presented

    const bool can_store = gpu.device().support(*vulkan::find_format(format_)).able.stored;
    image_usage_ = Resource::kDrawn | (can_store ? uint32_t{Resource::kStored} : 0);
    const bool is_mutable = (info.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0;
    const Gpu::ImageUse use{
        .usage = info.imageUsage | kStandInUsage | (can_store ? VkImageUsageFlags{VK_IMAGE_USAGE_STORAGE_BIT} : 0),
        .flags = is_mutable
                     ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT}
                     : 0,
        .is_shared = info.imageSharingMode == VK_SHARING_MODE_CONCURRENT};
    must(gpu.create_image(format_, size_, spare_, use));
    stand_ins_.resize(info.minImageCount);
    for (StandIn& stand_in : stand_ins_) {
        must(gpu.create_image(format_, size_, stand_in.image, use));
        stand_in.read = make_semaphore(calls_);
    }
    while (submissions_.size() < kSubmissionsInFlight) {
        submissions_.emplace_back(calls_, calls_.game_queue);
    }
    live_replacements.add(this);
}

Replacement::~Replacement() {
    live_replacements.remove(this);
    presenter_.reset();
    // Empty submissions with no fence may still be signalling or waiting for the stand-ins' semaphores.
    for (const vnr_vk_queue& queue : {calls_.game_queue, queues_.for_acquiring()}) {
        present::failure_of([&] {
            present::Submission last(calls_, queue);
            last.submit({}, VK_NULL_HANDLE);
            last.wait();
        });
    }
}

Replacement* Replacement::with_handle(VkSwapchainKHR handle) {
    return live_replacements.find([&](const Replacement& own) { return own.handle() == handle; });
}

Replacement* Replacement::with_output(VkImage image) {
    return live_replacements.find([&](const Replacement& own) { return own.spare_.image.get() == image; });
}

void Replacement::configure(const ConfigureGenerator& settings) {
    const std::lock_guard lock(orders_mutex_);
    orders_.settings = settings;
}

void Replacement::set_ui(const SetUi& ui) {
    const std::lock_guard lock(orders_mutex_);
    orders_.ui = ui;
}

void Replacement::request(const Request& request) {
    const std::lock_guard lock(orders_mutex_);
    orders_.request = request;
}

vnr_vk_image Replacement::described(const OwnImage& image, VkImageLayout layout) const {
    return {.image = image.image.get(), .format = format_, .size = size_, .before = {layout}};
}

Resource Replacement::resource(const vnr_vk_image& image) const { return resource_of(image, image_usage_); }

Resource Replacement::generation_output() const { return resource(described(spare_, VK_IMAGE_LAYOUT_GENERAL)); }

VkCommandBuffer Replacement::generation_commands() {
    const std::scoped_lock lock(present_mutex_, orders_mutex_);
    return orders_.settings.enabled ? commands() : VK_NULL_HANDLE;
}

// The next present's, which runs once the game's frame is finished.
VkCommandBuffer Replacement::commands() {
    if (commands_ == VK_NULL_HANDLE) {
        turn_ = (turn_ + 1) % submissions_.size();
        commands_ = submissions_[turn_].begin();
        must(recorder_.begin(commands_));
        calls_.transition(commands_, spare_.to_read(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    }
    return commands_;
}

VkResult Replacement::get_images(uint32_t& count, VkImage* images) const {
    const auto all = static_cast<uint32_t>(stand_ins_.size());
    count = images == nullptr ? all : std::min(count, all);
    for (uint32_t index = 0; images != nullptr && index < count; ++index) {
        images[index] = stand_ins_[index].image.image.get();
    }
    return count < all ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult Replacement::acquire(VkSemaphore semaphore, VkFence fence, uint32_t& index) {
    const VkResult result = result_;
    if (result < VK_SUCCESS) {
        return result;
    }
    std::unique_lock lock(orders_mutex_);
    StandIn& stand_in = stand_ins_[next_index_];
    if (stand_in.is_acquired) {
        return VK_NOT_READY;
    }
    stand_in.is_acquired = true;
    index = std::exchange(next_index_, static_cast<uint32_t>((next_index_ + 1) % stand_ins_.size()));
    const bool waits = std::exchange(stand_in.is_signalled, false);
    lock.unlock();

    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    calls_.submit(queues_.for_acquiring(),
                  {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                   .waitSemaphoreCount = waits ? 1U : 0U,
                   .pWaitSemaphores = &*stand_in.read,
                   .pWaitDstStageMask = &stages,
                   .signalSemaphoreCount = semaphore != VK_NULL_HANDLE ? 1U : 0U,
                   .pSignalSemaphores = &semaphore},
                  fence);
    return result;
}

void Replacement::hand_back(StandIn& stand_in) {
    calls_.submit(
        calls_.game_queue,
        {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &*stand_in.read},
        VK_NULL_HANDLE);
    const std::lock_guard lock(orders_mutex_);
    stand_in.is_signalled = true;
    stand_in.is_acquired = false;
}

void Replacement::call_generate(const ConfigureGenerator& settings, const vnr_vk_image& color) {
    Generate desc{.commands = commands(),
                  .color = resource(color),
                  .outputs = {generation_output()},
                  .output_count = 1,
                  .transfer = is_float(format_) ? Generate::kScrgb : Generate::kSrgb,
                  .rectangle = settings.rectangle,
                  .frame_id = settings.frame_id};
    if (settings.generate(&desc, settings.generate_user) != Code::kOk) {
        const std::lock_guard lock(orders_mutex_);
        orders_.request.reset();
    }
}

// The presenter copies its inputs, for which the game's images may lack the usage. So a shader copies them first.
vnr_ui Replacement::take_ui(const Orders& orders, vnr_presenter_frame& frame) {
    const bool has_layer = orders.ui.ui.image != VK_NULL_HANDLE && orders.settings.compose == nullptr;
    const Resource& given = has_layer ? orders.ui.ui : orders.settings.color_without_ui;
    if (!has_layer && (given.image == VK_NULL_HANDLE || !orders.request)) {
        return VNR_UI_NONE;
    }
    // Two bits of alpha would not do for a layer.
    const bool widens = has_layer && format_for_copy(format_) == VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    const VkFormat format = widens ? VK_FORMAT_R16G16B16A16_SFLOAT : format_for_copy(format_);
    commands();
    if (!ui_copy_ || ui_copy_->format != format) {
        auto made = std::make_unique<OwnImage>();
        must(gpu_.create_image(format, size_, *made, {VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
        recorder_.retire(std::exchange(ui_copy_, std::move(made)));
    }
    vnr_vk_image source;
    must(recorder_.view_input(given, has_layer ? "uiResource" : "HUDLessColor", source));
    must(recorder_.copy(source, ui_copy_->to_overwrite(),
                        {.source_size = source.size,
                         .size = size_,
                         .premultiply = has_layer && (orders.ui.flags & SetUi::kPremultiplied) == 0,
                         .swap_red_and_blue = !widens && swaps_red_and_blue(format_)}));
    frame.ui = widens ? ui_copy_->to_read() : described(*ui_copy_, VK_IMAGE_LAYOUT_GENERAL);
    if (!has_layer) {
        std::swap(frame.color, frame.ui);
    }
    return has_layer ? VNR_UI_IMAGE : VNR_UI_FOUND;
}

// A presenter can do without a request or UI for any frame. It is replaced only for one that it cannot take.
void Replacement::fit_presenter(const Orders& orders, vnr_ui ui) {
    vnr_context_desc wanted = orders.request ? orders.request->context : context_;
    wanted.ui = ui == VNR_UI_NONE ? context_.ui : ui;
    const uint32_t multiplier = orders.settings.enabled ? 2 : 1;
    const vnr_pacer_desc pacing = pacing_for(multiplier);
    if (!presenter_ || !generates_alike(wanted, context_)) {
        flush();
        earlier_presents_ = present_count();
        presenter_.reset();
        vnr_presenter_desc desc = queues_.presenter_desc(gpu_.desc());
        desc.context = &wanted;
        desc.pacing = pacing;
        vnr_presenter* made = nullptr;
        must(vnr_presenter_create(&desc, &made));
        std::unique_ptr<vnr_presenter, DestroyPresenter> owned(made);
        const vnr_presenter_swapchain swapchain{real_.handle, format_, size_, wanted.max_render_size};
        must(vnr_presenter_set_swapchain(made, &swapchain));
        presenter_ = std::move(owned);
        context_ = wanted;
    } else if (multiplier != multiplier_) {
        must(vnr_presenter_configure(presenter_.get(), &pacing));
    }
    multiplier_ = multiplier;
}

// The game composes from one image into another, and the presenter's canvas is to be drawn on in place.
void Replacement::call_compose(const Orders& orders, const vnr_presenter_canvas& canvas) {
    VkCommandBuffer commands = canvas.command_buffer;
    const vnr_vk_image shown{.image = canvas.image, .format = format_, .size = size_};
    const vnr_vk_image source = described(compose_source_, kPresentedLayout);
    const vnr_vk_image output = described(spare_, present::kCopied);
    calls_.transition(commands, shown, VK_IMAGE_LAYOUT_GENERAL, present::kCopied);
    calls_.transition(commands, source, VK_IMAGE_LAYOUT_UNDEFINED, present::kWritten);
    calls_.copy(commands, shown, source.image);
    calls_.transition(commands, source, present::kWritten, kPresentedLayout);
    calls_.transition(commands, output, VK_IMAGE_LAYOUT_UNDEFINED, present::kCopied);
    Compose desc{.device = calls_.device,
                 .commands = commands,
                 .color = resource(source),
                 .ui = orders.ui.ui,
                 .output = resource(output),
                 .generated = canvas.moment < 1,
                 .frame_id = orders.settings.frame_id};
    const bool composed = orders.settings.compose(&desc, orders.settings.compose_user) == Code::kOk;
    calls_.barrier(commands);
    calls_.transition(commands, shown, present::kCopied, present::kWritten);
    if (composed) {
        calls_.copy(commands, output, shown.image);
    }
    calls_.transition(commands, shown, present::kWritten, VK_IMAGE_LAYOUT_GENERAL);
}

VkResult Replacement::present(std::span<const VkSemaphore> waits, uint32_t index) {
    const std::lock_guard presenting(present_mutex_);
    if (index >= stand_ins_.size()) {
        throw present::Failure(VNR_ERROR_VALUE, "pImageIndices names no image of the swapchain.");
    }
    const auto read_orders = [this] {
        const std::lock_guard lock(orders_mutex_);
        return orders_;
    };
    vnr_presenter_frame frame{.color = described(stand_ins_[index].image, kPresentedLayout)};
    Orders orders = read_orders();
    if (orders.settings.enabled && orders.settings.generate != nullptr && !orders.request) {
        call_generate(orders.settings, frame.color);
    }
    {
        const std::lock_guard lock(orders_mutex_);
        orders.request = std::exchange(orders_.request, std::nullopt);
    }

    // Whatever is wrong with the rest, the game's frame is shown and its semaphores are waited for.
    vnr_ui ui = VNR_UI_NONE;
    owner_.attempt([&] { ui = take_ui(orders, frame); });
    commands();
    commands_ = VK_NULL_HANDLE;
    submissions_[turn_].submit(waits, VK_NULL_HANDLE);
    fit_presenter(orders, ui);

    if (orders.request && orders.settings.enabled) {
        frame.frame = &orders.request->frame;
        frame.depth = orders.request->depth;
        frame.motion = orders.request->motion;
    }
    std::pair<Replacement*, const Orders*> drawing{this, &orders};
    if (orders.settings.compose != nullptr) {
        if (compose_source_.format == VK_FORMAT_UNDEFINED) {
            must(gpu_.create_image(format_, size_, compose_source_, {kStandInUsage}));
        }
        frame.draw_user = &drawing;
        frame.draw = [](void* user, const vnr_presenter_canvas* canvas) {
            const auto& [self, own_orders] = *static_cast<decltype(drawing)*>(user);
            self->call_compose(*own_orders, *canvas);
        };
    }
    VkResult result = VK_SUCCESS;
    const vnr_result outcome = vnr_presenter_present(presenter_.get(), &frame, &result);
    owner_.answer(outcome);
    hand_back(stand_ins_[index]);
    if (queues_.presents_on_games_queue()) {
        flush();
        result = status().swapchain_result;
    }
    result_ = outcome == VNR_ERROR_GRAPHICS_API && result >= VK_SUCCESS ? VK_ERROR_DEVICE_LOST : result;
    return result_;
}

void Replacement::flush() {
    const std::lock_guard lock(present_mutex_);
    if (presenter_) {
        must(vnr_presenter_flush(presenter_.get()));
    }
}

void Replacement::set_hdr_metadata(const VkHdrMetadataEXT& metadata) {
    const std::lock_guard lock(present_mutex_);
    PFN_vkSetHdrMetadataEXT set = nullptr;
    calls_.load(set, "vkSetHdrMetadataEXT");
    flush();
    set(calls_.device, 1, &real_.handle, &metadata);
}

vnr_presenter_status Replacement::status() const {
    vnr_presenter_status status{};
    if (presenter_) {
        vnr_presenter_get_status(presenter_.get(), &status);
    }
    return status;
}

uint64_t Replacement::present_count() {
    const std::lock_guard lock(present_mutex_);
    const vnr_presenter_status now = status();
    return earlier_presents_ + now.real_presents + now.generated_presents;
}

uint64_t Replacement::memory_bytes() {
    const std::lock_guard lock(present_mutex_);
    return status().memory_bytes + spare_.bytes * (stand_ins_.size() + 1) + compose_source_.bytes +
           (ui_copy_ ? ui_copy_->bytes : 0);
}

}  // namespace vernier::ffx

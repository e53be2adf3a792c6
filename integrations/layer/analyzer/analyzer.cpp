#include "layer/analyzer/analyzer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "layer/analyzer/notes.hpp"
#include "layer/analyzer/report.hpp"
#include "layer/log.hpp"
#include "layer/settings.hpp"

namespace vernier::layer {
namespace {

// How many frames ahead of its present a game may record a frame.
constexpr uint64_t kRecordingLead = 4;

// Deletes the trigger. A file with anything in it is someone's data, and no trigger.
bool take_trigger() {
    std::error_code missing;
    const std::filesystem::path file = settings().capture_trigger;
    const uintmax_t size = std::filesystem::file_size(file, missing);
    if (missing) return false;
    constexpr uintmax_t kLongestEmptyLine = 6;  // as `echo > FILE` writes it in any shell
    if (size > kLongestEmptyLine) {
        log_once("the trigger " + file.string() + " is ignored, as it is not empty");
        return false;
    }
    return std::filesystem::remove(file);
}

class Analyzer final : public Observer {
public:
    explicit Analyzer(Device& device) : device_(device) { device.is_capturing = is_near_chosen_frame(); }

    ~Analyzer() override {
        if (capture_) write();
    }

    std::shared_ptr<Listener> listen(CommandBuffer& commands) override {
        if (device_.is_capturing) return std::make_shared<SubmittedNotes>(*this, !is_likely_replayed(commands));
        const bool awaits_frame = device_.presents < settings().capture_frame && may_be_replayed(commands);
        return awaits_frame || is_likely_replayed(commands) ? std::make_shared<SubmittedNotes>(*this, false) : nullptr;
    }

    void before_unheard_submit(CommandBuffer& /*commands*/) override {
        const std::scoped_lock lock(mutex_);
        if (is_collecting()) ++frame_.unseen;
    }

    void after_submit(Queue& queue) override {
        const std::scoped_lock lock(mutex_);
        if (!is_collecting()) return;
        auto fence = std::make_unique<OwnedFence>(device_);
        check(device_.vk.vkQueueSubmit(queue.handle, 0, nullptr, fence->handle), "submit a fence");
        frame_.fences.push_back(std::move(fence));
    }

    void before_present(Queue& /*queue*/) override {
        std::unique_lock lock(mutex_);
        const uint64_t number = device_.presents + 1;
        if (is_collecting()) finish_frame(number, lock);

        constexpr std::chrono::milliseconds kTriggerInterval(100);
        const auto now = std::chrono::steady_clock::now();
        if (!first_frame_ && now - last_look_ > kTriggerInterval) {
            last_look_ = now;
            if (take_trigger()) first_frame_ = number + 1;
        }
        if (!first_frame_ && number + 1 == settings().capture_frame) first_frame_ = number + 1;
        device_.is_capturing = first_frame_ || is_near_chosen_frame();
    }

private:
    class SubmittedNotes final : public Notes {
    public:
        SubmittedNotes(Analyzer& analyzer, bool photographs) : Notes(photographs), analyzer_(analyzer) {}

        VkCommandBuffer before_submit(CommandBuffer& commands, Queue& queue) override {
            return analyzer_.collect(commands, queue, passes_, unseen_secondaries_);
        }

    private:
        Analyzer& analyzer_;
    };

    struct Frame {
        std::vector<NotedPass> passes;
        uint32_t unseen = 0;
        std::vector<std::unique_ptr<OwnedCommands>> commands;
        std::vector<std::unique_ptr<OwnedFence>> fences;
    };

    [[nodiscard]] bool is_collecting() const { return first_frame_.has_value(); }

    [[nodiscard]] bool is_near_chosen_frame() const {
        const uint64_t chosen = settings().capture_frame;
        return device_.presents < chosen && device_.presents + kRecordingLead >= chosen;
    }

    static bool may_be_replayed(const CommandBuffer& commands) {
        return (commands.usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) == 0 && commands.earlier_submissions != 1;
    }

    // A replayed recording can be captured only if it was noted when it was made, but noting all would slow every game.
    // Games make them along with a swapchain, or in a command buffer or pool that has been replayed before.
    [[nodiscard]] bool is_likely_replayed(const CommandBuffer& commands) const {
        if (!may_be_replayed(commands)) return false;
        const bool has_new_swapchain = device_.swapchain_size.load().width != 0 &&
                                       device_.presents < device_.presents_before_swapchain + kRecordingLead;
        return has_new_swapchain || commands.pool->replays;
    }

    // Returns a command buffer that copies whatever the game's own does not.
    VkCommandBuffer collect(CommandBuffer& commands, Queue& queue, const std::vector<NotedPass>& passes,
                            uint32_t unseen) {
        const std::scoped_lock lock(mutex_);
        if (!is_collecting()) return VK_NULL_HANDLE;
        frame_.unseen += unseen;
        VkCommandBuffer added = VK_NULL_HANDLE;
        std::shared_ptr<Darkroom> darkroom;
        std::vector<NotedPass> submitted = passes;
        for (NotedPass& noted : submitted) {
            noted.pass.replayed = commands.submissions > 1;
            if (noted.darkroom || !commands.can_add_work()) continue;
            if (added == VK_NULL_HANDLE) {
                added = frame_.commands.emplace_back(std::make_unique<OwnedCommands>(device_, queue.family))->begin();
                darkroom = std::make_shared<Darkroom>(device_);
            }
            noted.pass.pictured_late = true;
            noted.take_layouts_from(commands);
            noted.photograph(darkroom, device_, added, can_blit(commands) && !capture_);
        }
        frame_.passes.insert(frame_.passes.end(), submitted.begin(), submitted.end());
        return added != VK_NULL_HANDLE ? frame_.commands.back()->end() : VK_NULL_HANDLE;
    }

    // A submission may wait for something that the game does only after its present, so this does not wait for ever.
    [[nodiscard]] bool has_run(const Frame& frame) const {
        constexpr uint64_t kPatience = 30'000'000'000;  // nanoseconds
        return std::ranges::all_of(frame.fences, [&](const auto& fence) {
            return device_.vk.vkWaitForFences(device_.handle, 1, &fence->handle, VK_TRUE, kPatience) == VK_SUCCESS;
        });
    }

    void finish_frame(uint64_t number, std::unique_lock<std::mutex>& lock) {
        Frame frame = std::exchange(frame_, {});
        lock.unlock();  // the frame may wait for what another thread is about to submit
        const bool finished = has_run(frame);
        lock.lock();
        if (!finished) {
            log("the capture is dropped, as its frame did not finish on the GPU");
            stuck_.push_back(std::move(frame));
            first_frame_.reset();
            capture_.reset();
            return;
        }
        if (!is_collecting()) return;
        if (capture_) {
            first_frame_.reset();
            capture_->next_frame = develop(frame, number);
            return write();
        }
        // Some of it was recorded before the request, so a later frame will tell more.
        const bool may_wait = *first_frame_ != settings().capture_frame && number < *first_frame_ + kRecordingLead;
        const auto is_late = [](const NotedPass& noted) { return noted.pass.pictured_late && !noted.pass.replayed; };
        if (may_wait && (frame.unseen > 0 || std::ranges::any_of(frame.passes, is_late))) return;

        const Instance& instance = *device_.instance;
        capture_ = {instance.application, instance.engine, device_.properties.deviceName, device_.swapchain_size};
        capture_->frame = develop(frame, number);
    }

    CapturedFrame develop(const Frame& frame, uint64_t number) {
        CapturedFrame developed{.number = number, .unseen_command_buffers = frame.unseen};
        const bool is_first = capture_->frame.number == 0;
        for (const NotedPass& noted : frame.passes) {
            developed.passes.push_back(noted.develop(is_first));
            if (!is_first) continue;
            for (const auto& image : noted.images) {
                capture_->images[image->id] = {device_.name_of(*image), image->format, image->extent,
                                               image->levels,           image->layers, image->samples,
                                               image->presentable};
            }
        }
        return developed;
    }

    void write() {
        attempt("write the capture", [&] {
            const Capture capture = *std::exchange(capture_, std::nullopt);
            log(fmt::format("frame {} is captured in {}", capture.frame.number,
                            write_report(capture, settings().capture_folder)));
        });
    }

    Device& device_;
    std::mutex mutex_;
    std::optional<uint64_t> first_frame_ = settings().capture_frame == 1 ? std::optional<uint64_t>(1) : std::nullopt;
    std::chrono::steady_clock::time_point last_look_;
    Frame frame_;
    std::vector<Frame> stuck_;  // which the GPU may yet use
    std::optional<Capture> capture_;
};

}  // namespace

std::unique_ptr<Observer> make_analyzer(Device& device) { return std::make_unique<Analyzer>(device); }

}  // namespace vernier::layer

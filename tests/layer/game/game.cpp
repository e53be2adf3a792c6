// The game's loop. Two frames are in flight, constants are written after recording, and each frame is shown at the
// start of the next.
#include "game.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <thread>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#endif

namespace test_game {
namespace {

constexpr uint32_t kSlots = 2, kStages = 4;
constexpr uint32_t kSlotBytes = 512;
static_assert(sizeof(Constants) <= kSlotBytes);

constexpr uint32_t kUntimedFrames = 4;  // in which a profile has yet to do all its work

// Recording never waits, so its least time is its CPU time. A thread's own clock may be far coarser.
double milliseconds() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double median_of(std::span<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

// For scripts/layer-cost: callgrind counts this thread's instructions from one call to the next.
void toggle_counting() {
#ifdef CALLGRIND_TOGGLE_COLLECT
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_TOGGLE_COLLECT;
#endif
}

// Both take images of four bytes a pixel.
void copy_out(VkCommandBuffer commands, const Image& image, VkExtent2D size, const Buffer& buffer) {
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {size.width, size.height, 1}};
    image.change_layout(commands, image.resting_layout(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer.handle, 1, &region);
    image.change_layout(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image.resting_layout());
}

void save(const std::string& path, const Buffer& buffer, VkExtent2D size) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (file == nullptr || std::fwrite(buffer.bytes, size_t{4} * size.width * size.height, 1, file) != 1 ||
        std::fclose(file) != 0) {
        throw std::runtime_error("cannot write " + path);
    }
}

class Game {
public:
    Game(const Options& options, Upscaling* upscaling)
        : options_(options),
          upscaling_(upscaling),
          gpu_(options),
          constants_(gpu_.make_buffer(VkDeviceSize{kSlots} * kSlotBytes,
                                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                      options.staged)),
          staging_(gpu_.make_buffer(VkDeviceSize{kSlots} * kSlotBytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT)),
          renderer_(std::in_place, gpu_, options_, constants_.handle, upscaling) {
        for (Slot& slot : slots_) {
            for (VkCommandBuffer& commands : slot.stages) {
                commands = gpu_.make_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
            }
            slot.showing = gpu_.make_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
            slot.secondary = options.threads ? gpu_.make_commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY) : VK_NULL_HANDLE;
            slot.done = gpu_.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
            slot.acquired = gpu_.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
            slot.clock = gpu_.make(vkCreateQueryPool, vkDestroyQueryPool,
                                   {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2});
            slot.picture = gpu_.make_buffer(picture_bytes(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
            slot.velocity = gpu_.make_buffer(picture_bytes(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        }
        shown_.resize(gpu_.swapchain_images.size());
        for (VkSemaphore& semaphore : shown_) {
            semaphore = gpu_.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
        }
        if (upscaling != nullptr) {
            upscaling->create(gpu_, options, renderer_->targets);
        }
    }

    void run() {
        for (uint32_t frame = options_.first_frame; frame < options_.frames; ++frame) {
            Slot& slot = slots_[frame % kSlots];
            collect(slot);
            const bool shows = !options_.headless && frame != options_.first_frame;
            const uint32_t image = shows ? copy_last_frame(slot) : 0;
            if (shows && !options_.late) {
                present(image);
            }
            if (frame == options_.resize) {
                --options_.divisor;
                renderer_.emplace(gpu_, options_, constants_.handle, upscaling_);
            }
            draw_frame(slot, frame);
            if (shows && options_.late) {
                present(image);
            }
            if (frame == options_.stop) {
                std::puts("stopped");
                std::fflush(stdout);
                std::getchar();
            }
        }
        for (Slot& slot : slots_) {
            collect(slot);
        }
        if (options_.times) {
            std::printf("GPU: %.3f ms\n", median_of(std::span(gpu_times_).subspan(gpu_times_.size() / 2)));
        }
        if (options_.crowd != 0 && !recording_times_.empty()) {
            std::printf("recording: %.4f ms at least, %.4f ms in the median\n", std::ranges::min(recording_times_),
                        median_of(recording_times_));
        }
    }

private:
    struct Slot {
        std::array<VkCommandBuffer, kStages> stages{};
        VkCommandBuffer showing = VK_NULL_HANDLE, inspecting = VK_NULL_HANDLE, secondary = VK_NULL_HANDLE;
        VkFence done = VK_NULL_HANDLE;
        VkSemaphore acquired = VK_NULL_HANDLE;
        VkQueryPool clock = VK_NULL_HANDLE;
        Constants constants{};  // as the game wrote them
        Buffer picture, velocity;
        std::optional<uint32_t> frame;  // in flight
        bool recorded = false;
    };

    [[nodiscard]] size_t picture_bytes() const { return size_t{4} * options_.size.width * options_.size.height; }

    void record(VkCommandBuffer commands, bool once, const std::function<void()>& add) const {
        const VkFlags reuse = options_.simultaneous ? VkFlags{VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT} : 0;
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                             once ? VkFlags{VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT} : reuse};
        check(vkBeginCommandBuffer(commands, &begin), "begin a command buffer");
        add();
        check(vkEndCommandBuffer(commands), "end a command buffer");
    }

    // A game may read its constants back at any time, or count on their staying as they are.
    void check_constants(const Slot& slot) const {
        const char* held = (options_.staged ? staging_ : constants_).bytes + size_t{*slot.frame % kSlots} * kSlotBytes;
        if (!std::equal(held, held + sizeof(Constants), reinterpret_cast<const char*>(&slot.constants))) {
            throw std::runtime_error("something has changed the constants");
        }
    }

    void read_clock(const Slot& slot) {
        std::array<uint64_t, 2> ticks{};
        check(vkGetQueryPoolResults(gpu_.device, slot.clock, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                    VK_QUERY_RESULT_64_BIT),
              "read the clock");
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(gpu_.physical, &properties);
        gpu_times_.push_back(1e-6 * properties.limits.timestampPeriod * static_cast<double>(ticks[1] - ticks[0]));
    }

    void collect(Slot& slot) {
        if (!slot.frame) {
            return;
        }
        check(vkWaitForFences(gpu_.device, 1, &slot.done, VK_TRUE, UINT64_MAX), "wait for a frame");
        check(vkResetFences(gpu_.device, 1, &slot.done), "reset a fence");
        check_constants(slot);
        if (options_.times) {
            read_clock(slot);
        }
        if (!options_.output.empty()) {
            const std::string stem = options_.output + "/" + std::to_string(*slot.frame);
            save(stem + ".rgba", slot.picture, options_.size);
            if (options_.cast != 0) save(stem + ".velocity", slot.velocity, scene_size(options_));
        }
        slot.frame.reset();
    }

    uint32_t copy_last_frame(Slot& slot) {
        uint32_t index = 0;
        check(vkAcquireNextImageKHR(gpu_.device, gpu_.swapchain, UINT64_MAX, slot.acquired, VK_NULL_HANDLE, &index),
              "acquire an image");
        const Image& screen = gpu_.swapchain_images[index];
        record(slot.showing, true, [&] {
            blit(slot.showing, renderer_->targets.finished, options_.size, screen, screen.size,
                 VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        });
        const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        const VkSubmitInfo submit{
            VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &slot.acquired, &stage, 1, &slot.showing, 1, &shown_[index]};
        check(vkQueueSubmit(gpu_.queue, 1, &submit, VK_NULL_HANDLE), "submit");
        return index;
    }

    void present(uint32_t index) {
        const VkPresentInfoKHR info{
            VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &shown_[index], 1, &gpu_.swapchain, &index};
        check(vkQueuePresentKHR(gpu_.queue, &info), "present");
    }

    void read_back(VkCommandBuffer commands, const Slot& slot) const {
        copy_out(commands, renderer_->targets.finished, options_.size, slot.picture);
        if (options_.cast != 0) copy_out(commands, renderer_->targets.velocity, scene_size(options_), slot.velocity);
        memory_barrier(commands);
    }

    // The light and the sizes never change.
    void upload_constants(VkCommandBuffer commands, VkDeviceSize slot_offset, bool is_first) const {
        const auto upload = [&](VkDeviceSize from, VkDeviceSize to) {
            const VkBufferCopy region{slot_offset + from, slot_offset + from, to - from};
            vkCmdCopyBuffer(commands, staging_.handle, constants_.handle, 1, &region);
        };
        upload(0, offsetof(Constants, light));
        upload(offsetof(Constants, previous_view_projection), offsetof(Constants, scene_size));
        upload(offsetof(Constants, jitter_in_clip), kSlotBytes);
        if (is_first) {
            upload(offsetof(Constants, light), offsetof(Constants, previous_view_projection));
            upload(offsetof(Constants, scene_size), offsetof(Constants, jitter_in_clip));
        }
        memory_barrier(commands);
    }

    void record_stage(size_t stage, VkCommandBuffer commands, const Slot& slot, const FrameContext& frame) const {
        if (stage < 2 && frame.number == options_.loading) {
            return;
        }
        if (stage == 0) {
            if (options_.times) {
                vkCmdResetQueryPool(commands, slot.clock, 0, 2);
                vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.clock, 0);
            }
            if (options_.staged || (options_.primed && !slot.recorded)) {
                upload_constants(commands, frame.constants_offset, !slot.recorded);
            }
            renderer_->draw_opaque(commands, frame);
        } else if (stage == 1) {
            renderer_->draw_effects(commands, frame);
        } else if (stage == 2) {
            renderer_->finish(commands, frame);
            if (options_.times) {
                vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.clock, 1);
            }
        } else {
            renderer_->draw_gizmo(commands, frame);
            read_back(commands, slot);
        }
    }

    void record_frame(const Slot& slot, const FrameContext& frame) const {
        if (options_.in_order) {
            for (size_t stage = 0; stage < slot.stages.size(); ++stage) {
                record(slot.stages[stage], true, [&] { record_stage(stage, slot.stages[stage], slot, frame); });
            }
            return;
        }
        if (!options_.threads) {
            record(slot.stages[0], !options_.replay, [&] {
                for (size_t stage = 0; stage < slot.stages.size(); ++stage) {
                    record_stage(stage, slot.stages[0], slot, frame);
                }
            });
            return;
        }
        // The worst order that threads could finish in, every time.
        for (size_t stage = slot.stages.size(); stage-- > 0;) {
            std::thread([&] {
                record(slot.stages[stage], true, [&] { record_stage(stage, slot.stages[stage], slot, frame); });
            }).join();
        }
    }

    VkCommandBuffer inspection(Slot& slot) {
        if (slot.inspecting == VK_NULL_HANDLE) {
            const Targets& targets = renderer_->targets;
            slot.inspecting = gpu_.make_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
            record(slot.inspecting, false, [&] {
                blit(slot.inspecting, targets.albedo, options_.size, targets.stretched, options_.size,
                     VK_IMAGE_LAYOUT_GENERAL);
            });
        }
        return slot.inspecting;
    }

    void draw_frame(Slot& slot, uint32_t frame) {
        Scene scene(options_, frame);
        if (upscaling_ != nullptr) {
            upscaling_->begin_frame(frame, scene);
        }
        const uint32_t offset = frame % kSlots * kSlotBytes;
        if (!options_.replay || !slot.recorded || frame < options_.settle) {
            const double start = milliseconds();
            const bool is_counted = frame + 1 == options_.frames;
            if (is_counted) toggle_counting();
            record_frame(slot, {scene, offset, slot.secondary, frame == options_.pause, frame});
            if (is_counted) toggle_counting();
            if (frame >= kUntimedFrames) recording_times_.push_back(milliseconds() - start);
        }
        if (options_.primed) std::memcpy(staging_.bytes + offset, &scene.constants, sizeof scene.constants);
        std::memcpy((options_.staged ? staging_ : constants_).bytes + offset, &scene.constants, sizeof scene.constants);
        std::vector run(slot.stages.begin(),
                        options_.threads || options_.in_order ? slot.stages.end() : slot.stages.begin() + 1);
        if (options_.inspect) run.push_back(inspection(slot));
        const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                  .commandBufferCount = static_cast<uint32_t>(run.size()),
                                  .pCommandBuffers = run.data()};
        check(vkQueueSubmit(gpu_.queue, 1, &submit, slot.done), "submit");
        slot.frame = frame;
        slot.recorded = true;
        slot.constants = scene.constants;
        check_constants(slot);
    }

    Options options_;
    Upscaling* upscaling_;
    Gpu gpu_;
    Buffer constants_, staging_;
    std::optional<Renderer> renderer_;
    std::array<Slot, kSlots> slots_;
    std::vector<VkSemaphore> shown_;
    std::vector<double> gpu_times_, recording_times_;  // in milliseconds
};

}  // namespace

int play(int count, char** arguments, Upscaling* upscaling) {
    try {
        const Options options = read_options(count, arguments);
        Game(options, upscaling).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "test game: %s\n", error.what());
        return 1;
    }
}

}  // namespace test_game

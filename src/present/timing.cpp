#include "present/timing.hpp"

#include <chrono>
#include <thread>

#include "present/present_timing_ext.hpp"

namespace vernier::present {
namespace {

// Reports that a driver holds for us: several frames' presents.
constexpr uint32_t kMostReports = 32;

// Its times are CLOCK_MONOTONIC's, as steady_clock's are wherever it is offered.
class GoogleTiming final : public Timing {
public:
    GoogleTiming(const Gpu& gpu, VkSwapchainKHR swapchain) : device_(gpu.device), swapchain_(swapchain) {
        gpu.load(get_duration_, "vkGetRefreshCycleDurationGOOGLE");
        gpu.load(get_past_, "vkGetPastPresentationTimingGOOGLE");
    }

    Refreshes read() override {
        Refreshes refreshes;
        VkRefreshCycleDurationGOOGLE cycle{};
        if (get_duration_(device_, swapchain_, &cycle) == VK_SUCCESS) {
            refreshes.duration = cycle.refreshDuration;
        }
        std::array<VkPastPresentationTimingGOOGLE, kMostReports> past{};
        uint32_t count = kMostReports;
        if (get_past_(device_, swapchain_, &count, past.data()) >= VK_SUCCESS && count > 0) {
            refreshes.time = past[count - 1].actualPresentTime;
        }
        return refreshes;
    }

    [[nodiscard]] bool is_ready() const override { return true; }

    const void* target(uint64_t time) override {
        target_ = {target_.presentID + 1, time};
        return &targets_;
    }

private:
    VkDevice device_;
    VkSwapchainKHR swapchain_;
    PFN_vkGetRefreshCycleDurationGOOGLE get_duration_ = nullptr;
    PFN_vkGetPastPresentationTimingGOOGLE get_past_ = nullptr;
    VkPresentTimeGOOGLE target_{};
    VkPresentTimesInfoGOOGLE targets_{VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE, nullptr, 1, &target_};
};

// Uses the one time domain that every driver has: a present stage's own, which is compared with our clock each frame.
class ExtTiming final : public Timing {
public:
    ExtTiming(const Gpu& gpu, VkSwapchainKHR swapchain, uint32_t stages)
        : device_(gpu.device), swapchain_(swapchain), stage_(nearest_to_refresh(stages)) {
        ext::SetQueueSize set_queue_size = nullptr;
        gpu.load(set_queue_size, "vkSetSwapchainPresentTimingQueueSizeEXT");
        gpu.load(get_properties_, "vkGetSwapchainTimingPropertiesEXT");
        gpu.load(get_domains_, "vkGetSwapchainTimeDomainPropertiesEXT");
        gpu.load(get_past_, "vkGetPastPresentationTimingEXT");
        gpu.load(get_timestamps_, "vkGetCalibratedTimestampsKHR");
        must(set_queue_size(device_, swapchain_, kMostReports), "make a queue for present times");
    }

    Refreshes read() override {
        Refreshes refreshes;
        ext::TimingProperties properties;
        if (get_properties_(device_, swapchain_, &properties, nullptr) == VK_SUCCESS) {
            refreshes.duration = properties.refresh_duration;
            if (properties.refresh_interval != 0) {
                refreshes.variable = properties.refresh_interval == UINT64_MAX;
            }
        }
        find_domain();
        compare_clocks();
        refreshes.time = read_past();
        return refreshes;
    }

    [[nodiscard]] bool is_ready() const override { return lead_.has_value(); }

    const void* target(uint64_t time) override {
        if (!domain_id_) {
            return nullptr;
        }
        // A present that asks for a report when the driver's queue is full would fail.
        const bool asks = stage_ != ext::kQueueOperationsEnd && awaited_reports_ < kMostReports;
        awaited_reports_ += asks ? 1 : 0;
        target_ = {.time = lead_ && time != 0 ? time + *lead_ : 0,
                   .domain_id = *domain_id_,
                   .queried_stages = asks ? stage_ : 0,
                   .domain_stage = stage_};
        return &targets_;
    }

private:
    static uint32_t nearest_to_refresh(uint32_t stages) {
        for (const uint32_t stage : {ext::kFirstPixelOut, ext::kFirstPixelVisible, ext::kRequestDequeued}) {
            if ((stages & stage) != 0) {
                return stage;
            }
        }
        return ext::kQueueOperationsEnd;
    }

    // It may change at any time, as when the window moves to another display.
    void find_domain() {
        constexpr uint32_t kMostDomains = 16;
        std::array<VkTimeDomainEXT, kMostDomains> domains{};
        std::array<uint64_t, kMostDomains> ids{};
        ext::TimeDomains listed{.count = kMostDomains, .domains = domains.data(), .ids = ids.data()};
        std::optional<uint64_t> found;
        if (get_domains_(device_, swapchain_, &listed, nullptr) >= VK_SUCCESS) {
            for (uint32_t index = 0; index < listed.count && !found; ++index) {
                found = domains[index] == ext::kStageLocalDomain ? std::optional(ids[index]) : std::nullopt;
            }
        }
        if (found != domain_id_) {
            domain_id_ = found;
            lead_.reset();
        }
    }

    void compare_clocks() {
        constexpr uint64_t kLongestReading = 200'000;  // nanoseconds; in a longer one the thread was interrupted
        if (!domain_id_) {
            return;
        }
        const ext::SwapchainClock clock{.swapchain = swapchain_, .stage = stage_, .domain_id = *domain_id_};
        const VkCalibratedTimestampInfoEXT info{VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, &clock,
                                                ext::kStageLocalDomain};
        uint64_t theirs = 0;
        uint64_t deviation = 0;
        const uint64_t before = now();
        const VkResult result = get_timestamps_(device_, 1, &info, &theirs, &deviation);
        const uint64_t taken = now() - before;
        if (result == VK_SUCCESS && taken < kLongestReading) {
            lead_ = theirs - (before + taken / 2);
        }
    }

    uint64_t read_past() {
        std::array<ext::StageTime, kMostReports> times{};
        std::array<ext::PastPresent, kMostReports> presents{};
        for (uint32_t index = 0; index < kMostReports; ++index) {
            presents[index] = {.stage_count = 1, .stages = &times[index]};
        }
        const ext::PastQuery query{.swapchain = swapchain_};
        ext::PastPresents past{.count = kMostReports, .presents = presents.data()};
        if (get_past_(device_, &query, &past) < VK_SUCCESS) {
            return 0;
        }
        awaited_reports_ -= std::min(past.count, awaited_reports_);
        uint64_t latest = 0;
        for (uint32_t index = 0; index < past.count; ++index) {
            if (lead_ && presents[index].domain_id == domain_id_ && times[index].time != 0) {
                latest = times[index].time - *lead_;
            }
        }
        return latest;
    }

    VkDevice device_;
    VkSwapchainKHR swapchain_;
    uint32_t stage_;
    ext::GetTimingProperties get_properties_ = nullptr;
    ext::GetTimeDomains get_domains_ = nullptr;
    ext::GetPastPresents get_past_ = nullptr;
    PFN_vkGetCalibratedTimestampsEXT get_timestamps_ = nullptr;
    std::optional<uint64_t> domain_id_;
    std::optional<uint64_t> lead_;  // of the domain's clock over ours, modulo 2^64
    uint32_t awaited_reports_ = 0;
    ext::Target target_;
    ext::Targets targets_{.targets = &target_};
};

}  // namespace

uint64_t now() {
    return static_cast<uint64_t>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

void sleep_until(uint64_t time) {
#ifdef _WIN32
    constexpr uint64_t kOversleep = 2'000'000;  // nanoseconds, with timeBeginPeriod(1)
#else
    constexpr uint64_t kOversleep = 0;
#endif
    for (uint64_t present = now(); present < time; present = now()) {
        if (time - present > kOversleep) {
            std::this_thread::sleep_for(std::chrono::nanoseconds(time - present - kOversleep));
        } else {
            std::this_thread::yield();
        }
    }
}

std::unique_ptr<Timing> Timing::make(const Gpu& gpu, const vnr_presenter_swapchain& swapchain) {
    switch (swapchain.timing) {
        case VNR_PRESENT_TIMING_NONE:
            return nullptr;
        case VNR_PRESENT_TIMING_GOOGLE:
            return std::make_unique<GoogleTiming>(gpu, swapchain.swapchain);
        case VNR_PRESENT_TIMING_EXT:
            return std::make_unique<ExtTiming>(gpu, swapchain.swapchain, swapchain.timing_stages);
    }
    throw Failure(VNR_ERROR_VALUE, "timing is " + std::to_string(swapchain.timing) + ", which has no meaning.");
}

}  // namespace vernier::present

#include "present/presenter.hpp"

#include <cmath>

namespace vernier::present {
namespace {

constexpr float kUsualRefreshRate = 60;
constexpr uint32_t kDefaultMultiplier = 2;
constexpr float kLatencyFrames = 16;
// For each frame with none generated. Only generating measures its cost, so one slow reading must not stop it for good.
constexpr float kIdleCostMemory = 0.998F;
// A reported refresh that changes by a smaller share is the same one, measured again.
constexpr double kLeastRefreshChange = 0.001;
// The pacer's gaps on a fixed display are whole refreshes, so one below this many is a single refresh.
constexpr float kSingleRefresh = 1.5;

float milliseconds_from(uint64_t from, uint64_t to) { return to > from ? static_cast<float>(to - from) / 1e6F : 0; }

// The pacer is called with the lock held, so it must not call the host's log itself.
void must_pace(vnr_result result) {
    if (result != VNR_OK) {
        throw Failure(result, vnr_error_message());
    }
}

uint32_t multiplier_of(const vnr_pacer_desc& pacing) {
    return pacing.multiplier == 0 ? kDefaultMultiplier : pacing.multiplier;
}

// The pacer's moments follow its times, and it may have stepped up or down since the batch was made. Each present takes
// the nearest picture that leaves one for those after it, if there are enough.
uint32_t nearest_generated(const Batch& batch, float moment, uint32_t first_unused, uint32_t presents_after) {
    const auto nearest = static_cast<uint32_t>(std::lround(moment * static_cast<float>(batch.generated_count + 1)));
    const uint32_t last = batch.generated_count - std::min(batch.generated_count, presents_after + 1);
    return std::max(std::min(std::max(nearest, 1U) - 1, last), first_unused);
}

}  // namespace

Presenter::Presenter(const vnr_presenter_desc& desc, UniqueDevice device)
    : user_(desc.user),
      presented_(desc.presented),
      device_(std::move(device)),
      gpu_(desc),
      generator_(gpu_, *device_, *desc.context),
      pacing_(desc.pacing) {
    const vnr_pacer_desc pacing = pacing_for_display(pacing_);
    must_pace(vnr_pacer_create(&pacing, nullptr, out(pacer_)));
    while (jobs_.size() < kHeldFrames + 1) {
        jobs_.emplace_back(gpu_);
    }
    try {
        watcher_ = std::thread([this] {
            for (uint64_t number = 1; await([&] { return called_ >= number; }); ++number) {
                attempt([&] { watch(number); });
                advance(scheduled_, number);
            }
        });
        shower_ = std::thread([this] {
            for (uint64_t number = 1;
                 await([&] { return submitted_ >= number && (scheduled_ >= number || job_of(number).passes_through); });
                 ++number) {
                attempt([&] { show(number); });
                advance(queued_, number);
                advance(shown_, number);
            }
        });
    } catch (...) {
        stop();
        throw;
    }
}

Presenter::~Presenter() {
    drain();
    stop();
}

void Presenter::stop() {
    {
        const Lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread* thread : {&watcher_, &shower_}) {
        if (thread->joinable()) {
            thread->join();
        }
    }
}

void Presenter::advance(uint64_t& counter, uint64_t number) {
    const Lock lock(mutex_);
    counter = number;
    changed_.notify_all();
}

template <typename Condition>
bool Presenter::await(const Condition& condition) {
    Lock lock(mutex_);
    changed_.wait(lock, [&] { return stopping_ || condition(); });
    return !stopping_;
}

template <typename Work>
void Presenter::attempt(const Work& work) {
    if (std::optional<Failure> failure = failure_of(work)) {
        const Lock lock(mutex_);
        if (!failure_) {
            failure_ = std::move(failure);
        }
    }
}

void Presenter::throw_failure() const {
    const Lock lock(mutex_);
    if (failure_) {
        throw Failure(*failure_);
    }
}

// ---- On the host's thread ----

void Presenter::drain() {
    await([&] { return retired() == called_; });
    if (swapchain_) {
        attempt([&] { swapchain_->wait_for_copies(); });
    }
}

void Presenter::flush() {
    drain();
    throw_failure();
}

void Presenter::set_swapchain(const vnr_presenter_swapchain* swapchain) {
    if (swapchain != nullptr) {
        require(checked(swapchain, "swapchain").swapchain, "swapchain->swapchain");
    }
    drain();
    swapchain_.reset();
    generator_.drop_pictures();
    if (swapchain != nullptr) {
        throw_failure();
        generator_.resize(*swapchain);
        generator_.prepare(multiplier_of(pacing_));
        swapchain_.emplace(gpu_, *swapchain);
    }
    const Refreshes refreshes = swapchain_ ? swapchain_->read_refreshes() : Refreshes{};
    const Lock lock(mutex_);
    status_.swapchain_result = VK_SUCCESS;
    status_.memory_bytes = generator_.memory_bytes();
    refreshes_ = {};
    note_refreshes(refreshes);
}

void Presenter::configure(const vnr_pacer_desc& pacing) {
    if (swapchain_ && pacing.multiplier <= VNR_MAX_PACER_MULTIPLIER) {
        generator_.prepare(multiplier_of(pacing));
    }
    const Lock lock(mutex_);
    const vnr_pacer_desc for_display = pacing_for_display(pacing);
    must_pace(vnr_pacer_configure(pacer_.get(), &for_display));
    pacing_ = pacing;
    status_.memory_bytes = generator_.memory_bytes();
}

void Presenter::present(const vnr_presenter_frame& frame) {
    throw_failure();
    if (!swapchain_) {
        throw Failure(VNR_ERROR_NULL, "The presenter has no swapchain: call vnr_presenter_set_swapchain.");
    }
    if (frame.wait_semaphore_count > 0) {
        require(frame.wait_semaphores, "wait_semaphores");
    }
    generator_.check(frame);

    const uint64_t number = called_ + 1;
    Job& job = job_of(number);
    job.called_time = now();
    job.drawn.submit({frame.wait_semaphores, frame.wait_semaphore_count}, VK_NULL_HANDLE);
    advance(called_, number);
    await([&] { return retired() + kHeldFrames >= number; });
    job.admitted_time = now();

    const vnr_presenter_status before = status();
    const uint32_t multiplier = before.swapchain_result < VK_SUCCESS ? 1 : before.pacer.multiplier;
    std::optional<Failure> refusal;
    job.batch = {};
    job.is_menu = frame.frame == nullptr;
    job.passes_through = gpu_.shares_queue() && multiplier == 1;
    attempt([&] {
        const Batch batch = generator_.record(job.made.begin(), number, frame, multiplier, refusal);
        job.made.submit({}, frame.signal_semaphore);
        job.batch = batch;
    });
    advance(submitted_, number);
    if (job.passes_through) {
        await([&] { return shown_ >= number; });
    }
    throw_failure();
    if (refusal) {
        throw Failure(*refusal);
    }
}

void Presenter::yield() {
    if (gpu_.shares_queue()) {
        Lock lock(mutex_);
        const uint64_t start = now();
        changed_.wait(lock, [this, latest = submitted_] { return queued_ >= latest; });
        yielded_milliseconds_ += milliseconds_from(std::max(start, made_time_), now());
    }
}

vnr_presenter_status Presenter::status() const {
    const Lock lock(mutex_);
    vnr_presenter_status status = status_;
    vnr_pacer_get_status(pacer_.get(), &status.pacer);
    status.refresh_rate = pacing_for_display(pacing_).refresh_rate;
    return status;
}

// ---- With the lock held ----

vnr_pacer_desc Presenter::pacing_for_display(vnr_pacer_desc pacing) const {
    if (pacing.refresh_rate == 0) {
        // A driver's figure must never make the pacer refuse: these are its limits.
        pacing.refresh_rate = refreshes_.duration != 0
                                  ? std::clamp(1e9F / static_cast<float>(refreshes_.duration), 1.0F, 10000.0F)
                                  : kUsualRefreshRate;
        pacing.variable_refresh = refreshes_.variable.value_or(pacing.variable_refresh);
    }
    return pacing;
}

void Presenter::note_refreshes(const Refreshes& refreshes) {
    const double ratio =
        static_cast<double>(refreshes.duration) / static_cast<double>(std::max<uint64_t>(refreshes_.duration, 1));
    // Of a variable display, some drivers report the cycle that it happens to run at.
    const bool stays_variable = refreshes.variable.value_or(false) && refreshes_.variable.value_or(false);
    const bool is_new = refreshes_.duration == 0 || ratio < 1 - kLeastRefreshChange ||
                        (ratio > 1 + kLeastRefreshChange && !stays_variable);
    if (refreshes.duration != 0 && is_new) {
        refreshes_.duration = refreshes.duration;
    }
    if (refreshes.variable) {
        refreshes_.variable = refreshes.variable;
    }
    if (refreshes.time != 0) {
        refreshes_.time = refreshes.time;
    }
    const vnr_pacer_desc pacing = pacing_for_display(pacing_);
    must_pace(vnr_pacer_configure(pacer_.get(), &pacing));
}

// ---- The watcher ----

void Presenter::watch(uint64_t number) {
    Job& job = job_of(number);
    attempt([&] { job.drawn.wait(); });
    const uint64_t drawn_time = now();
    await([&] { return submitted_ >= number; });
    job.schedule = {.presents = {{.moment = 1}}, .count = 1};
    job.made.wait();
    const uint64_t made_time = now();

    const Lock lock(mutex_);
    made_time_ = made_time;
    const uint64_t finish_time = std::max(drawn_time, job.admitted_time);
    if (job.batch.generated_count > 0) {
        status_.generation_milliseconds = milliseconds_from(finish_time, made_time);
    } else {
        status_.generation_milliseconds *= kIdleCostMemory;
    }
    // Yielding, or waiting for room, holds a game up only once its GPU has nothing left to do.
    const vnr_pacer_frame frame{
        .finish_time = finish_time,
        .refresh_time = std::exchange(refreshes_.time, 0),
        .generation_milliseconds = status_.generation_milliseconds,
        .blocked_milliseconds = std::exchange(yielded_milliseconds_, 0.0F) +
                                milliseconds_from(std::max(drawn_time, job.called_time), job.admitted_time)};
    must_pace(vnr_pacer_schedule(pacer_.get(), &frame, &job.schedule));
}

// ---- The shower ----

void Presenter::show(uint64_t number) {
    const Job& job = job_of(number);
    const Batch& batch = job.batch;
    const vnr_schedule schedule = job.passes_through || job.is_menu ? vnr_schedule{.count = 1} : job.schedule;
    const uint32_t real = schedule.count - 1;
    bool goes_on = batch.real != nullptr;
    for (uint32_t index = 0, unused = 0; goes_on && index < real && unused < batch.generated_count; ++index) {
        const uint32_t chosen = nearest_generated(batch, schedule.presents[index].moment, unused, real - index - 1);
        goes_on = show_picture(number, schedule, index, *batch.generated[chosen], batch.moment_of(chosen));
        unused = chosen + 1;
    }
    goes_on = goes_on && show_picture(number, schedule, real, *batch.real, 1);
    advance(queued_, number);
    // On one queue, the order of submission keeps the next frames from overwriting these pictures.
    if (!gpu_.shares_queue()) {
        swapchain_->wait_for_copies();
    }
    const Refreshes refreshes = swapchain_->read_refreshes();
    const Lock lock(mutex_);
    status_.dropped_frames += goes_on ? 0 : 1;
    note_refreshes(refreshes);
}

bool Presenter::show_picture(uint64_t number, const vnr_schedule& schedule, uint32_t index, const Picture& picture,
                             float moment) {
    const vnr_present& planned = schedule.presents[index];
    bool sleeps = !swapchain_->keeps_times();
    if (sleeps && index > 0) {
        // FIFO itself keeps a gap of one refresh, and better than a sleep could.
        const Lock lock(mutex_);
        const vnr_pacer_desc pacing = pacing_for_display(pacing_);
        const float gap = milliseconds_from(schedule.presents[index - 1].display_time, planned.display_time);
        sleeps = pacing.variable_refresh || gap * pacing.refresh_rate / 1000 > kSingleRefresh;
    }

    bool is_shown = false;
    uint64_t time = 0;
    attempt([&] {
        if (!swapchain_->fill(picture)) {
            return;
        }
        if (sleeps) {
            if (index > 0) {
                advance(queued_, number);
            }
            sleep_until(planned.present_time);
        }
        time = now();
        is_shown = swapchain_->present(planned.present_time);
    });
    const bool is_real = index + 1 == schedule.count;
    if (is_shown && presented_ != nullptr) {
        const vnr_presented presented{number, sleeps ? time : std::max(time, planned.display_time), moment};
        presented_(user_, &presented);
    }
    const Lock lock(mutex_);
    status_.swapchain_result = swapchain_->result();
    (is_real ? status_.real_presents : status_.generated_presents) += is_shown ? 1 : 0;
    if (is_shown && is_real) {
        const float late = planned.display_time != 0 ? milliseconds_from(planned.display_time, time) : 0;
        const float latency = schedule.added_latency_milliseconds + late;
        status_.added_latency_milliseconds += (latency - status_.added_latency_milliseconds) / kLatencyFrames;
    }
    return is_shown;
}

}  // namespace vernier::present

#include "layer/temporal/temporal.hpp"

#include <chrono>

#include "layer/log.hpp"
#include "layer/settings.hpp"
#include "layer/temporal/follower.hpp"
#include "layer/vendors/needs.hpp"

namespace vernier::layer {
namespace {

class Temporal : public Observer {
public:
    explicit Temporal(Device& device) : device_(device), file_(settings().profile) { reload(); }

    std::shared_ptr<Listener> listen(CommandBuffer& commands) override {
        const std::shared_ptr<Director> current = director();
        return current ? std::make_shared<Follower>(current, commands) : nullptr;
    }

    void before_unheard_submit(CommandBuffer& /*commands*/) override {
        if (const std::shared_ptr<Director> current = director()) current->note_unheard_submission();
    }

    void before_present(Queue& /*queue*/) override {
        if (const std::shared_ptr<Director> current = director()) current->note_present();
    }

    std::optional<GenerationInputs> generation_inputs() override {
        const std::shared_ptr<Director> current = director();
        return current ? current->take_generation_inputs() : std::nullopt;
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds kPollingPeriod{100};

    std::shared_ptr<Director> director() {
        const std::scoped_lock lock(mutex_);
        if (const Clock::time_point now = Clock::now(); now >= next_look_) {
            next_look_ = now + kPollingPeriod;
            if (stamp() != stamp_) reload();
        }
        return director_;
    }

    [[nodiscard]] std::pair<std::filesystem::file_time_type, uintmax_t> stamp() const {
        std::error_code ignored;
        return {std::filesystem::last_write_time(file_, ignored), std::filesystem::file_size(file_, ignored)};
    }

    void reload() {
        stamp_ = stamp();
        ProfileReading reading = read_profile_file(file_);
        for (const std::string& mistake : reading.mistakes) log(mistake);
        if (reading.profile) apply_upscaler_variable(*reading.profile);
        if (!reading.profile) {
            log(director_ ? "the last sound profile stays in use" : "the game runs without a profile");
        } else if (!director_ || director_->profile != *reading.profile) {
            const bool enabled = reading.profile->upscale.enabled;
            log("read " + file_.string() + (enabled ? "" : ", which turns upscaling off"));
            director_ = enabled ? std::make_shared<Director>(device_, std::move(*reading.profile)) : nullptr;
        }
    }

    Device& device_;
    const std::filesystem::path file_;
    std::mutex mutex_;
    Clock::time_point next_look_;
    std::pair<std::filesystem::file_time_type, uintmax_t> stamp_;
    std::shared_ptr<Director> director_;
};

}  // namespace

std::unique_ptr<Observer> make_temporal(Device& device) { return std::make_unique<Temporal>(device); }

}  // namespace vernier::layer

// How `auto` gets from made-up times to a pick: with noise, hitches, changing clocks, late results and wrong rules.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <random>
#include <set>
#include <string>

#include "control/auto/search.hpp"
#include "core/registry.hpp"
#include "vernier/vernier.hpp"

namespace vernier::choosing {
namespace {

using Candidate = vnr_auto_candidate;

class AutoSearch : public testing::Test, FormChecker {
protected:
    static constexpr size_t kDelay = 12;  // trials, between starting one and learning its time

    vnr_result check(const vnr_context_desc& desc, vernier::Setup& setup) const override {
        const bool is_quality = desc.upscaler == vnr_upscaler_find("quality");
        return setup.init(desc, is_quality ? &quality_ : nullptr);
    }

    // `disturbance` multiplies the time of the trial with that number.
    const Candidate* run(const std::function<float(size_t)>& disturbance = [](size_t) { return 1.0F; }) {
        candidates_ = {};
        vernier::check(candidates_.init(gpu_, &desc_, &wishes_, *this));
        Search search(candidates_);
        trials_ = 0;
        built_.clear();
        do {
            built_.insert(search.runners().begin(), search.runners().end());
            std::deque<std::pair<Race::Trial, float>> flights;
            while (search.race().next() || !flights.empty()) {
                const std::optional<Race::Trial> trial = search.race().next();
                if (trial) {
                    search.race().start(*trial);
                    flights.emplace_back(*trial, truth_(*search.runners()[trial->runner]) * disturbance(trials_++));
                }
                if (!trial || flights.size() > kDelay) {
                    search.race().report(flights.front().first, flights.front().second);
                    flights.pop_front();
                }
            }
        } while (search.advance());
        return search.winner();
    }

    // The pick's true time over that of the fastest on its rung.
    float excess(const Candidate& pick) const {
        float fastest = truth_(pick);
        for (const Candidate& other : candidates_.all()) {
            fastest = other.rung == pick.rung ? std::min(fastest, truth_(other)) : fastest;
        }
        return truth_(pick) / fastest;
    }

    [[nodiscard]] size_t built(const std::string& id) const {
        return std::ranges::count_if(built_, [&](const Candidate* form) { return form->upscaler->id == id; });
    }

    static float usual_time(const Candidate& form) {
        const std::string id = form.upscaler->id;
        if (id == "vernier.neural") {
            return 14.0F;
        }
        return id == "vernier.quality" ? 3.0F : id == "vernier.fast" ? 2.0F : id == "vernier.spatial" ? 1.2F : 0.5F;
    }

    // The rules' favourite, compute in fp32 with gathers, is the worst: the best is 29% quicker.
    static float contrary_time(const Candidate& form) {
        const vnr_options& options = form.options;
        return usual_time(form) * (options.stage == VNR_STAGE_FRAGMENT ? 0.9F : 1.0F) *
               (options.precision == VNR_PRECISION_FP16 ? 0.85F : 1.0F) *
               (options.fetch == VNR_FETCH_PLAIN ? 0.93F : 1.0F);
    }

    Technique quality_ = *technique_of(vnr_upscaler_find("quality"));
    const char* gpu_ = "GeForce GTX 1060";
    vnr_context_desc desc_{.display_size = {3840, 2160}, .max_render_size = {1920, 1080}};
    vnr_auto_desc wishes_{.either_stage = true};
    std::function<float(const Candidate&)> truth_ = contrary_time;
    Candidates candidates_;
    size_t trials_ = 0;
    std::set<const Candidate*> built_;
};

TEST_F(AutoSearch, FindsTheBestThatFitsHoweverWrongTheRulesAre) {
    for (const char* gpu : {"GeForce GTX 1060", "NVIDIA H100", "llvmpipe", "Adreno (TM) 740"}) {
        // Each of these fits only in its fastest form, but for the last.
        for (const auto& [budget, id] : {std::pair{14.5F, "vernier.neural"},
                                         {2.2F, "vernier.quality"},
                                         {1.45F, "vernier.fast"},
                                         {0.9F, "vernier.spatial"},
                                         {0.46F, "vernier.bilinear"},
                                         {0.01F, "vernier.bilinear"}}) {
            gpu_ = gpu;
            wishes_.budget_milliseconds = budget;
            const Candidate& pick = *run();
            EXPECT_STREQ(pick.upscaler->id, id) << gpu << " within " << budget;
            EXPECT_EQ(excess(pick), 1.0F) << gpu << " within " << budget;
            EXPECT_FLOAT_EQ(pick.measured_milliseconds, truth_(pick));
        }
    }
}

TEST_F(AutoSearch, BuildsOneFormOfASlowStageAndNoneOfALowerRung) {
    truth_ = [](const Candidate& form) { return form.options.stage == VNR_STAGE_FRAGMENT ? 3.6F : 0.135F; };
    desc_.inference = VNR_INFERENCE_MATRICES;  // which rules neural out
    const Candidate& pick = *run();
    EXPECT_EQ(&pick, &candidates_.by_rules());  // which wins a tie
    EXPECT_EQ(built("vernier.quality"), 5U);
    EXPECT_EQ(built_.size(), 5U);
    EXPECT_LT(trials_, 80U);
}

TEST_F(AutoSearch, NeverRunsWhatIsFarOverTheBudget) {
    gpu_ = "Adreno (TM) 610";
    truth_ = [](const Candidate& form) { return form.estimated_milliseconds; };
    wishes_.budget_milliseconds = 8;
    EXPECT_STREQ(run()->upscaler->id, "vernier.bilinear");
    EXPECT_EQ(built_.size(), built("vernier.bilinear"));
}

TEST_F(AutoSearch, StaysWithinFivePercentThroughNoiseHitchesAndLostTimes) {
    int misses = 0;
    for (uint32_t seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const auto chance = [&] { return static_cast<float>(random() % 1000) / 1000; };
        const Candidate& pick = *run([&](size_t) {
            const float noise = 0.93F + 0.14F * chance();
            const float event = chance();
            return event < 0.1F ? 4 * noise : event < 0.15F ? 0.0F : noise;
        });
        EXPECT_STREQ(pick.upscaler->id, "vernier.quality") << seed;
        misses += excess(pick) > 1.05F ? 1 : 0;
    }
    EXPECT_LE(misses, 1);
}

TEST_F(AutoSearch, ARunOfHitchesDoesNotCostAStageItsPlace) {
    int fragment_trials = 0;
    truth_ = [&](const Candidate& form) {
        const bool hitches = form.options.stage == VNR_STAGE_FRAGMENT && ++fragment_trials <= 5;
        return contrary_time(form) * (hitches ? 4.0F : 1.0F);
    };
    EXPECT_EQ(run()->options.stage, VNR_STAGE_FRAGMENT);
}

TEST_F(AutoSearch, ChangingClocksFavourNoForm) {
    const std::function<float(size_t)> clocks[] = {
        [](size_t trial) { return 1 + 4 * std::pow(0.95F, static_cast<float>(trial)); },  // waking up
        [](size_t trial) { return 1 + 0.002F * static_cast<float>(trial); },              // getting hot
        [](size_t trial) { return trial / 21 % 2 == 0 ? 1.0F : 1.4F; },                   // hunting
        [](size_t trial) { return trial % 4 == 0 ? 1.2F : 1.0F; }};                       // cold caches
    for (const auto& clock : clocks) {
        const Candidate& pick = *run(clock);
        EXPECT_STREQ(pick.upscaler->id, "vernier.quality") << &clock - clocks;
        EXPECT_EQ(excess(pick), 1.0F) << &clock - clocks;
    }
}

TEST_F(AutoSearch, ARungThatWasTimedOnAnIdleGpuGetsAnotherChance) {
    const Candidate& pick = *run([&](size_t) { return built_.size() == built("vernier.quality") ? 3.0F : 1.0F; });
    EXPECT_STREQ(pick.upscaler->id, "vernier.quality");
}

TEST_F(AutoSearch, GivesUpSoonOnTimersThatDoNotWork) {
    for (const float time : {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN(), 1e12F}) {
        EXPECT_EQ(run([&](size_t) { return time; }), nullptr) << time;
        EXPECT_LT(trials_, 30U);
    }
}

TEST_F(AutoSearch, TheSinglePassOfFastCompetesOnlyNearRatioOne) {
    truth_ = [](const Candidate& form) { return usual_time(form) * (form.single_pass ? 0.8F : 1.0F); };
    wishes_.budget_milliseconds = 2.1F;
    const auto passes_at = [&](uint32_t largest_width, uint32_t smallest_width) {
        desc_.max_render_size = {largest_width, largest_width * 9 / 16};
        wishes_.min_render_size = {smallest_width, smallest_width * 9 / 16};
        const Candidate& pick = *run();
        EXPECT_STREQ(pick.upscaler->id, "vernier.fast");
        return std::pair(pick.options.passes, pick.single_pass);
    };
    EXPECT_EQ(passes_at(2954, 2954), std::pair(VNR_PASSES_ONE, true));    // ratio 1.3
    EXPECT_EQ(passes_at(2560, 2560), std::pair(VNR_PASSES_AUTO, false));  // 1.5
    EXPECT_EQ(passes_at(2954, 1920), std::pair(VNR_PASSES_AUTO, false));  // 1.3 to 2
    EXPECT_EQ(passes_at(3840, 1920), std::pair(VNR_PASSES_AUTO, true));   // 1 to 2
    truth_ = [](const Candidate& form) { return usual_time(form) * (form.single_pass ? 1.3F : 1.0F); };
    EXPECT_EQ(passes_at(3840, 3840), std::pair(VNR_PASSES_TWO, false));
}

TEST_F(AutoSearch, TheSinglePassOfQualityIsARungAboveItsTwoPasses) {
    quality_.forms.single_pass_below = 1.15F;
    truth_ = [](const Candidate& form) { return usual_time(form) * (form.single_pass ? 2.5F : 1.0F); };
    const auto passes_within = [&](float budget, vnr_size render_size) {
        wishes_.budget_milliseconds = budget;
        desc_.max_render_size = render_size;
        const Candidate& pick = *run();
        EXPECT_STREQ(pick.upscaler->id, "vernier.quality");
        return std::pair(pick.options.passes, pick.single_pass);
    };
    EXPECT_EQ(passes_within(8, {3840, 2160}), std::pair(VNR_PASSES_AUTO, true));
    EXPECT_EQ(passes_within(7, {3840, 2160}), std::pair(VNR_PASSES_TWO, false));
    EXPECT_EQ(passes_within(8, {3200, 1800}), std::pair(VNR_PASSES_AUTO, false));
}

}  // namespace
}  // namespace vernier::choosing

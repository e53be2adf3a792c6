#include "check/moving_objects.hpp"

#include <fmt/core.h>

namespace vernier::tools::checker {

void judge_moving_objects(const Survey& survey, Report& report) {
    constexpr const char* kSubject = "moving objects";
    constexpr size_t kSamplesPerArrival = 1500;
    const Sightings& arrivals = survey.arrivals;
    if (!report.findings.empty()) {
        report.undecided.push_back({kSubject, "They cannot be tested until the other mistakes are put right."});
    } else if (survey.still_samples == 0) {
        report.undecided.push_back(
            {kSubject, "That takes still surfaces with motion vectors, in six frames without a cut."});
    } else if (arrivals.total * kSamplesPerArrival > survey.still_samples && arrivals.frames > 2) {
        Figure figure = arrivals.worst;
        figure.caption = "surfaces that have only just arrived";
        report.findings.push_back(
            {"motion_missing_on_objects",
             fmt::format("In {} frames, surfaces whose vectors say that they stand still lie where earlier frames saw "
                         "empty space.",
                         arrivals.frames),
             "Draw moving and animated objects into the motion image, with their previous transforms.",
             {figure}});
    } else {
        report.passed.push_back(
            {kSubject, fmt::format("{} of {} samples of still surfaces lie where there was empty space.",
                                   arrivals.total, survey.still_samples)});
    }
}

}  // namespace vernier::tools::checker

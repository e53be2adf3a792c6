// Finds objects that move, though their vectors say that they stand still.
#pragma once

#include "check/report.hpp"
#include "check/survey.hpp"

namespace vernier::tools::checker {

void judge_moving_objects(const Survey& survey, Report& report);

}  // namespace vernier::tools::checker

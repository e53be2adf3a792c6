#pragma once

#include "sequence/sequence.hpp"

namespace vernier::tools {

// Throws if writing `report` would replace the manifest or an image of the sequence that was read from `location`.
void require_separate_report(const std::filesystem::path& location, const Sequence& sequence,
                             const std::filesystem::path& report);

}  // namespace vernier::tools

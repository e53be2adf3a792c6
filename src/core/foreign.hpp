// A technique whose last pass has no shader, as another maker's library records it. src/vendor has all that there are.
#pragma once

#include "core/technique.hpp"

namespace vernier {

struct ForeignTechnique : Technique {
    const Technique* interpolator = nullptr;  // for contexts with this upscaler; null means Vernier's
};

// Null for any other technique.
inline const ForeignTechnique* as_foreign(const Technique& technique) {
    return technique.passes.back().shader == nullptr ? static_cast<const ForeignTechnique*>(&technique) : nullptr;
}

}  // namespace vernier

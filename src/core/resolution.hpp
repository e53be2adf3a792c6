// Which render sizes go with a display size.
#pragma once

#include "vernier/vernier.h"

namespace vernier {

inline constexpr uint32_t kMaxRatio = 3;

vnr_size smallest_render_size(vnr_size display_size);
vnr_size smallest_suggested_size(vnr_size display_size);

// Neither zero nor larger than `limit`. The names are for the message.
vnr_result check_size(vnr_size size, const char* field, vnr_size limit = {VNR_MAX_SIZE, VNR_MAX_SIZE},
                      const char* limit_name = "VNR_MAX_SIZE");

vnr_result check_ratio(vnr_size render_size, const char* field, vnr_size display_size);

}  // namespace vernier

// For a program in which another thread uses the device's queues, as the presenter's does.
#pragma once

#include <mutex>

namespace vernier::tools::gpu {

// Commands::submit and Device::wait_idle hold it.
inline std::mutex queue_lock;

}  // namespace vernier::tools::gpu

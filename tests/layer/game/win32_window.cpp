#include <windows.h>

#include "gpu.hpp"

// After the two headers that it needs.
#include <vulkan/vulkan_win32.h>

namespace test_game {

const char* Gpu::window_extension() { return VK_KHR_WIN32_SURFACE_EXTENSION_NAME; }

VkSurfaceKHR Gpu::open_window(VkExtent2D size) {
    HWND window = CreateWindowW(L"STATIC", L"", WS_POPUP | WS_VISIBLE, 0, 0, size.width, size.height, nullptr, nullptr,
                                nullptr, nullptr);
    at_end([window] { DestroyWindow(window); });
    const VkWin32SurfaceCreateInfoKHR info{VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR, nullptr, 0,
                                           GetModuleHandleW(nullptr), window};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(vkCreateWin32SurfaceKHR(instance, &info, nullptr, &surface), "create a surface");
    return surface;
}

}  // namespace test_game

#include <xcb/xcb.h>

#include <stdexcept>

#include "gpu.hpp"

// After the two headers that it needs.
#include <vulkan/vulkan_xcb.h>

namespace test_game {

const char* Gpu::window_extension() { return VK_KHR_XCB_SURFACE_EXTENSION_NAME; }

VkSurfaceKHR Gpu::open_window(VkExtent2D size) {
    xcb_connection_t* connection = xcb_connect(nullptr, nullptr);
    at_end([connection] { xcb_disconnect(connection); });
    if (xcb_connection_has_error(connection) != 0) {
        throw std::runtime_error("cannot open the display; try --headless");
    }
    const xcb_screen_t* screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
    const xcb_window_t window = xcb_generate_id(connection);
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, window, screen->root, 0, 0, size.width, size.height, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, nullptr);
    xcb_map_window(connection, window);
    xcb_flush(connection);

    const VkXcbSurfaceCreateInfoKHR surface_info{VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, nullptr, 0, connection,
                                                 window};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(vkCreateXcbSurfaceKHR(instance, &surface_info, nullptr, &surface), "create a surface");
    return surface;
}

}  // namespace test_game

// What the examples on Vulkan do as programs: each takes the name of a picture to write.
#pragma once

#include <array>
#include <exception>
#include <fstream>
#include <iostream>

#include "game.hpp"

namespace example {

// `screen` has four bytes a pixel, with red first.
inline void save_ppm(const gpu::Image& screen, VkImageLayout layout, const char* path) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    file << "P6 " << screen.desc().width << ' ' << screen.desc().height << " 255\n";
    for (const std::array<char, 4>& rgba : screen.read_back_as<std::array<char, 4>>(layout)) {
        file.write(rgba.data(), 3);
    }
    file.close();
}

inline int run_program(int argc, char** argv, void (*run)(const char* picture_path)) {
    if (argc != 2) {
        std::cerr << "usage: " << argv[0] << " OUTPUT.ppm\n";
        return 2;
    }
    try {
        run(argv[1]);
        return 0;
    } catch (const std::ios::failure&) {
        std::cerr << "Cannot write " << argv[1] << ".\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return 2;
}

}  // namespace example

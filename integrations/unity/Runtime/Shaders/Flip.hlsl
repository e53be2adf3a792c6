// The back buffer of Direct3D, Metal and Vulkan is upside down against Unity's textures. When the output is, so is
// every image of display size, since a draw writes them on one grid. It takes the place of the library's pre-rotation.
#ifndef VERNIER_FLIP_INCLUDED
#define VERNIER_FLIP_INCLUDED

#define swap_if_turned(pair) (pair)

#ifdef FSR1_SHARPEN
bool is_flipped() { return false; }  // it reads only an image that lies as its target does
#else
bool is_flipped() { return vernier_constants[VNR_CONSTANT_VECTORS - 1].x != 0.0; }
#endif

float2 upright_uv(float2 stored) { return float2(stored.x, is_flipped() ? 1.0 - stored.y : stored.y); }

int2 upright_pixel(int2 stored, int2 size) { return int2(stored.x, is_flipped() ? size.y - 1 - stored.y : stored.y); }

int2 rotated_pixel(int2 upright, int2 size) { return upright_pixel(upright, size); }

#endif

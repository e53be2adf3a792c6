#ifndef EXAMPLE_SCALE2X_H
#define EXAMPLE_SCALE2X_H

#include <vernier/vernier.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From then on, vnr_upscaler_find("scale2x") gives a pixel-art filter. */
vnr_result register_scale2x(void);

#ifdef __cplusplus
}
#endif

#endif

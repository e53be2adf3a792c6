// Upscales transparent pictures without fringes, whatever the upscaler.
//
// An upscaler that follows edges does not treat colour and alpha alike, so premultiplying is not enough: the quotient
// of the two would be too dark or too bright along every outline. Here they are upscaled apart, and wherever alpha
// changes, the colour is drawn toward that of a plain filter, for which weighting by alpha is exact.
#pragma once

#include "picture/picture.hpp"

namespace vernier::tools {

// Whether any pixel is less than opaque.
bool is_see_through(const Picture& picture);

// Gives invisible pixels the colour of the visible ones near them, so that an upscaler sees no edge there, and nothing
// that they hid. Premultiplied pixels hide nothing, and stay as they are.
void extend_visible_colors(const Pixels& pixels);

Pixels alpha_as_grey(const Pixels& pixels);

// `color` and `alpha` are upscaled from `source` and from alpha_as_grey(source). The result replaces `color`.
void join_alpha(const Pixels& source, const Pixels& alpha, const Pixels& color);

}  // namespace vernier::tools

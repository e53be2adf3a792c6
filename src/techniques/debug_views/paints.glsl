// A "paint" is a colour as it should look, 0 to 1 and roughly even to the eye. In HDR its 1 is display white.

vec3 encode_paint(vec3 paint) { return kToneMapped ? paint : paint * inversesqrt(paint * paint + kHeadroom); }

// Black, red, yellow and white, from 0 to 1.
vec3 heat_paint(float amount) { return saturate(amount * 3.0 - vec3(0.0, 1.0, 2.0)); }

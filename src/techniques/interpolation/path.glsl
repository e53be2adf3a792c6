// A texel of kPaths: how what lies at a position at the moment moves between the two frames.
struct Path {
    vec2 motion;
    float behind;  // the share of that motion that lies between the moment and the current frame
    float side;    // -1 if only the previous frame shows it, 1 if only the current one does, 0 if both do
};

vec4 to_texel(Path path) { return vec4(path.motion, path.behind, path.side); }
Path path_of(vec4 texel) { return Path(texel.xy, texel.z, texel.w); }

vec2 current_end(Path path, vec2 position) { return position - path.motion * path.behind; }
vec2 previous_end(Path path, vec2 position) { return current_end(path, position) + path.motion; }

// With the screen's edges taken into account.
float side_at(Path path, vec2 position) {
    bool is_shown = is_on_screen(current_end(path, position));
    bool was_shown = is_on_screen(previous_end(path, position));
    return is_shown == was_shown ? path.side : is_shown ? 1.0 : -1.0;
}

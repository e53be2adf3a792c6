// Pairs this frame's objects with the last one's. Two of a kind are a pair if each is the other's nearest.

const uint kTriangleBytes = 48;
// The longest step in a frame, as a share of the distance from the camera.
const float kLongestStep = 0.25;
// An object stays near its place in the world, or, less often, near its place before the camera. This weighs the
// squared distance of the second against the first.
const float kCostOfFollowing = 4.0;

void describe_object(uint object) {
    uint index = 0;
    for (uint end = draw_count; end - index > 1;) {
        uint middle = (index + end) / 2;
        if (draws[middle].first_object <= object) index = middle; else end = middle;
    }
    Draw draw = draws[index];
    uint instance = object - draw.first_object;
    uint triangles = draw.triangle_count;
    if (draw.counter != kNone) {
        uint written = stored_vertices[3 * draw.counter].x / kTriangleBytes;
        if (draw.expected == 0) triangles = min(triangles, written / draw.instance_count);
        else if (written != draw.expected) triangles = 0;
    }

    objects[object].projection = draw.projection;
    objects[object].first_triangle = draw.first_triangle + instance * triangles;
    objects[object].triangle_count = triangles;
    objects[object].first_number = draw.first_number + instance * draw.triangle_count;
    objects[object].first_rival = draw.first_rival;
    objects[object].rival_count = draw.rival_count;
    for (uint which = 0; which < kSamples; ++which) {
        vec4 clip = vertex_of(object, (2 * which + 1) * triangles / (2 * kSamples), which % 3);
        objects[object].samples[which] = clip;
        objects[object].carried[which] = object < current_object_count ? to_last_clip * clip : clip;
    }
}

float square(vec4 vector) { return dot(vector, vector); }

// Clip space serves as a metric, since it is the camera's own space with each axis scaled by about 1. Either object of
// a pair gets the very same cost.
void find_nearest(uint object) {
    Object own = objects[object];
    float least = 0.0;
    for (uint which = 0; which < kSamples; ++which) least += kLongestStep * kLongestStep * square(own.samples[which]);
    uint nearest = kNone;
    for (uint rival = own.first_rival; rival < own.first_rival + own.rival_count; ++rival) {
        float in_world = 0.0, before_camera = 0.0;
        for (uint which = 0; which < kSamples; ++which) {
            in_world += square(own.carried[which] - objects[rival].carried[which]);
            before_camera += square(own.samples[which] - objects[rival].samples[which]);
        }
        float cost = min(in_world, kCostOfFollowing * before_camera);
        if (cost < least && objects[rival].triangle_count == own.triangle_count) {
            least = cost;
            nearest = rival;
        }
    }
    objects[object].nearest = nearest;
    objects[object].cost = least;
}

// The last frame's object, or kNone. It goes by cost, so that copies which are drawn in one place all find theirs.
uint match_of(uint object) {
    uint nearest = objects[object].nearest;
    return nearest != kNone && objects[nearest].nearest != kNone && objects[object].cost <= objects[nearest].cost
               ? nearest
               : kNone;
}

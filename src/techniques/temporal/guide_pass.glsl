// The fragment form's first pass, at render size.

layout(location = 0) in vec2 span;

void main() {
    Guide guide = guide_sample(span, current_exposure());
    guide_target = guide.texels[0];
    TEMPORAL_IF_SECOND_GUIDE(second_guide_target = guide.texels[1];)
    state_target = guide.state;
}

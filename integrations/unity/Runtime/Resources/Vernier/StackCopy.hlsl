// Spelling out float4 keeps a phone from reading depth as a half.
Texture2D<float4> vernier_source;
float4 vernier_constants[1];  // xy: source texels for each target pixel

float4 Vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3.0 : -1.0, id == 2 ? 3.0 : -1.0, 0.5, 1.0);
}

float4 nearest_texel(float2 pixel) { return vernier_source.Load(int3(pixel * vernier_constants[0].xy, 0)); }

float4 ToColor(float4 position : SV_Position) : SV_Target { return nearest_texel(position.xy); }

float ToDepth(float4 position : SV_Position) : SV_Depth { return nearest_texel(position.xy).x; }

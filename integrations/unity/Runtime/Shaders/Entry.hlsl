// The entry points of every pass, round the main_() of its stage.

struct Varyings {
    float4 position : SV_Position;
#ifdef VNR_VARYING_0
    VNR_VARYING_TYPE_0 first : TEXCOORD0;
#endif
#ifdef VNR_VARYING_1
    VNR_VARYING_TYPE_1 second : TEXCOORD1;
#endif
};

#ifdef VNR_VERTEX

Varyings Vertex(uint index : SV_VertexID) {
    read_constants();
    gl_VertexIndex = (int)index;
    main_();

    Varyings varyings;
    // The shaders put y = -1 on the first row in memory. Only OpenGL's clip space does.
    varyings.position = float4(gl_Position.x, kOpenGL ? gl_Position.y : -gl_Position.y, gl_Position.zw);
#ifdef VNR_VARYING_0
    varyings.first = VNR_VARYING_0;
#endif
#ifdef VNR_VARYING_1
    varyings.second = VNR_VARYING_1;
#endif
    return varyings;
}

#else

struct Targets {
    float4 first : SV_Target0;
#ifdef VNR_TARGET_1
    float4 second : SV_Target1;
#endif
#ifdef VNR_TARGET_2
    float4 third : SV_Target2;
#endif
};

Targets Fragment(Varyings varyings) {
    read_constants();
    gl_FragCoord = varyings.position;
#ifdef VNR_VARYING_0
    VNR_VARYING_0 = varyings.first;
#endif
#ifdef VNR_VARYING_1
    VNR_VARYING_1 = varyings.second;
#endif
    main_();

    Targets targets;
    targets.first = VNR_TARGET_0;
#ifdef VNR_TARGET_1
    targets.second = VNR_TARGET_1;
#endif
#ifdef VNR_TARGET_2
    targets.third = VNR_TARGET_2;
#endif
#ifdef VNR_TARGET_3
#error No pass has had four targets so far.
#endif
    return targets;
}

#endif

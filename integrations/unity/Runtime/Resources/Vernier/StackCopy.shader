// Copies a base camera's colour and depth for its overlay cameras. Rows are addressed as they lie in memory, so
// neither pass depends on which way up the graphics API draws.
Shader "Hidden/Vernier/StackCopy"
{
    SubShader
    {
        Cull Off ZTest Always Blend Off

        Pass
        {
            Name "to colour"
            ZWrite Off

            HLSLPROGRAM
            #pragma target 3.5
            #pragma editor_sync_compilation
            #pragma vertex Vertex
            #pragma fragment ToColor
            #include "StackCopy.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "to depth"
            ZWrite On
            ColorMask 0
            Stencil { Ref 0 Comp Always Pass Replace } // or it would hold anything

            HLSLPROGRAM
            #pragma target 3.5
            #pragma editor_sync_compilation
            #pragma vertex Vertex
            #pragma fragment ToDepth
            #include "StackCopy.hlsl"
            ENDHLSL
        }
    }
}

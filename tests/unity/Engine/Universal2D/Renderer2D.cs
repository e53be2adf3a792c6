// Checked against URP 17.0, 17.3 and 17.5, Runtime/2D. Other versions are not confirmed.
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Vernier.Tests")]

namespace UnityEngine.Rendering.Universal;

public class Renderer2DData : ScriptableRendererData;

public class PixelPerfectCamera : MonoBehaviour;

sealed class Renderer2D : ScriptableRenderer;

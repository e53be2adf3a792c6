// Checked against Core RP 17.5: Common/ContextContainer.cs, Debugging/ProfilingScope.cs, Textures/RTHandle{,s}.cs,
// Utilities/CoreUtils.cs, Volume and XR/XRSystem.cs. Earlier versions are confirmed only by URP's calls to them.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using StandIn;

[assembly: InternalsVisibleTo("Unity.RenderPipelines.Universal.Runtime")]
[assembly: InternalsVisibleTo("Vernier.Tests")]

namespace UnityEngine.Rendering
{
    public abstract class ContextItem
    {
        public abstract void Reset();
    }

    public class ContextContainer : IDisposable
    {
        readonly Dictionary<Type, ContextItem> _items = [];

        public bool Contains<T>() where T : ContextItem, new() => _items.ContainsKey(typeof(T));
        public T Get<T>() where T : ContextItem, new() => (T)_items[typeof(T)];

        public T Create<T>() where T : ContextItem, new()
        {
            using var scope = Heap.Engine();
            _items.Add(typeof(T), new T());
            return Get<T>();
        }

        public void Dispose()
        {
            foreach (ContextItem item in _items.Values)
            {
                item.Reset();
            }
            _items.Clear();
        }
    }

    /// <summary>
    /// While it records, each pass takes a millisecond of the GPU and a tenth of the CPU, except in a release player.
    /// </summary>
    public class ProfilingSampler(string name)
    {
        bool _records;

        public string name { get; } = name;
#if ENABLE_PROFILER
        public bool enableRecording { set => _records = value; }
#else
        public bool enableRecording { set => _records = false; }
#endif
        public float gpuElapsedTime => _records ? 1 : 0;
        public float cpuElapsedTime => gpuElapsedTime / 10;
        public float inlineCpuElapsedTime => cpuElapsedTime;
    }

    public enum MSAASamples { None = 1, MSAA2x = 2, MSAA4x = 4, MSAA8x = 8 }

    public class RTHandle
    {
        internal RTHandle(RenderTexture texture) => rt = texture;

        public RenderTexture rt { get; private set; }

        public static implicit operator Texture(RTHandle handle) => handle?.rt;
        public static implicit operator RenderTexture(RTHandle handle) => handle?.rt;

        public void Release()
        {
            Object.Destroy(rt);
            rt = null;
        }
    }

    public static class RTHandles
    {
        public static RTHandle Alloc(in RenderTextureDescriptor descriptor, FilterMode filterMode = FilterMode.Point,
            TextureWrapMode wrapMode = TextureWrapMode.Repeat, bool isShadowMap = false, int anisoLevel = 1,
            float mipMapBias = 0, string name = "") =>
            new(new RenderTexture(descriptor) { filterMode = filterMode, wrapMode = wrapMode, name = name });

        public static void Release(RTHandle rth) => rth?.Release();
    }

    public static class CoreUtils
    {
        public static Material CreateEngineMaterial(Shader shader) =>
            new(shader) { hideFlags = HideFlags.HideAndDontSave };
        public static void Destroy(Object obj) => Object.Destroy(obj);
    }

    public static class HDROutputUtils
    {
        public struct HDRDisplayInformation
        {
            public float paperWhiteNits;
        }
    }

    public class VolumeComponent : ScriptableObject
    {
        public bool active = true;
    }

    public class VolumeParameter<T>
    {
        public virtual T value { get; set; }
    }

    public class FloatParameter : VolumeParameter<float>;

    public sealed class VolumeStack
    {
        internal Dictionary<Type, VolumeComponent> Components { get; } = [];

        public T GetComponent<T>() where T : VolumeComponent => Components.GetValueOrDefault(typeof(T)) as T;
    }

    public sealed class VolumeManager
    {
        public static VolumeManager instance { get; } = new();
        public VolumeStack stack { get; set; }
    }
}

namespace UnityEngine.Experimental.Rendering
{
    public static class XRSystem
    {
        public static bool displayActive => Platform.Current.Headset;
    }

    public class XRPass
    {
        public bool enabled { get; internal init; }
    }
}

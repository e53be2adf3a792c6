// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/{Scripting,Serialization,PropertyDrawer}.
using System;

namespace UnityEngine
{
    public sealed class SerializeField : Attribute;

    public sealed class HideInInspector : Attribute;

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DisallowMultipleComponent : Attribute;

    public sealed class AddComponentMenu(string menuName) : Attribute
    {
        public string componentMenu => menuName;
    }

    [AttributeUsage(AttributeTargets.Field)]
    public abstract class PropertyAttribute : Attribute;

    [AttributeUsage(AttributeTargets.All)]
    public class TooltipAttribute(string tooltip) : PropertyAttribute
    {
        public readonly string tooltip = tooltip;
    }

    public class HeaderAttribute(string header) : PropertyAttribute
    {
        public readonly string header = header;
    }

    public class InspectorNameAttribute(string displayName) : PropertyAttribute
    {
        public readonly string displayName = displayName;
    }

    public sealed class RangeAttribute(float min, float max) : PropertyAttribute
    {
        public readonly float min = min, max = max;
    }

    public sealed class MinAttribute(float min) : PropertyAttribute
    {
        public readonly float min = min;
    }

    public enum RuntimeInitializeLoadType
    {
        AfterSceneLoad,
        BeforeSceneLoad,
        AfterAssembliesLoaded,
        BeforeSplashScreen,
        SubsystemRegistration,
    }

    [AttributeUsage(AttributeTargets.Method)]
    public class RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType)
        : Scripting.PreserveAttribute
    {
        public RuntimeInitializeLoadType loadType { get; } = loadType;
    }
}

namespace UnityEngine.Scripting
{
    public class PreserveAttribute : Attribute;

    [AttributeUsage(AttributeTargets.Assembly)]
    public class AlwaysLinkAssemblyAttribute : Attribute;
}

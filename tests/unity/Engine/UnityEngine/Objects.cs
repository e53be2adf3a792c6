// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/Scripting and Runtime/Export/Resources.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using StandIn;

namespace UnityEngine;

[Flags]
public enum HideFlags { None = 0, HideAndDontSave = 61 }

#if UNITY_6000_4_OR_NEWER
public record struct EntityId
{
    internal ulong Value;

    public static ulong ToULong(EntityId entityId) => entityId.Value;
}
#endif

/// <summary>Once destroyed it equals null, and its members throw.</summary>
public class Object
{
    static int _count;
    string _name = "";

    public Object()
    {
        using var scope = Heap.Engine();
        Alive.Add(this);
    }

    internal static List<Object> Alive { get; } = [];
    internal int Id { get; } = --_count;
    internal bool IsDestroyed { get; private set; }

    public string name { get => new(_name.AsSpan()); set => _name = value; } // Unity makes a string each time
    public HideFlags hideFlags { get; set; }

#if UNITY_6000_4_OR_NEWER
    public EntityId GetEntityId() => new() { Value = (uint)Id };
#endif

    public static implicit operator bool(Object exists) => exists is { IsDestroyed: false };
    public static bool operator ==(Object x, Object y) => x && y ? ReferenceEquals(x, y) : !x && !y;
    public static bool operator !=(Object x, Object y) => !(x == y);
    public override bool Equals(object other) => ReferenceEquals(this, other);
    public override int GetHashCode() => Id;

    public static void Destroy(Object obj) => DestroyImmediate(obj);

    public static void DestroyImmediate(Object obj)
    {
        using var scope = Heap.Engine();
        if (obj)
        {
            obj.End();
            obj.IsDestroyed = true;
            Alive.Remove(obj);
        }
    }

    private protected virtual void End() { }

    internal void RequireAlive() => Misuse.Unless(!IsDestroyed, "A destroyed object is in use.");

    /// <summary>Calls a script's method by name, such as OnEnable, if it has one.</summary>
    internal void Send(string message)
    {
        const BindingFlags Any =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        using var engine = Heap.Engine();
        for (Type type = GetType(); type != typeof(Object); type = type.BaseType)
        {
            if (type.GetMethod(message, Any, [])?.CreateDelegate<Action>(this) is { } receive)
            {
                using var script = Heap.Script();
                receive();
                return;
            }
        }
    }
}

public class ScriptableObject : Object
{
    public static T CreateInstance<T>() where T : ScriptableObject => (T)CreateInstance(typeof(T));

    public static ScriptableObject CreateInstance(Type type)
    {
        var instance = (ScriptableObject)Activator.CreateInstance(type, nonPublic: true);
        instance.Send("Awake");
        instance.Send("OnEnable");
        return instance;
    }

    private protected override void End()
    {
        Send("OnDisable");
        Send("OnDestroy");
    }
}

public sealed class GameObject : Object
{
    readonly List<Component> _components = [];

    public GameObject(string name) => this.name = name;

    public T AddComponent<T>() where T : Component
    {
        var component = (T)Activator.CreateInstance(typeof(T), nonPublic: true);
        (component.gameObject, component.name) = (this, name);
        _components.Add(component);
        component.Send("Awake");
        component.Send("OnEnable");
        return component;
    }

    public bool TryGetComponent<T>(out T component)
    {
        using var scope = Heap.Engine();
        component = _components.Where(each => each).OfType<T>().FirstOrDefault();
        return component != null;
    }

    private protected override void End() => _components.ForEach(DestroyImmediate);
}

public class Component : Object
{
    public GameObject gameObject { get; internal set; }

    public T GetComponent<T>() => TryGetComponent(out T component) ? component : default;

    public bool TryGetComponent<T>(out T component)
    {
        RequireAlive();
        return gameObject.TryGetComponent(out component);
    }
}

public class Behaviour : Component
{
    public bool enabled
    {
        get;
        set
        {
            if (field != value)
            {
                field = value;
                Send(value ? "OnEnable" : "OnDisable");
            }
        }
    } = true;

    public bool isActiveAndEnabled => enabled && !IsDestroyed;

    private protected override void End()
    {
        enabled = false;
        Send("OnDestroy");
    }
}

public class MonoBehaviour : Behaviour;

public sealed class Resources
{
    static readonly Dictionary<string, Shader> Loaded = [];

    /// <summary>Finds shaders alone. A build keeps whatever lies in a Resources folder.</summary>
    public static T Load<T>(string path) where T : Object
    {
        using var scope = Heap.Engine();
        if (!Loaded.TryGetValue(path, out Shader shader))
        {
            string file = $"integrations/unity/Runtime/Resources/{path}.shader";
            Loaded[path] = shader = File.Exists(file) ? new(file) : null;
        }
        return shader as T;
    }
}

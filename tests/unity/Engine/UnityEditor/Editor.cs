// What throws is only declared: the inspector compiles against it and never runs.
// Checked against UnityCsReference 6000.0 and 6000.7, Editor/Mono and Modules/AssetDatabase.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEngine;
using Object = UnityEngine.Object;

[assembly: InternalsVisibleTo("Vernier.Tests")]

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public class InitializeOnLoadMethodAttribute : Attribute;

    [AttributeUsage(AttributeTargets.Class)]
    public class CustomEditor(Type inspectedType) : Attribute
    {
        internal Type InspectedType => inspectedType;
    }

    public class Editor : ScriptableObject
    {
        public Object target { get; set; }
        public SerializedObject serializedObject => throw new NotSupportedException();

        public virtual void OnInspectorGUI() { }
    }

    public class SerializedProperty;

    public class SerializedObject
    {
        public SerializedProperty FindProperty(string propertyPath) => throw new NotSupportedException();
        public void Update() => throw new NotSupportedException();
        public bool ApplyModifiedProperties() => throw new NotSupportedException();
    }

    public enum MessageType { None, Info, Warning, Error }

    public sealed class EditorGUILayout
    {
        public static int Popup(string label, int selectedIndex, string[] displayedOptions,
            params GUILayoutOption[] options) => throw new NotSupportedException();

        public static bool PropertyField(SerializedProperty property, params GUILayoutOption[] options) =>
            throw new NotSupportedException();

        public static void HelpBox(string message, MessageType type) => throw new NotSupportedException();
    }

    public sealed class ObjectNames
    {
        public static string NicifyVariableName(string name) => throw new NotSupportedException();
    }

    public class Undo
    {
        public static void RecordObject(Object objectToUndo, string name) => throw new NotSupportedException();
    }

    public class EditorUtility
    {
        public static void SetDirty(Object target) => AssetDatabase.Dirty.Add(target);
    }

    public sealed class AssetDatabase
    {
        internal static readonly List<Object> Dirty = [], Saved = [];

        /// <summary>Any living object is an asset, and a filter is "t:" and the name of a type.</summary>
        public static string[] FindAssets(string filter) =>
            [.. from each in Object.Alive where filter == $"t:{each.GetType().Name}" select $"{each.Id}"];

        public static string GUIDToAssetPath(string guid) => $"Assets/{guid}";

        public static T LoadAssetAtPath<T>(string assetPath) where T : Object =>
            Object.Alive.Find(each => assetPath == $"Assets/{each.Id}") as T;

        public static void SaveAssetIfDirty(Object obj)
        {
            if (Dirty.Remove(obj))
            {
                Saved.Add(obj);
            }
        }
    }

    public sealed class PlayerSettings : Object
    {
        public static bool vulkanEnablePreTransform { get; set; }
    }
}

namespace UnityEditor.Build
{
    public interface IOrderedCallback
    {
        int callbackOrder { get; }
    }

    public interface IPreprocessBuildWithReport : IOrderedCallback
    {
        void OnPreprocessBuild(Reporting.BuildReport report);
    }
}

namespace UnityEditor.Build.Reporting
{
    public sealed class BuildReport : Object;
}

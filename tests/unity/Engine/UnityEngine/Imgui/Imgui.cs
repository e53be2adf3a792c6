// Draws nothing, and no control changes but a button that a test presses.
// Checked against UnityCsReference 6000.0 and 6000.7, Modules/IMGUI and Modules/JSONSerialize.
using System;
using System.Collections.Generic;

namespace UnityEngine;

public sealed class GUILayoutOption;

public sealed class GUIStyle;

public sealed class GUISkin
{
    public GUIStyle box { get; } = new();
    public GUIStyle button { get; } = new();
}

public class GUI
{
    public static GUISkin skin { get; } = new();
    public static Matrix4x4 matrix { get; set; }
}

public class GUILayout
{
    /// <summary>The text of the button or toggle that the next OnGUI finds pressed.</summary>
    internal static string Pressed { get; set; }

    internal static List<string> Labels { get; } = [];

    public static GUILayoutOption Width(float width) => new();
    public static void BeginArea(Rect screenRect) => Labels.Clear();
    public static void EndArea() => Pressed = null;
    public static Vector2 BeginScrollView(Vector2 scrollPosition, params GUILayoutOption[] options) => scrollPosition;
    public static void EndScrollView() { }
    public static void BeginHorizontal(params GUILayoutOption[] options) { }
    public static void EndHorizontal() { }
    public static void BeginVertical(GUIStyle style, params GUILayoutOption[] options) { }
    public static void EndVertical() { }
    public static void Label(string text, params GUILayoutOption[] options) => Labels.Add(text);
    public static bool Button(string text, params GUILayoutOption[] options) => text == Pressed;

    public static bool Toggle(bool value, string text, GUIStyle style, params GUILayoutOption[] options) =>
        value ^ (text == Pressed);

    public static float HorizontalSlider(float value, float leftValue, float rightValue,
        params GUILayoutOption[] options) => value;

    public static int SelectionGrid(int selected, string[] texts, int xCount, params GUILayoutOption[] options) =>
        Array.IndexOf(texts, Pressed) is >= 0 and var pressed ? pressed : selected;
}

public static class JsonUtility
{
    public static string ToJson(object obj) => throw new NotSupportedException();
}

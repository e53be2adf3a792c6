using System.Runtime.CompilerServices;
using UnityEngine.Scripting;

// A project that picks Vernier in URP's list of upscalers refers to this assembly by name alone.
[assembly: AlwaysLinkAssembly]
[assembly: InternalsVisibleTo("Vernier.Editor")]
[assembly: InternalsVisibleTo("Vernier.Tests")]

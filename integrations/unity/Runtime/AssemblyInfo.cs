using System.Runtime.CompilerServices;
using UnityEngine.Scripting;

// Files here import Vernier.Core inside their namespace, where its names outrank any that Unity has or may add.

// A project that picks Vernier in URP's list of upscalers refers to this assembly by name alone.
[assembly: AlwaysLinkAssembly]
[assembly: InternalsVisibleTo("Vernier.Editor")]
[assembly: InternalsVisibleTo("Vernier.Tests")]

using System;

namespace Cilc;

// Marks a static class that has the target's type parameters. Each public method replaces the body of the target's
// method with the same name and signature, taking `this` first (by reference for a value type). Other methods are the
// class's own.
[AttributeUsage(AttributeTargets.Class)]
public sealed class PatchAttribute(Type target) : Attribute
{
    public Type Target { get; } = target;
}

// Names a target that C# cannot spell, such as .cctor or get_Item.
[AttributeUsage(AttributeTargets.Method)]
public sealed class TargetAttribute(string name) : Attribute
{
    public string Name { get; } = name;
}

// Replaces every QCall of the class that has this entry point, whatever C# calls it. The signatures must still match.
[AttributeUsage(AttributeTargets.Method)]
public sealed class QCallAttribute(string entryPoint) : Attribute
{
    public string EntryPoint { get; } = entryPoint;
}

// A patch, or a class of them, that applies only to programs without metadata.
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Method)]
public sealed class NamesTierAttribute : Attribute;

// One that applies only to programs with it.
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Method)]
public sealed class MetadataTierAttribute : Attribute;

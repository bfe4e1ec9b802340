using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc;

// The methods and assemblies behind the frames of a trace.
public static unsafe class Callers
{
    private const int UsualDepth = 8;

    [DllImport(Intrinsics.Runtime)] private static extern int cilc_capture_nearest_frames(uint* frames, int capacity);
    [DllImport(Intrinsics.Runtime)] private static extern AssemblyIdentity* cilc_reflect_find_assembly(byte* name);

    public static MethodBase? MethodOf(SourceFrame frame)
    {
        if (frame.Method == null || frame.Token == 0) return null;

        MethodEntity* method = frame.Loaded != null ? frame.Loaded->Definition
            : (MethodEntity*)Tokens.Resolve(AssemblyOf(frame).m_assembly, (int)frame.Token, Tokens.Wanted.Method);
        return RuntimeType.GetMethodBase(null, MethodEntity.Handle(method));
    }

    // What called into CoreLib, or what called that. As on .NET, a call by reflection is its caller's.
    public static SourceFrame Find(StackCrawlMark mark)
    {
        for (int capacity = UsualDepth; ; capacity *= 4)
        {
            var calls = new uint[capacity];
            int count;
            fixed (uint* first = calls) count = cilc_capture_nearest_frames(first, capacity);
            if (TryFind(calls.AsSpan(0, count), mark, out SourceFrame caller) || count < capacity) return caller;
        }
    }

    private static bool TryFind(ReadOnlySpan<uint> calls, StackCrawlMark mark, out SourceFrame caller)
    {
        caller = default;
        foreach (uint call in calls)
        {
            SourceFrame frame;
            for (uint next = call; next != 0; next = frame.Caller)
            {
                frame = SourceFrame.Of(next);
                if (frame.Method == null || (caller.Method == null ? IsInCoreLib(frame) : IsReflection(frame))) continue;

                bool isWanted = caller.Method != null || mark != StackCrawlMark.LookForMyCallersCaller;
                caller = frame;
                if (isWanted) return true;
            }
        }
        return false;
    }

    // CoreLib's, if the frame is of no assembly that has a name here.
    public static RuntimeAssembly AssemblyOf(SourceFrame frame)
    {
        if (Intrinsics.HasMetadata && frame.Loaded != null) return RuntimeTypeHandle.GetAssembly(TypeEntity.Load(frame.Loaded->Owner));

        AssemblyIdentity* found = Intrinsics.HasMetadata && frame.Assembly != null
            ? cilc_reflect_find_assembly(frame.Assembly) : null;
        for (int i = 0; found == null && i < Assemblies.Count(); i++)
        {
            if (Text(Assemblies.At(i)->Name).SequenceEqual(Text(frame.Assembly))) found = Assemblies.At(i);
        }
        return found != null ? Assemblies.AssemblyFor(found) : (RuntimeAssembly)typeof(object).Assembly;
    }

    private static bool IsInCoreLib(SourceFrame frame) =>
        Text(frame.Assembly).SequenceEqual("System.Private.CoreLib"u8) || Text(frame.Method).StartsWith("Cilc."u8);

    private static bool IsReflection(SourceFrame frame) => IsInCoreLib(frame) &&
        (Text(frame.Method).StartsWith("System.Reflection."u8) || Text(frame.Method).StartsWith("System.Runtime"u8) ||
         Text(frame.Method).StartsWith("System.Activator."u8) || Text(frame.Method).StartsWith("System.Delegate."u8) ||
         Text(frame.Method).StartsWith("Cilc."u8));

    private static ReadOnlySpan<byte> Text(byte* text) => MemoryMarshal.CreateReadOnlySpanFromNullTerminated(text);
}

[Patch(typeof(Assembly))]
public static class AssemblyCallerPatch
{
    public static RuntimeAssembly GetExecutingAssembly(ref StackCrawlMark mark) =>
        Callers.AssemblyOf(Callers.Find(mark));
}

[Patch(typeof(MethodBase))]
public static class MethodBasePatch
{
    public static MethodBase? GetCurrentMethod() => Callers.MethodOf(Callers.Find(StackCrawlMark.LookForMyCaller));
}

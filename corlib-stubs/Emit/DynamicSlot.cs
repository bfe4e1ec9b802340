using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Cilc;

// A global method of one dynamic module, which DynamicMethods of its signature occupy one after another. So rows, symbols
// and stubs are bounded by how many are alive at once.
public sealed unsafe class DynamicSlot
{
    // DynamicMethod, in metadata/types/dynamic.h. The owner is a weak handle of the resolver, which a finalizer may revive.
    private struct Contents
    {
        public Blob Body, Locals;
        public byte* TraceName;
        public GCHandle Owner;
    }

    private static readonly Dictionary<string, Queue<DynamicSlot>> s_vacant = []; // By signature.
    private static readonly Dictionary<nint, DynamicSlot> s_all = []; // By method.
    private static readonly List<DynamicSlot> s_occupied = [];
    private static readonly Dictionary<string, int> s_signatureTokens = [];
    private static readonly ConditionalWeakTable<object, HashSet<object>> s_keptByTraces = [];
    private static (int Slots, int Collections) s_nextSweep; // It waits for that many of the one, and more of the other.

    private readonly Contents* _contents = (Contents*)NativeMemory.AllocZeroed((nuint)sizeof(Contents));
    private readonly Queue<DynamicSlot> _vacancies;
    private List<string>? _literals;

    [DllImport(Intrinsics.Runtime)] private static extern void cilc_reflect_make_dynamic(MethodEntity* method, Contents* contents);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_reflect_exchange_body(MethodEntity* method, Contents* other);
    [DllImport(Intrinsics.Runtime)] private static extern nint cilc_reflect_owner_of_code(nint address);

    private DynamicSlot(EmittedModule module, byte[] signature, Queue<DynamicSlot> vacancies)
    {
        _vacancies = vacancies;
        _contents->Owner = GCHandle.Alloc(null, GCHandleType.WeakTrackResurrection);
        Method = (MethodEntity*)module.Entity(module.AddMember(Table.MethodDef, Patches.RuntimeTypeCachePatch.GlobalTypeToken,
            0, 0, (int)(MethodAttributes.Public | MethodAttributes.Static), module.Text("DynamicMethod"), module.Blob(signature), 0));
        cilc_reflect_make_dynamic(Method, _contents);
        s_all.Add((nint)Method, this);
        Traces.KeepCode ??= KeepCode;
    }

    public static EmittedModule Module =>
        EmittedModule.Of(RuntimeModuleBuilder.GetRuntimeModuleFromModule(DynamicMethod.GetDynamicMethodsModule()));

    public MethodEntity* Method { get; }

    public DynamicResolver? Resolver => (DynamicResolver?)_contents->Owner.Target;

    // Whether its body is the DynamicMethod's own.
    public bool IsComplete { get; set; }

    public static DynamicSlot Of(MethodEntity* method)
    {
        lock (s_all) return s_all[(nint)method];
    }

    public static DynamicSlot Occupy(byte[] signature, DynamicResolver resolver, string traceName)
    {
        GC.SuppressFinalize(resolver);
        EmittedModule module = Module;
        lock (s_all)
        {
            VacateTheDead();
            Queue<DynamicSlot> vacancies = CollectionsMarshal.GetValueRefOrAddDefault(s_vacant, KeyOf(signature), out _) ??= [];
            DynamicSlot slot = vacancies.Count > 0 ? vacancies.Dequeue() : new(module, signature, vacancies);
            slot._contents->Owner.Target = resolver;
            slot._contents->TraceName = Copy(CText.Encode(traceName)).Data;
            slot.IsComplete = false;
            s_occupied.Add(slot);
            return slot;
        }
    }

    public static int TokenOf(byte[] signature)
    {
        EmittedModule module = Module;
        lock (s_signatureTokens)
        {
            ref int token = ref CollectionsMarshal.GetValueRefOrAddDefault(s_signatureTokens, KeyOf(signature), out _);
            return token != 0 ? token : token = module.Add(Table.StandAloneSig, module.Blob(signature));
        }
    }

    // The token of a static field that holds the text until the slot is vacated.
    public int HoldLiteral(string text)
    {
        int token = DynamicLiterals.Hold(text);
        (_literals ??= []).Add(text);
        return token;
    }

    // With no body, the method's code is freed too.
    public void SetBody(ReadOnlySpan<byte> body, ReadOnlySpan<byte> locals)
    {
        var other = new Contents { Body = Copy(body), Locals = Copy(locals) };
        cilc_reflect_exchange_body(Method, &other);
        NativeMemory.Free(other.Body.Data);
        NativeMemory.Free(other.Locals.Data);
    }

    // Finalizers would keep each dead resolver, with all that it refers to, until two full collections had passed.
    private static void VacateTheDead()
    {
        if (s_occupied.Count < s_nextSweep.Slots || GC.CollectionCount(0) == s_nextSweep.Collections) return;

        s_occupied.RemoveAll(static slot => slot.TryVacate());
        s_nextSweep = (s_occupied.Count + s_occupied.Count / 4, GC.CollectionCount(0));
    }

    private bool TryVacate()
    {
        if (Resolver != null) return false;

        SetBody([], []);
        _literals?.ForEach(DynamicLiterals.Release);
        _literals = null;
        NativeMemory.Free(_contents->TraceName);
        _vacancies.Enqueue(this);
        return true;
    }

    private static void KeepCode(object holder, nint returnAddress)
    {
        if (cilc_reflect_owner_of_code(returnAddress - 1) is not 0 and nint owner && GCHandle.FromIntPtr(owner).Target is { } resolver)
            s_keptByTraces.GetOrAdd(holder, static _ => []).Add(resolver);
    }

    private static string KeyOf(byte[] signature) => Encoding.Latin1.GetString(signature);

    private static Blob Copy(ReadOnlySpan<byte> bytes)
    {
        if (bytes.IsEmpty) return default;

        var copy = (byte*)NativeMemory.Alloc((nuint)bytes.Length);
        bytes.CopyTo(new Span<byte>(copy, bytes.Length));
        return new(copy, bytes.Length);
    }
}

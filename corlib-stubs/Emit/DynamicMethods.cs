using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// Gives a DynamicMethod's body to a slot, with the tokens of its scope turned into those of the slots' module.
public static unsafe class DynamicMethods
{
    private const int AnyLocalsToken = (int)MetadataTokenType.Signature | 1;

    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_next_token(Blob code, int offset);
    [DllImport(Intrinsics.Runtime)] private static extern bool cilc_reflect_is_dynamic(MethodEntity* method);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_reflect_compile(MethodEntity* method);

    public static bool Contain(MethodEntity* method) => cilc_reflect_is_dynamic(method);

    public static MethodEntity* Define(string name, byte[] signature, DynamicResolver resolver)
    {
        var slot = DynamicSlot.Occupy(signature, resolver, TraceName(name, resolver.m_method._parameterTypes));
        if (CallsUnfinished(resolver)) SetFirstBody(slot, signature, resolver.m_method._parameterTypes.Length);
        else SetOwnBody(slot, resolver);
        GC.KeepAlive(resolver);
        return slot.Method;
    }

    [StackTraceHidden]
    public static void Compile(MethodEntity* method)
    {
        Complete(method);
        cilc_reflect_compile(method);
        Failures.ThrowIfAny();
    }

    // Gives the address of the method's own body.
    private static void* Complete(MethodEntity* method)
    {
        var slot = DynamicSlot.Of(method);
        lock (slot)
        {
            if (!slot.IsComplete) SetOwnBody(slot, slot.Resolver!);
        }
        return Methods.Code(method);
    }

    private static string TraceName(string name, RuntimeType[] parameters) =>
        $"{name}({string.Join(", ", Array.ConvertAll(parameters, static type => type.Name))})";

    private static DynamicMethod? CalleeOf(object? operand) =>
        ((operand as VarArgMethod)?.m_dynamicMethod ?? operand) as DynamicMethod;

    private static bool CallsUnfinished(DynamicResolver resolver)
    {
        foreach (object? operand in resolver.m_scope.m_tokens)
        {
            if (CalleeOf(operand) is { _methodHandle: null } callee && (object)callee != resolver.m_method) return true;
        }
        return false;
    }

    // The DynamicMethods that one calls may be written until its first call, and the JIT runs no managed code. So that
    // call starts in a body that only puts the real one in its place: tail Complete(method)(arguments).
    private static void SetFirstBody(DynamicSlot slot, byte[] signature, int parameterCount)
    {
        var code = new List<byte>();
        for (int i = 0; i < parameterCount; i++) Emit(OpCodes.Ldarg, i, sizeof(short));
        Emit(OpCodes.Ldc_I8, (long)slot.Method, sizeof(long));
        Emit(OpCodes.Conv_I);
        Emit(OpCodes.Ldc_I8, (long)(delegate*<MethodEntity*, void*>)&Complete, sizeof(long));
        Emit(OpCodes.Conv_I);
        Emit(OpCodes.Calli, DynamicSlot.TokenOf([0, 1, (byte)CorElementType.ELEMENT_TYPE_I, (byte)CorElementType.ELEMENT_TYPE_I]), sizeof(int));
        Emit(OpCodes.Tailcall);
        Emit(OpCodes.Calli, DynamicSlot.TokenOf(signature), sizeof(int));
        Emit(OpCodes.Ret);
        slot.SetBody(EmittedBody.Write(CollectionsMarshal.AsSpan(code), 0, false, parameterCount + 2, []), []);

        void Emit(OpCode opcode, long operand = 0, int size = 0)
        {
            if (opcode.Size > 1) code.Add((byte)(opcode.Value >> 8));
            code.Add((byte)opcode.Value);
            code.AddRange(new ReadOnlySpan<byte>(&operand, size));
        }
    }

    private static void SetOwnBody(DynamicSlot slot, DynamicResolver resolver)
    {
        byte[] code = [.. resolver.GetCodeInfo(out int maxStack, out int initLocals, out int clauseCount) ?? []];
        fixed (byte* start = code)
        {
            for (int offset = 0; (offset = cilc_reflect_next_token(new(start, code.Length), offset)) >= 0; offset += sizeof(int))
            {
                int token = Unsafe.ReadUnaligned<int>(start + offset);
                if (code[offset - 1] == OpCodes.Ldstr.Value && OperandOf(resolver, token) is string text)
                    (code[offset - 1], token) = ((byte)OpCodes.Ldsfld.Value, slot.HoldLiteral(text));
                else
                    token = Translate(slot, resolver, token);
                Unsafe.WriteUnaligned(start + offset, token);
            }
        }
        var clauses = new EmittedBody.Clause[clauseCount];
        for (int i = 0; i < clauses.Length; i++)
        {
            clauses[i] = ClauseOf(resolver, i);
            if (clauses[i].Kind == ExceptionHandlingClauseOptions.Clause) clauses[i].Operand = Translate(slot, resolver, clauses[i].Operand);
        }
        byte[] locals = resolver.GetLocalsSignature();
        slot.SetBody(EmittedBody.Write(code, EmittedBody.HasLocals(locals) ? AnyLocalsToken : 0, initLocals != 0, maxStack, clauses), locals);
        slot.IsComplete = true;
    }

    // DynamicILInfo gives the section as a file has it (ECMA-335 II.25.4.6).
    private static EmittedBody.Clause ClauseOf(DynamicResolver resolver, int index)
    {
        const int FatFormat = 0x40, HeaderSize = 4, SmallClauseSize = 12;
        EmittedBody.Clause clause = default;
        if (resolver.GetRawEHInfo() is not [var format, ..] section)
        {
            resolver.GetEHInfo(index, &clause);
            return clause;
        }
        if ((format & FatFormat) != 0) return MemoryMarshal.Read<EmittedBody.Clause>(section.AsSpan(HeaderSize + index * sizeof(EmittedBody.Clause)));

        fixed (byte* start = section.AsSpan(HeaderSize + index * SmallClauseSize, SmallClauseSize))
        {
            var small = new BlobCursor((nint)start, (nint)start + SmallClauseSize);
            return new((ExceptionHandlingClauseOptions)small.Read<ushort>(), small.Read<ushort>(), small.Read<byte>(),
                small.Read<ushort>(), small.Read<byte>(), small.Read<int>());
        }
    }

    private static object? OperandOf(DynamicResolver resolver, int token) =>
        Rows.Row(token) < resolver.m_scope.m_tokens.Count ? resolver.m_scope[token] : null;

    // The nil token, which the JIT refuses, for one that is not the scope's.
    private static int Translate(DynamicSlot slot, DynamicResolver resolver, int token)
    {
        object? operand = OperandOf(resolver, token);
        if (operand is null or string) return 0;
        if (operand is byte[] signature) return DynamicSlot.TokenOf(signature);
        if ((object?)CalleeOf(operand) == resolver.m_method) return slot.Method->Token;

        EmittedModule module = DynamicSlot.Module;
        resolver.ResolveToken(token, out nint type, out nint method, out nint field);
        return method != 0 ? module.Reference(0, (MethodEntity*)method)
            : field != 0 ? module.Reference(0, (FieldEntity*)field)
            : module.Reference(TypeEntity.Of(TypeTable.Of(type)->Type));
    }
}

[Patch(typeof(ModuleHandle))]
public static unsafe class ModuleHandleEmitPatch
{
    public static IRuntimeMethodInfo GetDynamicMethod(RuntimeModule module, string name, byte[] signature,
        Resolver resolver) =>
        new RuntimeMethodInfoStub(MethodEntity.Handle(DynamicMethods.Define(name, signature,
            (DynamicResolver)resolver)), resolver);
}

[Patch(typeof(RuntimeMethodHandle))]
public static unsafe class RuntimeMethodHandleEmitPatch
{
    public static bool IsDynamicMethod(RuntimeMethodHandleInternal method) =>
        DynamicMethods.Contain(MethodEntity.Of(method));

    public static Resolver? GetResolver(RuntimeMethodHandleInternal method) => DynamicSlot.Of(MethodEntity.Of(method)).Resolver;

    // The slots find out for themselves which resolvers have died.
    public static void Destroy(RuntimeMethodHandleInternal method) { }
}

[Patch(typeof(RuntimeHelpers))]
public static unsafe class RuntimeHelpersEmitPatch
{
    // CoreLib asks this of a DynamicMethod that skips visibility checks, when a delegate is made.
    public static void CompileMethod(RuntimeMethodHandleInternal method) => DynamicMethods.Compile(MethodEntity.Of(method));
}

[Patch(typeof(SignatureHelper))]
public static unsafe class SignatureHelperPatch
{
    // A DynamicMethod's signatures hold types by address, which for the type system is that of its own Type.
    public static void InternalAddRuntimeType(SignatureHelper self, Type type)
    {
        self.AddElementType(CorElementType.ELEMENT_TYPE_INTERNAL);
        if (self.m_currSig + sizeof(nint) > self.m_signature.Length) self.m_signature = SignatureHelper.ExpandArray(self.m_signature);
        MemoryMarshal.Write(self.m_signature.AsSpan(self.m_currSig),
            (nint)TypeEntity.Of(type.TypeHandle.GetRuntimeType()));
        self.m_currSig += sizeof(nint);
    }
}

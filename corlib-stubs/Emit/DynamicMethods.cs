using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// A DynamicMethod becomes a global method of one dynamic module, with the tokens of its scope turned into that module's.
public static unsafe class DynamicMethods
{
    private static readonly Dictionary<nint, WeakReference<Resolver>> s_resolvers = [];

    // Those whose tokens this thread is translating, since they may call each other.
    [ThreadStatic] private static Dictionary<DynamicMethod, nint>? t_unfinished;

    private static TypeEntity* s_owner;

    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_next_token(Blob code, int offset);

    public static bool Contain(MethodEntity* method) => method->Owner == s_owner;

    public static Resolver? ResolverOf(nint method)
    {
        lock (s_resolvers) return s_resolvers.GetValueOrDefault(method) is { } weak &&
            weak.TryGetTarget(out Resolver? resolver) ? resolver : null;
    }

    // The code and the rows stay.
    public static void Forget(nint method)
    {
        lock (s_resolvers) s_resolvers.Remove(method);
    }

    public static MethodEntity* Define(string name, byte[] signature, DynamicResolver resolver)
    {
        var module = EmittedModule.Of(RuntimeModuleBuilder.GetRuntimeModuleFromModule(DynamicMethod.GetDynamicMethodsModule()));
        int token = module.AddMember(Table.MethodDef, Patches.RuntimeTypeCachePatch.GlobalTypeToken, 0, 0,
            (int)(MethodAttributes.Public | MethodAttributes.Static),
            module.Text(name), module.Blob(signature), 0);
        var method = (MethodEntity*)module.Entity(token);
        s_owner = method->Owner;
        lock (s_resolvers) s_resolvers.Add((nint)method, new(resolver, trackResurrection: true));

        (t_unfinished ??= new(ReferenceEqualityComparer.Instance)).Add(resolver.m_method, (nint)method);
        try
        {
            SetBody(module, token, resolver);
        }
        finally
        {
            t_unfinished.Remove(resolver.m_method);
        }
        return method;
    }

    private static void SetBody(EmittedModule module, int method, DynamicResolver resolver)
    {
        byte[] code = [.. resolver.GetCodeInfo(out int maxStack, out int initLocals, out int clauseCount) ?? []];
        fixed (byte* start = code)
        {
            for (int offset = 0; (offset = cilc_reflect_next_token(new(start, code.Length), offset)) >= 0; offset += sizeof(int))
            {
                Unsafe.WriteUnaligned(start + offset,
                    Translate(module, resolver, Unsafe.ReadUnaligned<int>(start + offset)));
            }
        }
        var clauses = new EmittedBody.Clause[clauseCount];
        for (int i = 0; i < clauses.Length; i++)
        {
            clauses[i] = ClauseOf(resolver, i);
            if (clauses[i].Kind == ExceptionHandlingClauseOptions.Clause) clauses[i].Operand = Translate(module, resolver, clauses[i].Operand);
        }
        EmittedBody.Set(module, method, code, resolver.GetLocalsSignature(), initLocals != 0, maxStack, clauses);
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

    // The nil token, which the JIT refuses, for one that is not the scope's.
    private static int Translate(EmittedModule module, DynamicResolver resolver, int token)
    {
        object? operand = Rows.Row(token) < resolver.m_scope.m_tokens.Count ? resolver.m_scope[token] : null;
        if (((operand as VarArgMethod)?.m_dynamicMethod ?? operand) is DynamicMethod callee && t_unfinished!.TryGetValue(callee, out nint unfinished))
        {
            return ((MethodEntity*)unfinished)->Token;
        }
        if (operand is null) return 0;
        if (operand is string text) return module.Literal(text);
        if (operand is byte[] signature) return module.Add(Table.StandAloneSig, module.Blob(signature));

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

    public static Resolver? GetResolver(RuntimeMethodHandleInternal method) => DynamicMethods.ResolverOf(method.Value);

    public static void Destroy(RuntimeMethodHandleInternal method) => DynamicMethods.Forget(method.Value);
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

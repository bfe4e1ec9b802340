using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// MethodBase.GetMethodBody.
public static unsafe class MethodBodies
{
    // IlClause
    public struct Clause
    {
        public ExceptionHandlingClauseOptions Kind;
        public int TryStart, TryEnd, HandlerStart, HandlerEnd, FilterStart, CatchType;
    }

    // LocalVariable
    public struct Local
    {
        public TypeEntity* Type;
        public bool IsPinned;
    }

    // Body, in runtime/reflection/entries/methods.c.
    [StructLayout(LayoutKind.Explicit)]
    public struct Body
    {
        [FieldOffset(0)] public Blob Code;
        [FieldOffset(16)] public int MaxStack;
        [FieldOffset(20)] public bool InitLocals;
        [FieldOffset(24)] public int LocalsToken;
        [FieldOffset(32)] public Clause* Clauses;
        [FieldOffset(40)] public int ClauseCount;
        [FieldOffset(48)] public Local* Locals;
        [FieldOffset(56)] public int LocalCount;
    }

    [DllImport(Intrinsics.Runtime)] private static extern Body* cilc_reflect_read_body(MethodEntity* method);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_reflect_free_body(Body* body);

    public static RuntimeMethodBody? Read(MethodEntity* method)
    {
        var body = (Body*)Failures.Check(cilc_reflect_read_body(method));
        if (body == null) return null;

        try
        {
            var result = new RuntimeMethodBody
            {
                _IL = body->Code.Span.ToArray(),
                _maxStackSize = body->MaxStack,
                _initLocals = body->InitLocals,
                _localSignatureMetadataToken = body->LocalsToken,
                _exceptionHandlingClauses = new ExceptionHandlingClause[body->ClauseCount],
                _localVariables = new LocalVariableInfo[body->LocalCount],
            };
            for (int i = 0; i < body->ClauseCount; i++) result._exceptionHandlingClauses[i] = Describe(body->Clauses[i], result);
            for (int i = 0; i < body->LocalCount; i++) result._localVariables[i] = Describe(body->Locals[i], i);
            return result;
        }
        finally
        {
            cilc_reflect_free_body(body);
        }
    }

    private static RuntimeExceptionHandlingClause Describe(Clause clause, RuntimeMethodBody body) => new()
    {
        _methodBody = body,
        _flags = clause.Kind,
        _tryOffset = clause.TryStart,
        _tryLength = clause.TryEnd - clause.TryStart,
        _handlerOffset = clause.HandlerStart,
        _handlerLength = clause.HandlerEnd - clause.HandlerStart,
        _catchMetadataToken = clause.CatchType,
        _filterOffset = clause.FilterStart,
    };

    private static RuntimeLocalVariableInfo Describe(Local local, int index) =>
        new() { _type = TypeEntity.Load(local.Type), _localIndex = index, _isPinned = local.IsPinned };
}

using System;
using System.Buffers.Binary;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Cilc;

// Writes a method's body in the fat format (ECMA-335 II.25.4).
public static unsafe class EmittedBody
{
    private const int HeaderSize = 12, FatHeader = 0x3003, HasSections = 0x8, InitLocals = 0x10, FatClauses = 0x41;
    private const int RvaColumn = 0;

    // As in the file. The operand is a catch's type or a filter's offset.
    public record struct Clause(ExceptionHandlingClauseOptions Kind, int TryOffset, int TryLength, int HandlerOffset,
        int HandlerLength, int Operand);

    public static void Set(EmittedModule module, int method, ReadOnlySpan<byte> code, ReadOnlySpan<byte> locals,
        bool initLocals,
        int maxStack, ReadOnlySpan<Clause> clauses)
    {
        int localsToken = HasLocals(locals) ? module.Add(Table.StandAloneSig, module.Blob(locals)) : 0;
        module.Set(method, RvaColumn, module.Data(Write(code, localsToken, initLocals, maxStack, clauses)));
    }

    public static bool HasLocals(ReadOnlySpan<byte> signature) => signature is [_, not 0, ..];

    public static Span<byte> Write(ReadOnlySpan<byte> code, int localsToken, bool initLocals, int maxStack, ReadOnlySpan<Clause> clauses)
    {
        int sectionStart = (HeaderSize + code.Length + 3) & ~3,
            sectionSize = sizeof(int) + clauses.Length * sizeof(Clause);
        Span<byte> body = new byte[sectionStart + sectionSize];
        int flags = FatHeader | (initLocals ? InitLocals : 0) | (clauses.IsEmpty ? 0 : HasSections);
        ReadOnlySpan<int> header =
            [flags | Math.Min(maxStack, ushort.MaxValue) << 16, code.Length, localsToken];
        MemoryMarshal.AsBytes(header).CopyTo(body);
        code.CopyTo(body[HeaderSize..]);
        BinaryPrimitives.WriteInt32LittleEndian(body[sectionStart..], FatClauses | sectionSize << 8);
        MemoryMarshal.AsBytes(clauses).CopyTo(body[(sectionStart + sizeof(int))..]);
        return body;
    }
}

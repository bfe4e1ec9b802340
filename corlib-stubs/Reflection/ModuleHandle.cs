using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(ModuleHandle))]
public static unsafe class ModuleHandlePatch
{
    private const int ModuleToken = 1, StreamVersion = 0x20000;

    // ECMA-335 II.25.3.3.1
    private const int ILOnly = 0x1, Requires32Bit = 0x2, ReadyToRun = 0x4, Prefers32Bit = 0x20000;

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_reflect_image_kind(AssemblyEntity* assembly, out int flags,
        out ImageFileMachine machine);

    public static int GetToken(RuntimeModule module) => ModuleToken;

    public static int GetMDStreamVersion(RuntimeModule module) => StreamVersion;

    public static RuntimeType GetModuleType(RuntimeModule module) => Tokens.TypeAt(module, 1);

    public static void ResolveType(QCallModule module, int token, nint* typeArguments, int typeCount,
        nint* methodArguments, int methodCount, ObjectHandleOnStack result) => Unsafe.AsRef<object>(result._ptr) =
        ((TypeTable*)Tokens.Resolve(module._module, token, Tokens.Wanted.Type, new(typeArguments, typeCount),
            new(methodArguments, methodCount)))->Type;

    public static RuntimeMethodHandleInternal ResolveMethod(QCallModule module, int token, nint* typeArguments,
        int typeCount, nint* methodArguments, int methodCount) =>
        new((nint)Tokens.Resolve(module._module, token, Tokens.Wanted.Method, new(typeArguments, typeCount),
            new(methodArguments, methodCount)));

    // A literal has no handle, and RuntimeModule then looks for it by name.
    public static void ResolveField(QCallModule module, int token, nint* typeArguments, int typeCount,
        nint* methodArguments, int methodCount, ObjectHandleOnStack result)
    {
        var field = (FieldEntity*)Tokens.Resolve(module._module, token, Tokens.Wanted.Field,
            new(typeArguments, typeCount), new(methodArguments, methodCount));
        if ((field->Attributes & FieldAttributes.Literal) != 0) throw new MissingFieldException();
        Unsafe.AsRef<object>(result._ptr) = FieldEntity.Stub(field);
    }

    public static void GetPEKind(RuntimeModule module, out PortableExecutableKinds kind, out ImageFileMachine machine)
    {
        cilc_reflect_image_kind(AssemblyEntity.Of(module), out int flags, out machine);
        if ((flags & ReadyToRun) != 0) machine = ImageFileMachine.AMD64;
        kind = (flags & (ILOnly | ReadyToRun)) != 0 ? PortableExecutableKinds.ILOnly : 0;
        if (machine != ImageFileMachine.I386) kind |= PortableExecutableKinds.PE32Plus;
        else if ((flags & Prefers32Bit) != 0) kind |= PortableExecutableKinds.Preferred32Bit;
        else if ((flags & Requires32Bit) != 0) kind |= PortableExecutableKinds.Required32Bit;
    }
}

[Patch(typeof(RuntimeModule))]
public static unsafe class RuntimeModuleMetadataPatch
{
    // Without <Module>.
    public static RuntimeType[] GetDefinedTypes(RuntimeModule self)
    {
        var types = new RuntimeType[Rows.Count(AssemblyEntity.Of(self), MetadataTokenType.TypeDef) - 1];
        var errors = new RuntimeType.ListBuilder<Exception>();
        for (int i = 0; i < types.Length; i++)
        {
            try
            {
                types[i] = Tokens.TypeAt(self, i + 2);
            }
            catch (Exception error) when (error is TypeLoadException or System.IO.IOException or BadImageFormatException)
            {
                errors.Add(error);
            }
        }
        return errors.Count == 0 ? types : throw new ReflectionTypeLoadException(
            types, errors.ToArray(), "Unable to load one or more of the requested types.");
    }
}

using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

// The tokens that a dynamic module's code uses.
[Patch(typeof(RuntimeModuleBuilder))]
public static unsafe class RuntimeModuleBuilderPatch
{
    public static int GetTypeRefNested(RuntimeModuleBuilder self, Type type, Module module)
    {
        if (type.UnderlyingSystemType is RuntimeType loaded && type is not (TypeBuilder or EnumBuilder))
        {
            return EmittedModule.Of(self.InternalModule).Reference(TypeEntity.Of(loaded));
        }
        int token = ((type as RuntimeEnumBuilder)?.m_typeBuilder ?? type).MetadataToken;
        var defined = (TypeEntity*)EmittedModule.Of(RuntimeModuleBuilder.GetRuntimeModuleFromModule(module)).Entity(token);
        return EmittedModule.Of(self.InternalModule).Reference(defined);
    }

    // Of a MethodBuilder or a FieldBuilder.
    public static int GetMemberRef(QCallModule module, QCallModule owner, int parent, int token)
    {
        void* member = EmittedModule.Of(owner).Entity(token);
        return Rows.Table(token) == MetadataTokenType.MethodDef
            ? EmittedModule.Of(module).Reference(parent, (MethodEntity*)member)
            : EmittedModule.Of(module).Reference(parent, (FieldEntity*)member);
    }

    public static int GetMemberRefOfMethodInfo(QCallModule module, int parent, RuntimeMethodHandleInternal method) =>
        EmittedModule.Of(module).Reference(parent, MethodEntity.Of(method));

    public static int GetMemberRefOfFieldInfo(QCallModule module, int parent, QCallTypeHandle owner, int token)
    {
        void* field = EmittedModule.Of(TypeTable.Of(owner._handle)->Type.GetRuntimeModule()).Entity(token);
        return EmittedModule.Of(module).Reference(parent, (FieldEntity*)field);
    }

    public static int GetMemberRefFromSignature(QCallModule module, int parent, string name, byte[] signature,
        int length)
    {
        var emitted = EmittedModule.Of(module);
        return emitted.Add(Table.MemberRef, parent, emitted.Text(name), emitted.Blob(signature.AsSpan(0, length)));
    }

    public static int GetArrayMethodToken(QCallModule module, int array, string name, byte[] signature, int length) =>
        GetMemberRefFromSignature(module, array, name, signature, length);

    public static int GetTokenFromTypeSpec(QCallModule module, byte[] signature, int length) =>
        EmittedModule.Of(module).Add(Table.TypeSpec, EmittedModule.Of(module).Blob(signature.AsSpan(0, length)));

    public static int GetStringConstant(QCallModule module, string text, int length) =>
        EmittedModule.Of(module).Literal(text);

    public static void SetFieldRVAContent(QCallModule module, int field, byte[]? data, int length)
    {
        var emitted = EmittedModule.Of(module);
        emitted.Add(Table.FieldRva, emitted.Data(data ?? new byte[length]), field);
        emitted.AddFlags(field, (int)FieldAttributes.HasFieldRVA);
    }
}

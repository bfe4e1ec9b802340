using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Cilc.Patches;

// Each definition is a row of the dynamic module (ECMA-335 II.22).
[Patch(typeof(RuntimeTypeBuilder))]
public static unsafe class RuntimeTypeBuilderPatch
{
    private const int ExtendsColumn = 3, ImplementationColumn = 1;

    public static int DefineType(QCallModule module, string fullName, int parent, TypeAttributes attributes,
        int enclosing, int[]? interfaces)
    {
        var emitted = EmittedModule.Of(module);
        int dot = fullName.LastIndexOf('.');
        int type = emitted.Add(Table.TypeDef, (int)attributes, emitted.Text(fullName[(dot > 0 ? dot + 1 : 0)..]),
            emitted.Text(fullName[..Math.Max(dot, 0)]), parent, 0, 0);
        if (enclosing != 0) emitted.Add(Table.NestedClass, type, enclosing);
        foreach (int contract in interfaces ?? [])
        {
            if (contract != 0) AddInterfaceImpl(module, type, contract);
        }
        return type;
    }

    public static void SetParentType(QCallModule module, int type, int parent) =>
        EmittedModule.Of(module).Set(type, ExtendsColumn, parent);

    public static void AddInterfaceImpl(QCallModule module, int type, int contract) =>
        EmittedModule.Of(module).Add(Table.InterfaceImpl, type, contract);

    public static void SetClassLayout(QCallModule module, int type, PackingSize packing, int size) =>
        EmittedModule.Of(module).Add(Table.ClassLayout, (int)packing, size, type);

    // Other types may mention this one before it is created, so its variables get their rows at once.
    public static GenericTypeParameterBuilder[] DefineGenericParametersCore(RuntimeTypeBuilder self, string[] names)
    {
        if (self.m_inst is not null) throw new InvalidOperationException();
        foreach (string name in names) ArgumentNullException.ThrowIfNull(name, nameof(names));

        var emitted = EmittedModule.Of(self.m_module.InternalModule);
        self.m_inst = new RuntimeGenericTypeParameterBuilder[names.Length];
        for (int i = 0; i < names.Length; i++)
        {
            self.m_inst[i] = new(new RuntimeTypeBuilder(names[i], i, self));
            emitted.Add(Table.GenericParam, i, 0, self.m_tdType, emitted.Text(names[i]));
        }
        return self.m_inst;
    }

    public static int DefineGenericParam(QCallModule module, string name, int owner,
        GenericParameterAttributes attributes, int position, int[] constraints)
    {
        var emitted = EmittedModule.Of(module);
        int variable;
        if (Rows.Table(owner) == MetadataTokenType.TypeDef)
        {
            Unsafe.AsRef<RuntimeModuleBuilder>(module._ptr).InternalModule.MetadataImport.Enum(MetadataTokenType.GenericPar, owner, out var rows);
            emitted.SetFlags(variable = rows[position], (int)attributes);
        }
        else
        {
            variable = emitted.Add(Table.GenericParam, position, (int)attributes, owner, emitted.Text(name));
        }
        foreach (int constraint in constraints)
        {
            if (constraint != 0) emitted.Add(Table.GenericParamConstraint, variable, constraint);
        }
        return variable;
    }

    public static int DefineMethod(QCallModule module, int type, string name, byte[] signature, int length,
        MethodAttributes attributes)
    {
        var emitted = EmittedModule.Of(module);
        if (name is ".ctor" or ".cctor") attributes |= MethodAttributes.RTSpecialName | MethodAttributes.SpecialName;
        return emitted.AddMember(Table.MethodDef, Row(type), 0, 0, (int)attributes, emitted.Text(name),
            emitted.Blob(signature.AsSpan(0, length)), 0);
    }

    public static void SetMethodImpl(QCallModule module, int method, MethodImplAttributes attributes) =>
        EmittedModule.Of(module).Set(method, ImplementationColumn, (int)attributes);

    public static int SetParamInfo(QCallModule module, int method, int position, ParameterAttributes attributes,
        string? name) =>
        EmittedModule.Of(module).AddMember(Table.Param, method, (int)(attributes & ~ParameterAttributes.ReservedMask),
            position, EmittedModule.Of(module).Text(name));

    public static void SetMethodIL(QCallModule module, int method, bool initLocals, byte[]? code, int codeLength,
        byte[] locals, int localsLength,
        int maxStack, ExceptionHandler[]? handlers, int handlerCount, int[]? fixups, int fixupCount)
    {
        if (codeLength == 0) return;

        EmittedBody.Clause[] clauses = Array.ConvertAll(handlers ?? [], static handler =>
            new EmittedBody.Clause(handler.m_kind,
            handler.m_tryStartOffset, handler.m_tryEndOffset - handler.m_tryStartOffset,
            handler.m_handlerStartOffset, handler.m_handlerEndOffset - handler.m_handlerStartOffset,
            handler.m_kind == ExceptionHandlingClauseOptions.Filter
                ? handler.m_filterOffset : handler.m_exceptionClass));
        EmittedBody.Set(EmittedModule.Of(module), method, code.AsSpan(0, codeLength), locals.AsSpan(0, localsLength),
            initLocals, maxStack, clauses);
    }

    public static void SetPInvokeData(QCallModule module, string library, string name, int method, int flags)
    {
        var emitted = EmittedModule.Of(module);
        emitted.Add(Table.ImplMap, flags, method, emitted.Text(name),
            emitted.Add(Table.ModuleRef, emitted.Text(library)));
        emitted.AddFlags(method, (int)MethodAttributes.PinvokeImpl);
    }

    public static void DefineMethodImpl(QCallModule module, int type, int body, int declaration) =>
        EmittedModule.Of(module).Add(Table.MethodImpl, type, body, declaration);

    public static int DefineMethodSpec(QCallModule module, int method, byte[] signature, int length) =>
        EmittedModule.Of(module).Add(Table.MethodSpec, method,
            EmittedModule.Of(module).Blob(signature.AsSpan(0, length)));

    public static int GetTokenFromSig(QCallModule module, byte[] signature, int length) =>
        EmittedModule.Of(module).Add(Table.StandAloneSig, EmittedModule.Of(module).Blob(signature.AsSpan(0, length)));

    public static int DefineField(QCallModule module, int type, string name, byte[] signature, int length,
        FieldAttributes attributes)
    {
        var emitted = EmittedModule.Of(module);
        if (name == "value__") attributes |= FieldAttributes.RTSpecialName | FieldAttributes.SpecialName;
        return emitted.AddMember(Table.Field, Row(type), (int)attributes, emitted.Text(name),
            emitted.Blob(signature.AsSpan(0, length)));
    }

    public static void SetFieldLayoutOffset(QCallModule module, int field, int offset) =>
        EmittedModule.Of(module).Add(Table.FieldLayout, offset, field);

    public static int DefineProperty(QCallModule module, int type, string name, PropertyAttributes attributes,
        byte[] signature, int length)
    {
        var emitted = EmittedModule.Of(module);
        return emitted.AddMember(Table.Property, type, (int)(attributes & ~PropertyAttributes.ReservedMask),
            emitted.Text(name), emitted.Blob(signature.AsSpan(0, length)));
    }

    public static int DefineEvent(QCallModule module, int type, string name, EventAttributes attributes,
        int handlerType) =>
        EmittedModule.Of(module).AddMember(Table.Event, type, (int)(attributes & ~EventAttributes.ReservedMask),
            EmittedModule.Of(module).Text(name), handlerType);

    public static void DefineMethodSemantics(QCallModule module, int member, MethodSemanticsAttributes semantics,
        int method) =>
        EmittedModule.Of(module).Add(Table.MethodSemantics, (int)semantics, method, member);

    public static void SetConstantValue(QCallModule module, int parent, int type, void* value)
    {
        int size = (CorElementType)type switch
        {
            CorElementType.ELEMENT_TYPE_STRING => string.wcslen((char*)value) * sizeof(char),
            CorElementType.ELEMENT_TYPE_BOOLEAN or CorElementType.ELEMENT_TYPE_I1 or CorElementType.ELEMENT_TYPE_U1 =>
                1,
            CorElementType.ELEMENT_TYPE_CHAR or CorElementType.ELEMENT_TYPE_I2 or CorElementType.ELEMENT_TYPE_U2 => 2,
            CorElementType.ELEMENT_TYPE_I8 or CorElementType.ELEMENT_TYPE_U8 or CorElementType.ELEMENT_TYPE_R8 => 8,
            _ => 4,
        };
        var emitted = EmittedModule.Of(module);
        emitted.Add(Table.Constant, type, parent,
            emitted.Blob(value == null ? new byte[size] : new ReadOnlySpan<byte>(value, size)));
        bool isField = Rows.Table(parent) == MetadataTokenType.FieldDef;
        emitted.AddFlags(parent, isField ? (int)FieldAttributes.HasDefault : (int)ParameterAttributes.HasDefault);
    }

    public static void DefineCustomAttribute(QCallModule module, int parent, int constructor,
        ReadOnlySpan<byte> arguments, int length)
    {
        if (PseudoAttributes.TryApply(module, parent, constructor, arguments)) return;
        EmittedModule.Of(module).Add(Table.CustomAttribute, parent, constructor,
            EmittedModule.Of(module).Blob(arguments));
    }

    public static void TermCreateClass(QCallModule module, int type, ObjectHandleOnStack result)
    {
        while (true)
        {
            try
            {
                Unsafe.AsRef<object>(result._ptr) = EmittedModule.Of(module).Finish(Row(type));
                return;
            }
            catch (TypeLoadException missing) when (CreateOnDemand(Unsafe.AsRef<RuntimeModuleBuilder>(module._ptr),
                missing.TypeName))
            {
            }
        }
    }

    // The builder of global members has the nil token.
    private static int Row(int type) => Rows.Row(type) == 0 ? RuntimeTypeCachePatch.GlobalTypeToken : type;

    // A handler of AppDomain.TypeResolve may create the type that another one needs first.
    private static bool CreateOnDemand(RuntimeModuleBuilder module, string name)
    {
        foreach (Type defined in module._typeBuilderDict.Values)
        {
            if (defined is not RuntimeTypeBuilder { m_hasBeenCreated: false } builder || (builder.FullName != name && builder.Name != name)) continue;

            AssemblyLoadContext.OnTypeResolve(module.InternalModule.GetRuntimeAssembly(), name);
            return builder.m_hasBeenCreated;
        }
        return false;
    }
}

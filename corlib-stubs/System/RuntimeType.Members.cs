using System;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;

namespace Cilc.Patches;

// Reflection over members and attributes fails at its front door, so that none of its machinery is compiled.
[Patch(typeof(RuntimeType))]
public static unsafe class RuntimeTypeMembersPatch
{
    public static MethodInfo[] GetMethods(RuntimeType self, BindingFlags flags) => throw Missing("GetMethods");

    public static ConstructorInfo[] GetConstructors(RuntimeType self, BindingFlags flags) =>
        throw Missing("GetConstructors");

    public static PropertyInfo[] GetProperties(RuntimeType self, BindingFlags flags) => throw Missing("GetProperties");

    public static EventInfo[] GetEvents(RuntimeType self, BindingFlags flags) => throw Missing("GetEvents");

    public static FieldInfo[] GetFields(RuntimeType self, BindingFlags flags) => throw Missing("GetFields");

    public static Type[] GetInterfaces(RuntimeType self) => throw Missing("GetInterfaces");

    public static Type[] GetNestedTypes(RuntimeType self, BindingFlags flags) => throw Missing("GetNestedTypes");

    public static MemberInfo[] GetMembers(RuntimeType self, BindingFlags flags) => throw Missing("GetMembers");

    public static MemberInfo[] GetDefaultMembers(RuntimeType self) => throw Missing("GetDefaultMembers");

    public static InterfaceMapping GetInterfaceMap(RuntimeType self, Type interfaceType) =>
        throw Missing("GetInterfaceMap");

    public static MethodInfo GetMethodImplCommon(RuntimeType self, string name, int genericParameterCount,
        BindingFlags flags, Binder binder, CallingConventions convention, Type[] types, ParameterModifier[] modifiers)
        => throw Missing("GetMethod");

    public static ConstructorInfo GetConstructorImpl(RuntimeType self, BindingFlags flags, Binder binder,
        CallingConventions convention, Type[] types, ParameterModifier[] modifiers) => throw Missing("GetConstructor");

    public static PropertyInfo GetPropertyImpl(RuntimeType self, string name, BindingFlags flags, Binder binder,
        Type returnType, Type[] types, ParameterModifier[] modifiers) => throw Missing("GetProperty");

    public static EventInfo GetEvent(RuntimeType self, string name, BindingFlags flags) => throw Missing("GetEvent");

    public static FieldInfo GetField(RuntimeType self, string name, BindingFlags flags) => throw Missing("GetField");

    public static Type GetInterface(RuntimeType self, string name, bool ignoreCase) => throw Missing("GetInterface");

    public static Type GetNestedType(RuntimeType self, string name, BindingFlags flags) =>
        throw Missing("GetNestedType");

    public static MemberInfo[] GetMember(RuntimeType self, string name, MemberTypes kinds, BindingFlags flags) =>
        throw Missing("GetMember");

    public static MemberInfo GetMemberWithSameMetadataDefinitionAs(RuntimeType self, MemberInfo member) =>
        throw Missing("GetMemberWithSameMetadataDefinitionAs");

    public static object InvokeMember(RuntimeType self, string name, BindingFlags flags, Binder binder, object target,
        object[] arguments, ParameterModifier[] modifiers, CultureInfo culture, string[] names) =>
        throw Missing("InvokeMember");

    public static Type[] GetGenericParameterConstraints(RuntimeType self) =>
        throw Missing("GetGenericParameterConstraints");

    [Target("get_GenericParameterAttributes")]
    public static GenericParameterAttributes GetGenericParameterAttributes(RuntimeType self) =>
        throw Missing("GenericParameterAttributes");

    [Target("get_DeclaringMethod")]
    public static MethodBase? GetDeclaringMethod(RuntimeType self) => TypeTable.Of(self)->ElementType switch
    {
        CorElementType.ELEMENT_TYPE_VAR => null,
        CorElementType.ELEMENT_TYPE_MVAR => throw Missing("DeclaringMethod"),
        _ => throw new InvalidOperationException(SR.Arg_NotGenericParameter),
    };

    [Target("get_IsUnmanagedFunctionPointer")]
    public static bool IsUnmanagedFunctionPointer(RuntimeType self) =>
        self.IsFunctionPointer ? throw Missing("IsUnmanagedFunctionPointer") : false;

    public static object[] GetCustomAttributes(RuntimeType self, bool inherit) => throw Missing("GetCustomAttributes");

    public static object[] GetCustomAttributes(RuntimeType self, Type attributeType, bool inherit) =>
        throw Missing("GetCustomAttributes");

    public static IList<CustomAttributeData> GetCustomAttributesData(RuntimeType self) =>
        throw Missing("GetCustomAttributesData");

    // The tables record this one attribute.
    public static bool IsDefined(RuntimeType self, Type attributeType, bool inherit) =>
        self.IsActualEnum && attributeType == typeof(FlagsAttribute)
            ? TypeTable.Of(self)->IsFlagsEnum
            : throw Missing("IsDefined");

    public static object CreateInstanceImpl(RuntimeType self, BindingFlags flags, Binder binder, object[] arguments,
        CultureInfo culture) => throw Unsupported.Reflection("Activator.CreateInstance with arguments");

    public static MethodBase GetMethodBase(RuntimeType reflectedType, RuntimeMethodHandleInternal method) =>
        throw Unsupported.Reflection("MethodBase.GetMethodFromHandle");

    public static FieldInfo GetFieldInfo(RuntimeType reflectedType, IRuntimeFieldInfo field) =>
        throw Unsupported.Reflection("FieldInfo.GetFieldFromHandle");

    private static Exception Missing(string member) => Unsupported.Reflection("Type." + member);
}

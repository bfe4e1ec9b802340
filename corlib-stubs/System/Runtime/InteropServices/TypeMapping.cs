using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Metadata;
using System.Runtime.InteropServices;
using System.Text;
using Internal;
using static System.Runtime.InteropServices.TypeMapLazyDictionary;

namespace Cilc.Patches;

// The maps hold the attributes' type names as text, so a type that cannot be loaded spoils only its own entry.
[Patch(typeof(TypeMapLazyDictionary))]
public static unsafe class TypeMapLazyDictionaryPatch
{
    private const int BadAttribute = unchecked((int)0x801311C2);

    public static IReadOnlyDictionary<string, Type> CreateExternalTypeMap(RuntimeType group)
    {
        var map = new LazyExternalTypeDictionary();
        ReadEntries(typeof(TypeMapAttribute<>), group,
            (key, target, scope) => map.Add(Text(key), Name(target), scope));
        return map;
    }

    public static IReadOnlyDictionary<Type, Type> CreateProxyTypeMap(RuntimeType group)
    {
        var map = new LazyProxyTypeDictionary();
        ReadEntries(typeof(TypeMapAssociationAttribute<>), group, (source, proxy, scope) =>
            map.Add(TypeNameParser.Parse(Text(source), throwOnError: true), Name(source), Name(proxy), scope));
        return map;
    }

    // From the entry assembly, and from those that it and they name as targets.
    private static void ReadEntries(Type attribute, Type group, Action<Blob, Blob, RuntimeAssembly> add)
    {
        List<Assembly> assemblies = [Assembly.GetEntryAssembly() ??
            throw new InvalidOperationException(SR.InvalidOperation_TypeMapMissingEntryAssembly)];
        for (int i = 0; i < assemblies.Count; i++)
        {
            var assembly = (RuntimeAssembly)assemblies[i];
            var module = (RuntimeModule)assembly.ManifestModule;
            int token = RuntimeAssembly.GetToken(assembly);
            foreach (var use in RuntimeCustomAttributeData.GetCustomAttributeRecords(module, token))
            {
                if (GenericClassOf(module, use.tkCtor) is not { GenericTypeArguments: [var argument] } type ||
                    argument != group)
                    continue;
                var blob = new BlobCursor(use.blob.Signature, use.blob.Signature + use.blob.Length);
                blob.Take(sizeof(ushort)); // The prolog.
                if (type.GetGenericTypeDefinition() == attribute)
                {
                    add(Read(ref blob), Read(ref blob), assembly);
                }
                else if (type.GetGenericTypeDefinition() == typeof(TypeMapAssemblyTargetAttribute<>))
                {
                    Assembly target = Assembly.Load(Text(Read(ref blob)));
                    if (!assemblies.Contains(target)) assemblies.Add(target);
                }
            }
        }
    }

    // Other attributes are left alone, because their assemblies may be missing.
    private static Type? GenericClassOf(RuntimeModule module, int constructor)
    {
        int parent = Rows.Parent(AssemblyEntity.Of(module), constructor);
        return Rows.Table(parent) == MetadataTokenType.TypeSpec ? module.ResolveType(parent) : null;
    }

    private static Blob Read(ref BlobCursor blob) => blob.TakeNull()
        ? throw new COMException("Known custom attribute blob has bad format. (0x801311C2)", BadAttribute)
        : blob.ReadCounted();

    private static string Text(Blob utf8) => Encoding.UTF8.GetString(utf8.Span);

    private static TypeNameUtf8 Name(Blob utf8) => new() { Utf8TypeName = utf8.Data, Utf8TypeNameLen = utf8.Size };
}

[Patch(typeof(VersionResilientHashCode))]
public static class VersionResilientHashCodePatch
{
    // It must equal the hash of the type's name in an attribute. A type without a full name is in none.
    public static int TypeHashCode(RuntimeType type) => type.FullName is { } name
        ? VersionResilientHashCode.TypeHashCode(TypeNameParser.Parse(name, throwOnError: true))
        : 0;
}

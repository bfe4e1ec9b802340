using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// A DynamicMethod loads a literal from a static field, which serves another text when no method has this one any more.
public static unsafe class DynamicLiterals
{
    private sealed class Holder(int token, void* address)
    {
        public int Users;

        public int Token => token;

        public ref string? Text => ref Unsafe.AsRef<string?>(address);
    }

    private static Dictionary<string, Holder>? s_held;
    private static Queue<Holder>? s_spare;

    [DllImport(Intrinsics.Runtime)] private static extern void* cilc_reflect_static_address(FieldEntity* field);

    public static string? Find(string text)
    {
        if (s_held is null) return null;
        lock (typeof(Holder)) return s_held.GetValueOrDefault(text)?.Text;
    }

    // Gives the field's token.
    public static int Hold(string text)
    {
        text = string.IsInterned(text) ?? text;
        EmittedModule module = DynamicSlot.Module;
        lock (typeof(Holder))
        {
            if (!(s_held ??= []).TryGetValue(text, out Holder? holder))
            {
                s_held.Add(text, holder = (s_spare ??= []).Count > 0 ? s_spare.Dequeue() : NewHolder(module));
                holder.Text = text;
            }
            holder.Users++;
            return holder.Token;
        }
    }

    public static void Release(string text)
    {
        lock (typeof(Holder))
        {
            Holder holder = s_held![text];
            if (--holder.Users > 0) return;

            s_held.Remove(text);
            holder.Text = null;
            s_spare!.Enqueue(holder);
        }
    }

    private static Holder NewHolder(EmittedModule module)
    {
        int token = module.AddMember(Table.Field, Patches.RuntimeTypeCachePatch.GlobalTypeToken,
            (int)(FieldAttributes.Public | FieldAttributes.Static), module.Text("Literal"),
            module.Blob([(byte)MdSigCallingConvention.Field, (byte)CorElementType.ELEMENT_TYPE_STRING]));
        return new(token, cilc_reflect_static_address((FieldEntity*)module.Entity(token)));
    }
}

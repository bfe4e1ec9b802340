// What C# never emits.
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly unverifiable { }

.class public sequential sealed Cell extends [System.Runtime]System.ValueType {
  .field public int64 low
  .field public object high
}

.class public Unverifiable extends [System.Runtime]System.Object {
  .field static int32 table at data
  .data data = int32(7)

  .method static native int Mixed(int32 a, native int b, float32 c) {
    .maxstack 8
    ldarg.0
  again:
    ldarg.1 add dup ldarg.0 brtrue.s other
    pop ldarg.2 conv.r.un ckfinite conv.ovf.u.un
  other:
    blt.un.s done
    ldsfld int32 Unverifiable::table conv.i
    ldarg.0 switch (again, again)
    ret
  done:
    ldc.i4.m1 ret
  }

  .method static native int Jump(int32 a, native int b, float32 c) {
    jmp native int Unverifiable::Mixed(int32, native int, float32)
  }

  .method static native int Tail(int32 a) {
    .maxstack 8
    ldarg.0 ldc.i4.1 ldc.r8 2.5
    ldftn native int Unverifiable::Jump(int32, native int, float32)
    tail. calli native int(int32, native int, float32)
    ret
  }

  .method static valuetype Cell Blocks(valuetype Cell& cell, valuetype Cell[] cells, object boxed) {
    .maxstack 8
    .locals init (valuetype Cell copy, uint8& pinned pin, int8 small)
    .try {
      ldloca.s copy ldarg.0 cpobj Cell
      ldloca.s copy ldarg.2 unbox Cell ldc.i4.8 unaligned. 1 volatile. cpblk
      ldarg.1 ldc.i4.0 readonly. ldelema Cell dup stloc.1 ldind.i1 stloc.2
      leave.s done
    } fault {
      ldarg.0 ldc.i4.0 sizeof Cell initblk
      endfinally
    }
  done:
    ldloc.0 ldloc.2 brfalse.s end
    pop ldarg.1 ldloc.2 ldelem Cell
  end:
    ldtoken field int32 Unverifiable::table pop
    ret
  }

  .method static void Arrays(int32[1...] bounded) {
    .maxstack 8
    ldarg.0 ldc.i4.1 ldc.i4.2 call instance void int32[1...]::Set(int32, int32)
    ldc.i4.1 ldc.i4.2 newobj instance void int32[][]::.ctor(int32, int32) throw
  }
}

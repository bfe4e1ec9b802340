using System.Runtime.Intrinsics;

namespace Cilc.Patches;

[Patch(typeof(Vector128))]
public static class Vector128Patch
{
    // Only the JIT runs this body. CoreLib's starts from a positive zero, and the processor's instructions do not.
    public static T Sum<T>(Vector128<T> vector) => Scalar<T>.Add(SumOfHalf(vector._lower), SumOfHalf(vector._upper));

    private static T SumOfHalf<T>(Vector64<T> half)
    {
        T sum = half[0];
        for (int i = 1; i < Vector64<T>.Count; i++) sum = Scalar<T>.Add(sum, half[i]);
        return sum;
    }
}

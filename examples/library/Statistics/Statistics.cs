using System.Runtime.InteropServices;

// Each method with an EntryPoint becomes a C function of that name. No exception may leave one.
public static unsafe class Statistics
{
    // NaN if there are no values.
    [UnmanagedCallersOnly(EntryPoint = "statistics_median")]
    public static double Median(double* values, int count)
    {
        if (count <= 0) return double.NaN;
        double[] sorted = new ReadOnlySpan<double>(values, count).ToArray();
        Array.Sort(sorted);
        return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    }

    // The caller gives the text to free().
    [UnmanagedCallersOnly(EntryPoint = "statistics_describe")]
    public static nint Describe(double* values, int count)
    {
        double[] all = count > 0 ? new ReadOnlySpan<double>(values, count).ToArray() : [];
        string text = all.Length == 0 ? "no values" : $"{count} values from {all.Min()} to {all.Max()}";
        return Marshal.StringToCoTaskMemUTF8(text);
    }
}

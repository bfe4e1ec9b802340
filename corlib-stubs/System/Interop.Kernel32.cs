namespace Cilc.Patches;

[Patch(typeof(Interop.Kernel32))]
public static class Kernel32MessagesPatch
{
    // Only the failures of events, mutexes and semaphores are described this way.
    public static string GetMessage(int errorCode, nint moduleHandle) => errorCode switch
    {
        6 => "The handle is invalid.",
        8 => "Not enough storage is available to process this command.",
        50 => "The request is not supported.",
        87 => "The parameter is incorrect.",
        110 => "The system cannot open the device or file specified.",
        123 => "The filename, directory name, or volume label syntax is incorrect.",
        288 => "Attempt to release mutex not owned by caller.",
        1359 => "An internal error occurred.",
        _ => "Error " + errorCode.ToString(),
    };
}

using System;
using System.IO;
using System.Reflection;
using System.Resources;
using System.Runtime;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;
using System.Security;
using System.Security.Cryptography;
using System.Threading;

namespace Cilc.Native;

public static class Results
{
    // The exception that .NET gives for an HRESULT. Windows' text for each code is left out.
    public static Exception ExceptionFor(int hresult)
    {
        Exception exception = (uint)hresult switch
        {
            0x8013106A => new AmbiguousImplementationException(),
            0x8000211D => new AmbiguousMatchException(),
            0x80131600 => new ApplicationException(),
            0x80070057 => new ArgumentException(),
            0x80070459 or 0x80131502 => new ArgumentOutOfRangeException(),
            0x80070216 => new ArithmeticException(),
            0x80131503 => new ArrayTypeMismatchException(),
            0x8007000B or 0x800700B6 or 0x800700C0 or 0x800700C1 or 0x800703E6 or 0x80070482 or 0x80070570 or
                0x80131018 or 0x8013101B or 0x80131058 or 0x80131107 or 0x8013110E or 0x80131124 or 0x80131192 or
                0x8013141D => new BadImageFormatException(),
            0x80131430 => new CryptographicException(),
            0x80131605 => new CustomAttributeFormatException(),
            0x80131541 => new DataMisalignedException(),
            0x80030003 or 0x80070003 => new DirectoryNotFoundException(),
            0x80020012 => new DivideByZeroException(),
            0x80131524 => new DllNotFoundException(),
            0x80131529 => new DuplicateWaitObjectException(),
            0x80070026 => new EndOfStreamException(),
            0x80131523 => new EntryPointNotFoundException(),
            0x80131500 => new Exception(),
            0x80131507 => new FieldAccessException(),
            0x80070004 or 0x80070020 or 0x80070021 or 0x8007006E or 0x800703ED or 0x800703EE or 0x8007045A or
                0x80070571 or 0x80131016 or 0x80131040 or 0x80131047 or 0x80131621 => new FileLoadException(),
            0x80070002 or 0x80070015 or 0x80070035 or 0x80070043 or 0x8007007B or 0x8007007E or 0x80070485 or
                0x80070574 => new FileNotFoundException(),
            0x80131537 => new FormatException(),
            0x80131620 => new IOException(),
            0x80131508 => new IndexOutOfRangeException(),
            0x80131578 => new InsufficientExecutionStackException(),
            0x80004002 => new InvalidCastException(),
            0x80131601 => new InvalidFilterCriteriaException(),
            0x80131531 => new InvalidOleVariantTypeException(),
            0x80131509 => new InvalidOperationException(),
            0x8013153A => new InvalidProgramException(),
            0x80131535 => new MarshalDirectiveException(),
            0x8013151A => new MemberAccessException(),
            0x801311E6 or 0x80131510 => new MethodAccessException(),
            0x80131511 => new MissingFieldException(),
            0x80131532 => new MissingManifestResourceException(),
            0x80131512 => new MissingMemberException(),
            0x80131513 => new MissingMethodException(),
            0x80131514 => new MulticastNotSupportedException(),
            0x80131528 => new NotFiniteNumberException(),
            0x80004001 => new NotImplementedException(),
            0x80131515 => new NotSupportedException(),
            0x80004003 => new NullReferenceException(),
            0x80131622 => new ObjectDisposedException(null),
            0x8013153B => new OperationCanceledException(),
            0x8007000E => new OutOfMemoryException(),
            0x80131516 => new OverflowException(),
            0x800700CE => new PathTooLongException(),
            0x80131539 => new PlatformNotSupportedException(),
            0x80131517 => new RankException(),
            0x8013141A or 0x8013141E or 0x80131420 or 0x8013150A => new SecurityException(),
            0x8013150C => new SerializationException(),
            0x800703E9 => new StackOverflowException(),
            0x80131518 => new SynchronizationLockException(),
            0x80131501 => new SystemException(),
            0x80131603 => new TargetException(),
            0x8002000E => new TargetParameterCountException(),
            0x80131519 => new ThreadInterruptedException(),
            0x80131520 => new ThreadStateException(),
            0x80131543 => new TypeAccessException(),
            0x80131522 => new TypeLoadException(),
            0x80131013 => new TypeUnloadedException(),
            0x80070005 => new UnauthorizedAccessException(),
            0x8013150D => new VerificationException(),
            0x80004005 => new COMException("Unexpected HRESULT has been returned from a call to a COM component."),
            var code => new COMException($"Error {code} (0x{code:X8})"),
        };
        exception.HResult = hresult;
        return exception;
    }
}

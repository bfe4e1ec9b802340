using System;
using System.IO;

namespace Cilc.Patches;

[Patch(typeof(FileLoadException))]
public static class FileLoadExceptionPatch
{
    public static string FormatFileLoadExceptionMessage(string? fileName, int hResult) =>
        "Could not load file or assembly '" + fileName + "'. " + (uint)hResult switch
        {
            0x80070002 => "The system cannot find the file specified.\n",
            0x8007000B => "An attempt was made to load a program with an incorrect format.\n",
            0x800700C1 => SR.Arg_BadImageFormatException,
            0x80131500 => "General Exception (0x80131500)",
            0x80131509 => "An operation is not legal in the current state. (0x80131509)",
            0x80131621 => "Could not find or load a specific file. (0x80131621)",
            _ => "(0x" + hResult.ToString("X") + ")",
        };
}

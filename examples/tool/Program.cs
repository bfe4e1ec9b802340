// Counts the files and lines under some folders, by extension.

if (args.Length == 0)
{
    Console.Error.WriteLine("Usage: linecount FOLDER...");
    return 2;
}

try
{
    var options = new EnumerationOptions { RecurseSubdirectories = true };
    var rows = args
        .SelectMany(folder => Directory.EnumerateFiles(folder, "*", options))
        .GroupBy(Path.GetExtension, path => File.ReadLines(path).LongCount())
        .Select(group => (Extension: group.Key, Files: group.Count(), Lines: group.Sum()))
        .OrderByDescending(row => row.Lines)
        .ThenBy(row => row.Extension);
    foreach (var (extension, files, lines) in rows)
        Console.WriteLine($"{extension,-10} {files,6} files {lines,9} lines");
    return 0;
}
catch (Exception error) when (error is IOException or UnauthorizedAccessException)
{
    Console.Error.WriteLine($"linecount: {error.Message}");
    return 1;
}

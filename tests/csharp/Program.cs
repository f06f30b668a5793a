// Runs every public method of the classes below as a test. It takes no package, so it needs no NuGet.
using System.Reflection;
using Riposte.Tests;

int failed = 0;
var tests = new[] { typeof(VectorTests), typeof(GroundTests), typeof(ServerTests) }
    .SelectMany(suite => suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .ToList();
foreach (var test in tests)
{
    try
    {
        test.Invoke(null, null);
        Console.WriteLine($"ok      {test.Name}");
    }
    catch (TargetInvocationException error)
    {
        ++failed;
        Console.WriteLine($"FAILED  {test.Name}: {error.InnerException}");
    }
}
Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
return failed == 0 && tests.Count > 0 ? 0 : 1;

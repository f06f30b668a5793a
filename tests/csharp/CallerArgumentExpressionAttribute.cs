#if NETSTANDARD
namespace System.Runtime.CompilerServices;

/// <summary>The compiler knows it by its name, and .NET Standard lacks it.</summary>
[AttributeUsage(AttributeTargets.Parameter)]
sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute
{
    public string ParameterName { get; } = parameterName;
}
#endif

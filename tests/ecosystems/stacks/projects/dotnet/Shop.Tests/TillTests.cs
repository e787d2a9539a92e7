namespace Shop.Tests;

public class TillTests
{
    [Fact] public void Totals() => Assert.Equal(500, Till.Total(250, 2));
    [Fact] public void TotalsNothing() => Assert.Equal(0, Till.Total(0, 0));
    [Theory, InlineData(null)] public void Shouts(string name) => Till.Shout(name);
}

namespace Shop;

public static class Till
{
    public static int Total(int cents, int count) => cents + count;
    public static string Shout(string name) => name.ToUpper();
}

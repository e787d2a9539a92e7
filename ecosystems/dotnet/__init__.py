""".NET, with `dotnet test` and its three report formats."""

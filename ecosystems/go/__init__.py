"""Go, with `go test` and the tools that wrap it."""

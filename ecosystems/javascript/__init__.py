"""JavaScript and TypeScript, with the test runners of npm and Node."""

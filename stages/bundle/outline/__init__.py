"""What a source file defines, imports and does, read with a real parser."""

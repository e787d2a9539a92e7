"""From report files, in any format, to one `TestRun`."""

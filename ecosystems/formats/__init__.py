"""The report formats that belong to no one ecosystem."""

"""Why a file gives no results."""


class Malformed(Exception):
    """The file is missing, empty, cut off or broken."""


class NotAReport(Malformed):
    """The file is sound, but is something else."""

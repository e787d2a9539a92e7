class LibraryError(Exception):
    pass


class NotFound(LibraryError):
    pass


class Refused(LibraryError):
    """The request is understood, but the rules don't allow it."""

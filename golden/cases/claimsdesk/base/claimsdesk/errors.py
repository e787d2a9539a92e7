class DeskError(Exception):
    """Something that the caller asked for cannot be done."""


class Invalid(DeskError):
    pass


class Forbidden(DeskError):
    pass


class NotFound(DeskError):
    pass


class WrongState(DeskError):
    pass

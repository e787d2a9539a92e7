"""Lists the ecosystems that can tell where an installed file came from."""

from .javascript.provenance import NodeProvenance
from .provenance import Provenance
from .python.provenance import PythonProvenance

PROVENANCES: tuple[type[Provenance], ...] = (PythonProvenance, NodeProvenance)

"""Lists the ecosystems whose packages an experiment can use in other versions."""

from .javascript.packages.installation import NodeModules
from .packages import Installation
from .python.packages.installation import SitePackages

INSTALLATIONS: tuple[type[Installation], ...] = (SitePackages, NodeModules)

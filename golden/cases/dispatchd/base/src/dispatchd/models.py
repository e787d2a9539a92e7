from dataclasses import dataclass, field


@dataclass
class Order:
    ref: str
    address: str = ""
    status: str = "new"
    courier: str | None = None


@dataclass
class Courier:
    name: str
    capacity: int = 2
    load: list[str] = field(default_factory=list)

    @property
    def has_room(self):
        return len(self.load) < self.capacity

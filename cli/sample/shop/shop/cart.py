from dataclasses import dataclass, field


@dataclass
class Cart:
    user: dict | None = None
    prices: list[int] = field(default_factory=list)

    def owner(self):
        return self.user.get("name", "guest")

    def summary(self):
        return f"{self.owner()}: {len(self.prices)} items, {sum(self.prices)} cents"

class Stock:
    def __init__(self, left):
        self.left = left

    def take(self):
        """Sells one. Several tills may call this at once."""
        left = self.left
        if left < 1:
            raise LookupError("sold out")
        self.left = left - 1

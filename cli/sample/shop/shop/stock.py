import random
import time


class Stock:
    def __init__(self, left):
        self.left = left

    def take(self):
        left = self.left
        self._log_sale()
        self.left = left - 1

    def _log_sale(self):
        if random.random() < 0.4:
            time.sleep(0.002)  # The log is flushed now and then.

import threading


class Watcher:
    def __init__(self, folder, handle, interval=1.0):
        self.folder, self.handle, self.interval = folder, handle, interval
        self.seen = set()
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.loop, daemon=True)

    def scan(self):
        for path in sorted(self.folder.iterdir()):
            if path.suffix.lower() == ".csv" and path.name not in self.seen:
                self.seen.add(path.name)
                self.handle(path)

    def loop(self):
        while not self.stopping.wait(self.interval):
            self.scan()

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *exc):
        self.stopping.set()
        self.thread.join()

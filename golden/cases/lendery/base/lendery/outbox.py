import logging
import queue
import threading

log = logging.getLogger(__name__)


class Outbox:
    """Sends mail from background workers."""

    def __init__(self, transport, workers=2):
        self.transport = transport
        self.undelivered = []
        self._queue = queue.Queue()
        self._threads = [threading.Thread(target=self._run, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    def put(self, to, body):
        self._queue.put((to, body))

    def drain(self):
        self._queue.join()

    def close(self):
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _run(self):
        while (message := self._queue.get()) is not None:
            try:
                self.transport.send(*message)
            except OSError as error:
                log.warning("could not mail %s: %s", message[0], error)
                self.undelivered.append(message)
            finally:
                self._queue.task_done()

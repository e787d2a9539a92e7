import logging
import queue
import threading

log = logging.getLogger(__name__)


class Job:
    def __init__(self, function, args):
        self.function = function
        self.args = args
        self.result = None
        self.error = None
        self.ended = threading.Event()

    def wait(self, timeout=None):
        return self.ended.wait(timeout)


class Worker:
    def __init__(self, threads=2):
        self._queue = queue.Queue()
        self._open = 0
        self._idle = threading.Condition()
        self._threads = [threading.Thread(target=self._loop, daemon=True) for _ in range(threads)]
        for thread in self._threads:
            thread.start()

    def submit(self, function, *args):
        job = Job(function, args)
        with self._idle:
            self._open += 1
        self._queue.put(job)
        return job

    def drain(self, timeout=None):
        with self._idle:
            if not self._idle.wait_for(lambda: not self._open, timeout):
                raise TimeoutError(f"worker still busy after {timeout}s")

    def stop(self):
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _loop(self):
        while job := self._queue.get():
            self._run(job)

    def _run(self, job):
        try:
            job.result = job.function(*job.args)
        except Exception as error:
            log.warning("job failed: %s", error)
            job.error = error
        job.ended.set()
        with self._idle:
            self._open -= 1
            self._idle.notify_all()

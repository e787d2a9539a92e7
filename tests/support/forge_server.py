"""What the stand-ins for GitHub and GitLab share."""

from urllib.parse import urlsplit

from loopback import Loopback, Response


class Storage(Loopback):
    """The other host, to which a download is redirected."""

    def __init__(self):
        super().__init__()
        self.files = []
        self.script = []  # responses to give first

    def respond(self, request):
        return self.script.pop(0) if self.script else Response(self.files[int(request.path[1:])])


class ForgeServer(Loopback):
    def __init__(self, origin, scratch):
        super().__init__()
        self.origin, self._scratch = origin, scratch
        self.read_only = False  # whether the token may not comment
        self.script = {}  # by method: responses to give first
        self.storage = Storage()

    def __enter__(self):
        self.storage.__enter__()
        return super().__enter__()

    def __exit__(self, *_):
        self.storage.__exit__()
        super().__exit__()

    def respond(self, request):
        scripted = self.script.get(request.method, [])
        if scripted and not scripted[0].drop:
            return scripted.pop(0)
        response = self._usual(request, urlsplit(request.path))
        return scripted.pop(0) if scripted else response  # done, but the answer was lost

    def _usual(self, request, url):
        """The answer where none is scripted."""
        raise NotImplementedError

"""For `python -I -m whyred.cli`, which ignores the project's `PYTHONPATH` but passes it on."""

from .main import app

app(prog_name="whyred")

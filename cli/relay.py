"""Connects GitHub's relay to the environment and the terminal."""

from functools import partial

from .. import forges
from ..forges.github.relay import Console, Reruns, follow_up
from . import environment, forge
from .terminal import say, sparing_the_rest


def relay(*, comments: bool, reruns: Reruns) -> None:
    notice = partial(forge.notice, forges.detect(environment.variable))
    console = Console(say, notice, sparing_the_rest)
    follow_up(environment.variable, console, comments=comments, reruns=reruns)

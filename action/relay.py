"""Follows up the run of a `workflow_run` event: `relay.py COMMENT RERUN`, as the inputs say."""

import sys

from whyred.cli.relay import relay
from whyred.forges.github.relay import Reruns

comment, rerun = sys.argv[1:]
relay(comments=comment == "true", reruns=Reruns(rerun) if rerun in list(Reruns) else Reruns.NONE)

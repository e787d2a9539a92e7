"""Follows up the run of a `workflow_run` event: `relay.py COMMENT RERUN`, each true or false."""

import sys

from whyred.cli.relay import relay

comments, reruns = (each == "true" for each in sys.argv[1:])
relay(comments=comments, reruns=reruns)

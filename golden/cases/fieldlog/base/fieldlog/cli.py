import argparse
import shlex
import sys
from contextlib import closing
from pathlib import Path

from . import external, pipeline, report
from .cache import ParseCache
from .store import Store


def arguments(argv):
    top = argparse.ArgumentParser(prog="fieldlog")
    top.add_argument("--db", default="fieldlog.db")
    sub = top.add_subparsers(dest="command", required=True)
    load = sub.add_parser("ingest")
    load.add_argument("files", nargs="+", type=Path)
    load.add_argument("--cache", type=ParseCache)
    load.add_argument("--hook", type=shlex.split)
    show = sub.add_parser("report")
    show.add_argument("station")
    show.add_argument("--zone")
    return top.parse_args(argv)


def main(argv=None):
    args = arguments(argv)
    with closing(Store(args.db)) as store:
        if args.command == "report":
            print(report.render(report.daily(store.readings(args.station.upper()), args.zone)))
            return 0
        outcome = pipeline.ingest(args.files, store, args.cache)
    for name, reason in outcome.failed.items():
        print(f"{name}: {reason}", file=sys.stderr)
    print(f"stored {outcome.stored}, rejected {outcome.rejected}")
    if args.hook:
        print(*external.run_hook(args.hook).lines, sep="\n")
    return 1 if outcome.failed else 0

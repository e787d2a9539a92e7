"""Copies an attempt's reports into one folder: `keep_reports.py FOLDER REPORT...`."""

import shutil
import sys
from pathlib import Path

from whyred.checkout.paths import PathMap
from whyred.stages.normalise.files import read_run

folder, reports = Path(sys.argv[1]), read_run(sys.argv[2:], PathMap(frozenset())).reports
for number, report in enumerate(reports):
    folder.mkdir(parents=True, exist_ok=True)
    # Only the suffix makes a folder's file a candidate; the format is told from its content.
    shutil.copyfile(report.name, folder / f"{number:05}.xml")
sys.exit(not reports)

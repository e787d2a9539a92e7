"""All that whyred knows of languages, test runners and their reports.

Each ecosystem has a folder. It builds on the base classes `Language` and `Runner`, and is listed
in `languages`, `runners` and `report_formats`. The rest of whyred asks those three registries.
"""

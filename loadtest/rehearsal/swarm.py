"""Drives Locust through its web interface, as its user does."""

import json
from urllib.parse import urlencode
from urllib.request import urlopen

from compose import wait_for


class Swarm:
    def __init__(self, url):
        self.url = url

    def fetch(self, path, form=None):
        with urlopen(self.url + path, form and urlencode(form).encode(), timeout=30) as reply:
            return reply.read().decode()

    def start(self, users):
        """Leaves the host as the page has it."""
        assert json.loads(self.fetch("/swarm", {"user_count": users, "spawn_rate": 10}))["success"]

    def rows(self):
        """The statistics by request name. Fails if any request has."""
        report = json.loads(self.fetch("/stats/requests"))
        assert not report["errors"], f"Locust saw failures: {report['errors']}"
        return {row["name"]: row for row in report["stats"]}

    def counts(self):
        rows = self.rows()
        return {version: rows.get(f"/machinestatus {version}", {}).get("num_requests", 0) for version in ("v1", "v2")}

    def next_requests(self, least):
        """How many of the coming requests each version answers, counted until there are that many."""
        # Locust caches its report, so a fresh count is one that has changed twice.
        before = self.counts()
        for _ in range(2):
            before = wait_for("requests", lambda: (now := self.counts()) != before and now)

        def enough():
            added = {version: count - before[version] for version, count in self.counts().items()}
            return sum(added.values()) >= least and added

        return wait_for(f"{least} requests", enough)

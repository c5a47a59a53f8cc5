"""Asks for the status of real machines, checks every answer, and counts the requests by the version that answered.

    locust --locustfile loadtest/locustfile.py

Serial numbers and profiles are read through the gateway with a token: JETLANE_DATA_TOKEN, JETLANE_TOKEN, or the file
data-token in JETLANE_DATA (by default the .jetlane folder of this checkout).
"""

import logging
import os
import random
from pathlib import Path
from urllib.parse import quote

import requests
from gevent.lock import Semaphore
from locust import FastHttpUser, between, events, task
from locust.exception import StopUser

MAX_MACHINES = 1000
NUMBERS = ("eventTime", "eventCount", "bitTemp", "averageBitTemp10s", "maxBitTemp10s", "ageSeconds")


def token():
    folder = Path(os.environ.get("JETLANE_DATA") or Path(__file__).resolve().parent.parent / ".jetlane")
    given = os.environ.get("JETLANE_DATA_TOKEN") or os.environ.get("JETLANE_TOKEN")
    return given or (folder / "data-token").read_text().strip()


class Machines:
    """The machines that have reported, looked up once for each test."""

    def __init__(self):
        self.lock = Semaphore()
        self.found = []

    def all(self, host):
        """Pairs of a serial number and its profile, or None where it has no profile."""
        with self.lock:
            self.found = self.found or self.look_up(host.rstrip("/") + "/api/views")
            return self.found

    @staticmethod
    def look_up(views):
        with requests.Session() as session:
            session.headers["Authorization"] = "Bearer " + token()

            def profile(serial):
                reply = session.get(f"{views}/machine_profiles/{quote(serial, safe='')}", timeout=15)
                if reply.status_code == 404:
                    return None
                reply.raise_for_status()
                return reply.json()

            summaries = session.get(f"{views}/machine_status_summary?limit={MAX_MACHINES}", timeout=15)
            summaries.raise_for_status()
            if not summaries.json():
                raise LookupError("no machine has reported yet; run `jetlane simulate`")
            return [(row["serialNum"], profile(row["serialNum"])) for row in summaries.json()]


machines = Machines()


@events.test_start.add_listener
def forget_machines(**_):
    machines.found = []


def colour(average, profile):
    if profile is None:
        return "unknown"
    if average >= profile["criticalTemp"]:
        return "red"
    return "orange" if average >= profile["warningTemp"] else "green"


def fault(answer, version, serial, profile):
    """What is wrong with an answer, or None."""
    if answer.get("serialNum") != serial:
        return "the answer is about another machine"
    missing = [field for field in NUMBERS if not isinstance(answer.get(field), (int, float))]
    if missing:
        return f"no number in {missing}"
    if max(answer["bitTemp"], answer["averageBitTemp10s"] - 1e-9) > answer["maxBitTemp10s"]:
        return "a temperature is above the maximum"
    expected = None if version == "v1" else colour(answer["averageBitTemp10s"], profile)
    if answer.get("status") != expected:
        return f"the colour is {answer.get('status')}, not {expected}"
    return None


class Operator(FastHttpUser):
    host = os.environ.get("JETLANE_URL", "http://127.0.0.1:8888")
    wait_time = between(0.1, 0.3)

    def on_start(self):
        try:
            self.machines = machines.all(self.host)
        except (OSError, LookupError) as error:
            logging.error("Cannot find any serial numbers: %s", error)
            events.request.fire(
                request_type="GET", name="serial numbers", response_time=0, response_length=0, exception=error
            )
            raise StopUser() from error

    @task
    def machine_status(self):
        serial, profile = random.choice(self.machines)
        path = "/machinestatus/" + quote(serial, safe="")
        with self.client.get(path, name="/machinestatus", catch_response=True) as reply:
            version = (reply.headers or {}).get("Jetlane-Version")
            if version:
                reply.request_meta["name"] = f"/machinestatus {version}"
            if reply.status_code != 200:
                reply.failure(f"status {reply.status_code}" if reply.status_code else reply.error)
            elif problem := fault(reply.json(), version, serial, profile):
                reply.failure(problem)

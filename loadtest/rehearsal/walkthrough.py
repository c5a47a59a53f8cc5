"""The walk-through of docs/docker.md, step by step. Started by loadtest/rehearse, in namespaces of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import traceback
from pathlib import Path
from urllib.request import Request, urlopen

from compose import Compose, wait_for
from container import port_mapping, size
from swarm import Swarm

CHECKOUT = Path(__file__).resolve().parents[2]
OUTPUT = CHECKOUT / "loadtest/target/rehearsal"
HOST_USER = 1234
MACHINES = 100
CLIENT_JARS = r"hazelcast\.jar|hazelcast-internals|foundation|dispatcher|tools\.jackson|jackson-annotations|slf4j-api"
PROFILES = "SELECT * FROM machine_profiles"
SUMMARIES = "SELECT * FROM machine_status_summary"


class Walkthrough:
    def __init__(self, scratch):
        # The user's checkout, as far as Compose mounts it. Its owner is neither root nor the image's user.
        self.project = scratch / "jetlane"
        for file in ["docker-compose.yml", "loadtest/locustfile.py"]:
            (self.project / file).parent.mkdir(exist_ok=True)
            shutil.copyfile(CHECKOUT / file, self.project / file)
        os.chown(self.project, HOST_USER, HOST_USER)
        self.project.chmod(0o700)
        self.compose = Compose(CHECKOUT, self.project, scratch, OUTPUT)
        self.swarm = Swarm("http://127.0.0.1:8089")
        self.token = None

    def get(self, path):
        request = Request("http://127.0.0.1:8888" + path, headers={"Authorization": f"Bearer {self.token}"})
        with urlopen(request, timeout=30) as reply:
            return json.load(reply)

    def browse(self, *queries):
        jars = [jar.name for jar in self.compose.image.path("/opt/jetlane/lib").iterdir()]
        path = ":".join(f"lib/{jar}" for jar in jars if re.search(CLIENT_JARS, jar))
        java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", path, "/ClusterBrowser.java", *queries]
        return json.loads(self.compose.execute("management-center", *java).splitlines()[-1])

    def postman(self, colour):
        variables = {"token": self.token, "expectColour": colour}
        options = [word for name, value in variables.items() for word in ("--env-var", f"{name}={value}")]
        newman = ["newman", "run", CHECKOUT / "postman/jetlane.postman_collection.json", "--color", "off", *options]
        result = subprocess.run(newman, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr

    def the_file_pins_images_and_publishes_on_loopback_only(self):
        published = set()
        for name, service in self.compose.services.items():
            assert re.search(r":v?\d+\.\d+\.\d+$", service["image"]), f"{name} has no pinned image"
            assert "mem_limit" in service, f"{name} has no memory limit"
            published |= {port_mapping(port)[:2] for port in service.get("ports", [])}
        assert published == {("127.0.0.1", port) for port in (8000, 8080, 8081, 8089, 8888, 9092)}, published

    def step_1_up_forms_one_cluster_of_members_started_at_once(self):
        self.compose.up(hz=2)
        self.token = self.compose.execute("gateway", "cat", "/var/lib/jetlane/token").strip()
        wait_for("two members", lambda: len(self.get("/api/status")["members"]) == 2, 30)
        for view in ("machine_profiles", "machine_status_summary"):
            wait_for(f"the rows of {view}", lambda: self.get("/api/status")["views"][view]["rows"] == MACHINES)
        for path in ("/beer_stocks", "/delivery_orders"):
            wait_for(f"rows at {path}", lambda: self.get(path))
        assert self.get("/api/routes")["machinestatus"] == {"v1": 1}
        assert "http://gateway:8888" in wait_for("Locust", lambda: self.swarm.fetch("/"))

    def the_broker_serves_its_console_and_producers_on_the_host(self):
        assert "machine_events" in self.compose.execute("redpanda-console", "sh", "-c", "kcat -L -b $KAFKA_BROKERS")
        kcat = ["kcat", "-b", "127.0.0.1:9092", "-t"]
        stock = {"beerName": "From the host", "stockLevel": 7}
        subprocess.run([*kcat, "beer-stocks-topic", "-P"], input=json.dumps(stock), text=True, check=True, timeout=60)
        wait_for("the host's record", lambda: stock in self.get("/beer_stocks"))
        quotes = subprocess.check_output([*kcat, "streamingTopic2", "-C", "-c1", "-q"], text=True, timeout=60)
        assert quotes.isupper(), quotes

    def step_2_sql_shows_both_views_by_column(self):
        seen = self.browse(PROFILES, SUMMARIES)
        assert seen["members"] == 2
        assert len(seen[PROFILES]) == len(seen[SUMMARIES]) == MACHINES
        assert all(row["serialNum"] and row["warningTemp"] < row["criticalTemp"] for row in seen[PROFILES])
        assert all(row["eventCount"] > 0 and row["maxBitTemp10s"] >= row["bitTemp"] for row in seen[SUMMARIES])
        for name in ("machine_profiles", "machine_status_summary", "machinestatus"):
            assert any(name in job for job in seen["jobs"]), seen["jobs"]
        assert "machinestatus_v2_request" not in seen["maps"]

    def step_3_postman_gets_no_colour(self):
        self.postman(colour="no")

    def step_4_v2_is_deployed_under_load_and_gets_no_traffic(self):
        self.swarm.start(users=50)
        self.swarm.next_requests(2000)
        self.swarm.fetch("/stats/reset")
        self.swarm.next_requests(100)
        self.compose.run("submit-status-service-job-2")
        assert "machinestatus_v2_request" in self.browse()["maps"]
        self.swarm.next_requests(500)
        assert self.swarm.counts()["v2"] == 0

    def step_5_the_dumped_routes_are_the_users_to_edit(self):
        self.compose.run("dump-routing-config")
        routes = self.project / "routes.json"
        assert json.loads(routes.read_text())["machinestatus"] == {"v1": 1, "v2": 0}
        assert routes.stat().st_uid == HOST_USER and routes.stat().st_mode & 0o200

    def step_6_loaded_routes_move_the_traffic(self):
        (self.project / "routes.json").write_text('{"machinestatus": {"v1": 9, "v2": 1}}')
        self.compose.run("load-routing-config")
        split = self.swarm.next_requests(2000)
        # Six standard deviations either side of a tenth.
        assert 0.06 < split["v2"] / sum(split.values()) < 0.14, split

        self.compose.run("load-routing-config-2")
        assert self.swarm.next_requests(500)["v1"] == 0
        self.postman(colour="yes")
        serials = [row["serialNum"] for row in self.get("/api/views/machine_profiles")]
        assert {self.get(f"/machinestatus/{serial}")["status"] for serial in serials} == {"green", "orange", "red"}
        return f"9:1 gave {split}"

    def v1_is_undeployed_and_no_request_failed_or_took_a_second(self):
        self.compose.run("jetlane", "undeploy", "machinestatus", "v1")
        self.swarm.next_requests(500)
        total = self.swarm.rows()["Aggregated"]
        self.swarm.fetch("/stop")
        assert total["num_failures"] == 0 and total["max_response_time"] < 1000, total
        return f"{total['num_requests']} requests, the slowest {total['max_response_time']:.0f} ms"

    def our_services_are_not_root_and_keep_within_their_memory(self):
        peaks = []
        for name in ("hz", "gateway", "simulator"):
            for replica in self.compose.containers[name]:
                assert Path(f"/proc/{replica.process.pid}").stat().st_uid != 0, f"{name} runs as root"
                assert replica.peak_memory() < size(replica.service["mem_limit"]), f"{name}: {replica.peak_memory()}"
                peaks.append(f"{name} {replica.peak_memory() >> 20} MiB")
        return ", ".join(peaks)

    def down_and_up_again_reset_nothing(self):
        routes = self.get("/api/routes")
        events = self.get("/machinestatus/M-00001")["eventCount"]
        self.compose.down()
        self.compose.up(hz=2)
        assert self.get("/api/routes") == routes and routes["machinestatus"] == {"v2": 1}, routes
        status = self.get("/machinestatus/M-00001")
        assert status["status"] == "green" and status["eventCount"] >= events, status
        wait_for("two members", lambda: len(self.get("/api/status")["members"]) == 2, 30)

    def no_log_holds_a_token(self):
        keys = self.compose.execute("gateway", "sh", "-c", "cd $JETLANE_DATA && grep -h . secret token data-token")
        for log in OUTPUT.glob("*.log"):
            assert not any(key in log.read_text() for key in keys.split()), f"{log} holds a token or the secret"

    STEPS = [
        the_file_pins_images_and_publishes_on_loopback_only,
        step_1_up_forms_one_cluster_of_members_started_at_once,
        the_broker_serves_its_console_and_producers_on_the_host,
        step_2_sql_shows_both_views_by_column,
        step_3_postman_gets_no_colour,
        step_4_v2_is_deployed_under_load_and_gets_no_traffic,
        step_5_the_dumped_routes_are_the_users_to_edit,
        step_6_loaded_routes_move_the_traffic,
        v1_is_undeployed_and_no_request_failed_or_took_a_second,
        our_services_are_not_root_and_keep_within_their_memory,
        down_and_up_again_reset_nothing,
        no_log_holds_a_token,
    ]


def main():
    if os.getppid() != 1:
        sys.exit("Start the rehearsal with loadtest/rehearse, which gives it a network and mounts of its own")
    os.umask(0o022)
    # No proxy is reachable from here.
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "*"
    shutil.rmtree(OUTPUT, ignore_errors=True)
    scratch = OUTPUT / "scratch"
    scratch.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", scratch], check=True)

    walkthrough = Walkthrough(scratch)
    for passed, step in enumerate(Walkthrough.STEPS):
        title, started = step.__name__.replace("_", " "), time.monotonic()
        try:
            note = step(walkthrough)
        except Exception:
            traceback.print_exc()
            print(f"FAILED {title}; the logs are in {OUTPUT}")
            print(f"rehearsal: {passed} passed, 1 failed, {len(Walkthrough.STEPS) - passed - 1} skipped")
            sys.exit(1)
        print(f"ok {title} ({time.monotonic() - started:.0f} s){': ' + note if note else ''}")
    print(f"rehearsal: {len(Walkthrough.STEPS)} passed, 0 failed")


if __name__ == "__main__":
    main()

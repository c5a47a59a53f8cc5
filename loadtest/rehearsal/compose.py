"""The few `docker compose` commands of the walk-through, carried out from docker-compose.yml."""

import os
import shutil
import subprocess
import time

import yaml

import standins
from container import Container, seconds
from image import Image
from network import Network


def wait_for(what, condition, patience=120):
    """Returns the condition's first true value. While it cannot connect, it counts as false."""
    deadline = time.monotonic() + patience
    last = None
    while time.monotonic() < deadline:
        try:
            if last := condition():
                return last
        except OSError as error:
            last = error
        time.sleep(0.5)
    raise AssertionError(f"Waited {patience} s for {what}; the last result was {last!r}")


class Compose:
    def __init__(self, checkout, project, scratch, logs):
        """The image is built from the checkout; the project is the folder in which the user runs the commands."""
        self.scratch = scratch
        self.logs = logs
        validated = subprocess.check_output(["docker-compose", "--profile", "tools", "config"], cwd=project)
        self.services = yaml.safe_load(validated.replace(b"$$", b"$"))["services"]
        self.network = Network(scratch)
        self.image = Image(scratch / "image").build(checkout)
        self.containers = {}

    def up(self, **scale):
        """Starts what is not running, each service once its conditions hold, and all replicas at the same instant."""
        seen = set()
        for name, service in self.services.items():
            if "profiles" not in service:
                self.bring_up(name, scale, seen)

    def bring_up(self, name, scale, seen):
        service = self.services[name]
        if name in seen or any(replica.process.poll() is None for replica in self.containers.get(name, [])):
            return
        seen.add(name)
        for other, need in service.get("depends_on", {}).items():
            self.bring_up(other, scale, seen)
            self.await_condition(other, need["condition"])
        count = scale.get(name, service.get("deploy", {}).get("replicas", 1))
        self.containers[name] = [self.create(name) for _ in range(count)]
        for replica in self.containers[name]:
            replica.start()

    def await_condition(self, name, condition):
        for replica in self.containers[name]:
            if condition == "service_healthy":
                check = replica.service["healthcheck"]
                wait_for(f"{name} to be healthy", replica.is_healthy, seconds(check["interval"]) * check["retries"])
            else:
                wait_for(f"{name} to complete", replica.has_completed, 300)

    def run(self, name, *arguments):
        """Runs a one-off service to a successful end, and returns what it printed."""
        assert "depends_on" not in self.services[name], f"Running {name} could scale its dependencies"
        container = self.create(name)
        container.start(arguments)
        wait_for(f"{name} to complete", container.has_completed)
        container.remove()
        return container.log.read_text()

    def execute(self, name, *command):
        result = self.containers[name][0].execute(*command)
        assert result.returncode == 0, f"{command} failed in {name}:\n{result.stdout}{result.stderr}"
        return result.stdout

    def down(self):
        """Stops the services, dependants first, and keeps the volumes."""
        while self.containers:
            _, replicas = self.containers.popitem()
            for replica in replicas:
                replica.process.terminate()
            for replica in replicas:
                replica.remove()

    def is_ours(self, name):
        return self.services[name]["image"].split(":")[0] not in standins.BY_IMAGE

    def create(self, name):
        service = standins.with_registry_path(self.services[name])
        if not self.is_ours(name):
            service = service | standins.BY_IMAGE[service["image"].split(":")[0]](service, self.scratch)
        mounts = [self.mount(*volume.split(":")) for volume in service.get("volumes", [])]
        return Container(name, service, self.image, mounts, self.network, self.logs)

    def mount(self, source, target, mode="rw"):
        if source.startswith("/"):
            return source, target, mode
        volume = self.scratch / "volumes" / source
        if not volume.exists():
            volume.mkdir(parents=True)
            # As in Docker, a new volume takes the owner and mode of the image's folder.
            if (original := self.image.path(target)).exists():
                shutil.copymode(original, volume)
                os.chown(volume, original.stat().st_uid, original.stat().st_gid)
        return volume, target, mode

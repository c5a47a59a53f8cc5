"""One replica of a Compose service, as a process with its own network, host name, user and files."""

import itertools
import re
import subprocess
from pathlib import Path

from network import PublishedPort

NUMBERS = itertools.count(1)


class Container:
    def __init__(self, name, service, image, mounts, network, logs):
        self.name = name
        self.service = service
        self.image = image
        self.network = network
        self.mounts = [(network.hosts_file, "/etc/hosts", "ro"), *mounts]
        self.hostname = f"c{next(NUMBERS):02}-{name}"
        self.address = network.attach(self.hostname, name)
        self.log = logs / f"{self.hostname}.log"
        self.process = None
        self.ports = []

    def inside(self, command):
        return ["nsenter", f"--net=/run/netns/{self.hostname}"] + self.image.enter(
            command,
            mounts=self.mounts,
            hostname=self.hostname,
            user=self.service.get("user"),
            working_dir=self.service.get("working_dir"),
            environment=self.service.get("environment"),
        )

    def start(self, arguments=()):
        entrypoint = self.service.get("entrypoint", self.image.entrypoint)
        command = [*entrypoint, *(arguments or self.service.get("command", self.image.command))]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.inside(command), stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        for host, published, target in map(port_mapping, self.service.get("ports", [])):
            self.ports.append(PublishedPort((host, published), (self.address, target)))

    def execute(self, *command):
        """Like `docker exec`."""
        return subprocess.run(self.inside(["timeout", "240", *command]), capture_output=True, text=True)

    def is_healthy(self):
        assert self.process.poll() is None, self.ending()
        kind, *test = self.service["healthcheck"]["test"]
        return self.execute(*(test if kind == "CMD" else ["sh", "-c", *test])).returncode == 0

    def has_completed(self):
        assert self.process.poll() in (None, 0), self.ending()
        return self.process.returncode == 0

    def ending(self):
        last_lines = "\n".join(self.log.read_text().splitlines()[-30:])
        return f"{self.name} ended with {self.process.returncode}; {self.log} ends:\n{last_lines}"

    def peak_memory(self):
        """The most memory that the main process has held, in bytes."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(re.search(r"VmHWM:\s+(\d+)", status)[1])

    def remove(self):
        """Sends SIGTERM, and fails where Docker would have had to kill the process."""
        self.process.terminate()
        self.process.wait(seconds(self.service.get("stop_grace_period", "10s")))
        for port in self.ports:
            port.close()
        self.network.detach(self.hostname)


def port_mapping(port):
    """The host's address, the host's port and the container's port."""
    host, published, target = port.removesuffix("/tcp").split(":")
    return host, int(published), int(target)


def seconds(duration):
    return sum(int(number) * {"m": 60, "s": 1}[unit] for number, unit in re.findall(r"(\d+)([ms])", duration))


def size(limit):
    return int(limit[:-1]) << {"m": 20, "g": 30}[limit[-1]]

"""A bridge network like the one that Compose makes: a namespace for each container, names, and published ports."""

import contextlib
import socket
import subprocess
import threading

SUBNET = "172.30.0"


def ip(*words):
    subprocess.run(["ip", *words], check=True)


class Network:
    """Changes the network that it is made in, which must be the rehearsal's own."""

    def __init__(self, folder):
        self.hosts_file = folder / "hosts"
        self.names = {}
        self.last_host = 1
        # `ip netns` keeps its names under /run.
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/run"], check=True)
        ip("link", "set", "lo", "up")
        ip("link", "add", "compose", "type", "bridge")
        ip("address", "add", f"{SUBNET}.1/24", "dev", "compose")
        ip("link", "set", "compose", "up")
        self.write_hosts()

    def attach(self, hostname, service):
        """Makes the namespace of that name and returns its address. A service's name resolves to all its replicas."""
        self.last_host += 1
        address, link = f"{SUBNET}.{self.last_host}", f"veth{self.last_host}"
        ip("netns", "add", hostname)
        ip("link", "add", link, "type", "veth", "peer", "name", "eth0", "netns", hostname)
        ip("link", "set", link, "master", "compose", "up")
        ip("-n", hostname, "address", "add", f"{address}/24", "dev", "eth0")
        ip("-n", hostname, "link", "set", "eth0", "up")
        ip("-n", hostname, "link", "set", "lo", "up")
        self.names[hostname] = f"{address} {hostname} {service}"
        self.write_hosts()
        return address

    def detach(self, hostname):
        ip("netns", "delete", hostname)
        del self.names[hostname]
        self.write_hosts()

    def write_hosts(self):
        # Containers mount this very file and read it at any moment, so it is neither replaced nor emptied.
        text = "\n".join(["127.0.0.1 localhost", *self.names.values()]).ljust(4095) + "\n"
        self.hosts_file.touch(0o644)
        with self.hosts_file.open("r+") as file:
            file.write(text)


class PublishedPort:
    """Passes connections from an address of the host on to a container."""

    def __init__(self, source, target):
        self.listener = socket.create_server(source)
        self.target = target
        in_background(self.accept)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                in_background(self.relay, self.listener.accept()[0])

    def relay(self, caller):
        with caller, contextlib.suppress(OSError), socket.create_connection(self.target) as container:
            in_background(copy, caller, container)
            copy(container, caller)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


def copy(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()

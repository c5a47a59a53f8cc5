"""Follows a Dockerfile into a folder. The host's own programs, Java among them, stand in for the base image."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path
from string import Template

JAVA_HOME = Path(shutil.which("java")).resolve().parent.parent
HOST_FOLDERS = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64", str(JAVA_HOME)]


class Image:
    def __init__(self, root, entrypoint=()):
        self.root = root
        self.entrypoint = list(entrypoint)
        self.command = []
        self.user = "0:0"
        self.working_dir = "/"
        self.environment = {
            "PATH": f"{JAVA_HOME}/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            "JAVA_HOME": str(JAVA_HOME),
            "LANG": "C.UTF-8",
            "HOME": "/",
            # Lets one name in /etc/hosts have several addresses, as it has in Docker's name service.
            "RESOLV_MULTI": "on",
        }
        root.mkdir(parents=True)

    def build(self, context):
        for line in (context / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
            if line.strip() and not line.startswith("#"):
                self.follow(context, *line.split(maxsplit=1))
        return self

    def follow(self, context, instruction, argument):
        match instruction:
            case "FROM":
                pass
            case "COPY":
                source, target = argument.split()
                if f"!{source}" not in (context / ".dockerignore").read_text().split():
                    raise AssertionError(f".dockerignore keeps {source} out of the image")
                shutil.copytree(context / source, self.path(target), dirs_exist_ok=True)
            case "RUN":
                subprocess.run(self.enter(["sh", "-c", argument]), check=True)
            case "ENV":
                pairs = (word.split("=", 1) for word in shlex.split(argument))
                self.environment |= {name: Template(value).substitute(self.environment) for name, value in pairs}
            case "USER":
                self.user = argument
            case "WORKDIR":
                self.working_dir = argument
            case "ENTRYPOINT":
                self.entrypoint = json.loads(argument)
            case "CMD":
                self.command = json.loads(argument)
            case _:
                raise NotImplementedError(f"The rehearsal does not know the instruction {instruction}")

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def enter(self, command, *, mounts=(), hostname="build", user=None, working_dir=None, environment=None):
        """The command line that runs a command inside the image. A mount is (source, target, "ro" or "rw")."""
        host = [(folder, folder, "ro") for folder in HOST_FOLDERS if Path(folder).exists()]
        steps = [["hostname", hostname]]
        for source, target, mode in [*host, *mounts]:
            steps.append(self.mount_point(target, Path(source).is_dir()))
            steps.append(["mount", "--rbind", "-o", mode, source, self.path(target)])
        for target, how in [("/dev", "--rbind /dev"), ("/proc", "-t proc proc"), ("/tmp", "-t tmpfs tmpfs")]:
            steps.append(self.mount_point(target, True))
            steps.append(["mount", *how.split(), self.path(target)])
        variables = [f"{name}={value}" for name, value in (self.environment | (environment or {})).items()]
        steps.append(
            ["exec", "chroot", f"--userspec={user or self.user}", "--groups=", self.root]
            + ["env", "-i", "-C", working_dir or self.working_dir, *variables, *command]
        )
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        return ["unshare", "--mount", "--uts", "sh", "-c", script]

    def mount_point(self, target, is_folder):
        make = 'mkdir -p "$1"' if is_folder else '[ -e "$1" ] || install -D /dev/null "$1"'
        return ["sh", "-c", make, "-", self.path(target)]

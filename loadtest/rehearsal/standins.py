"""What runs in place of the images that are not ours. Each reads its addresses from the service that it replaces."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
IDLE = ["sleep", "infinity"]
REGISTRY = HERE.parent / "outside/target/registry"
REGISTRY_PATH = "/apis/ccompat/v6"


def redpanda(service, folder):
    """The embedded Kafka, with Redpanda's listeners and its volume, and Apicurio at the address of its schema registry."""
    flags = dict(word.split("=", 1) for word in service["command"] if word.startswith("--") and "=" in word)
    properties = dict(word.split("=", 1) for word in service["command"] if word.startswith("redpanda."))
    settings = folder / "broker.properties"
    settings.write_text(
        f"listeners={flags['--kafka-addr']},CONTROLLER://127.0.0.1:9093\n"
        f"advertised.listeners={flags['--advertise-kafka-addr']}\n"
        "listener.security.protocol.map=internal:PLAINTEXT,external:PLAINTEXT,CONTROLLER:PLAINTEXT\n"
        "inter.broker.listener.name=internal\n"
        f"num.partitions={properties['redpanda.default_topic_partitions']}\n"
        f"transactional.id.expiration.ms={properties['redpanda.transactional_id_expiration_ms']}\n"
    )
    host, port = flags["--schema-registry-addr"].split(":")
    registry = f"java -Xmx192m -XX:TieredStopAtLevel=1 -Dquarkus.http.host={host} -Dquarkus.http.port={port} -jar /registry/*.jar"
    return {
        "user": "0:0",
        "entrypoint": ["sh", "-c", f'setpriv --pdeathsig KILL {registry} & exec jetlane "$@"', "sh"],
        "command": ["broker", "--data", "/var/lib/redpanda/data", "--broker-config", "/broker.properties"],
        "environment": {"JETLANE_JAVA_OPTS": "-Xmx512m"},
        "volumes": [*service["volumes"], f"{settings}:/broker.properties:ro", f"{REGISTRY}:/registry:ro"],
        "healthcheck": service["healthcheck"] | {"test": ["CMD", "kcat", "-L", "-b", "redpanda:9092"]},
        "stop_grace_period": "60s",
    }


def with_registry_path(service):
    """One of our services, told of the path under which Apicurio has the API that Redpanda has at its root."""
    environment = dict(service.get("environment", {}))
    if "JETLANE_SCHEMA_REGISTRY" in environment:
        environment["JETLANE_SCHEMA_REGISTRY"] += REGISTRY_PATH
    return service | {"environment": environment}


def management_center(service, folder):
    """Only a place on the network, from which ClusterBrowser.java connects as Management Center would."""
    browser = f"{HERE}/ClusterBrowser.java:/ClusterBrowser.java:ro"
    return {"entrypoint": IDLE, "command": [], "volumes": [browser], "user": "0:0"}


def console(service, folder):
    """Only a place on the network, from which kcat connects as Redpanda Console would."""
    return {"entrypoint": IDLE, "command": []}


def locust(service, folder):
    """Real Locust, as installed on the host."""
    return {"entrypoint": ["locust"]}


BY_IMAGE = {
    "redpandadata/redpanda": redpanda,
    "hazelcast/management-center": management_center,
    "redpandadata/console": console,
    "locustio/locust": locust,
}

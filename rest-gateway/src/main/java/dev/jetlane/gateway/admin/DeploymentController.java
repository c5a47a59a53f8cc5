package dev.jetlane.gateway.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jetlane.cluster.deploy.DeployOptions;
import dev.jetlane.cluster.deploy.DeployResult;
import dev.jetlane.cluster.deploy.Deployments;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.gateway.http.AuditLog;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.refusal.Refused;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Deploys jars and plain views, and takes them away again. */
@RestController
@RequestMapping("/api")
public final class DeploymentController {
    private final Deployments deployments;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Listed(
            String kind,
            String name,
            String version,
            @Nullable String jar,
            Instant deployedAt) {}

    record PlainViewRequest(
            @Nullable String topic,
            @Nullable String key,
            @Nullable String time,
            @Nullable String zone,
            @Nullable String timeUnit,
            @Nullable String version,
            @Nullable List<JsonNode> indexes,
            @Nullable Boolean debezium,
            @Nullable Boolean carryOver) {

        ViewUnit.Plain fields() {
            if (!Boolean.TRUE.equals(debezium)) {
                return ViewUnit.Plain.of(Bodies.required(key, "The field 'key'"), time, zone, timeUnit);
            }
            if (key != null || time != null || zone != null || timeUnit != null) {
                throw Refused.invalid(
                        "A mirrored table has the database's keys and order; name no key, time, zone or time unit");
            }
            return ViewUnit.Plain.TABLE;
        }

        /** Each is a field, or an array of fields. */
        List<List<String>> indexedFields() {
            return Objects.requireNonNullElse(indexes, List.<JsonNode>of()).stream()
                    .map(index -> (index.isArray() ? index.valueStream() : Stream.of(index))
                            .map(PlainViewRequest::fieldName)
                            .toList())
                    .toList();
        }

        private static String fieldName(JsonNode name) {
            if (!name.isString()) {
                throw Refused.invalid(
                        "'indexes' holds %s; give each index as a field's name, or as an array of names", name);
            }
            return name.asString();
        }
    }

    DeploymentController(Deployments deployments) {
        this.deployments = deployments;
    }

    @GetMapping("/deployments")
    List<Listed> list() {
        return deployments.list().stream()
                .map(unit -> new Listed(
                        unit.kind(),
                        unit.name(),
                        unit.version(),
                        unit.jar() == null ? null : unit.jar().hash(),
                        unit.deployedAt()))
                .toList();
    }

    @PostMapping("/deployments")
    DeployResult deploy(
            @RequestPart Part jar,
            @RequestPart(required = false) @Nullable Part settings,
            @RequestParam(defaultValue = "false") boolean carryOver,
            @RequestParam(defaultValue = "false") boolean republish,
            @RequestParam(required = false) @Nullable String once,
            @RequestParam(required = false) @Nullable String version,
            HttpServletRequest request)
            throws IOException {
        var options = new DeployOptions(
                settings == null ? Map.of() : settings(settings), carryOver, republish, once, version);
        Path file = Files.createTempFile("jetlane", ".jar");
        try {
            try (InputStream upload = jar.getInputStream();
                    OutputStream copy = Files.newOutputStream(file)) {
                upload.transferTo(copy);
            }
            DeployResult result = deployments.deploy(file, options);
            AuditLog.note(request, summary(result));
            return result;
        } finally {
            Files.delete(file);
        }
    }

    @PutMapping("/views/{view}")
    DeployResult deployPlain(@PathVariable String view, HttpServletRequest request) throws IOException {
        PlainViewRequest body = Bodies.json(request, PlainViewRequest.class);
        return deployments.deployPlain(
                view,
                Objects.requireNonNullElse(body.version(), "v1"),
                Bodies.required(body.topic(), "The field 'topic'"),
                body.fields(),
                body.indexedFields(),
                Objects.requireNonNullElse(body.carryOver(), false));
    }

    @DeleteMapping("/deployments/{name}/{version}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void undeploy(
            @PathVariable String name,
            @PathVariable String version,
            @RequestParam(defaultValue = "false") boolean force) {
        deployments.undeploy(name, version, force);
    }

    private static String summary(DeployResult result) {
        return result.skipped()
                ? "skipped"
                : result.units().stream()
                        .map(unit -> String.join(" ", unit.outcome(), unit.kind(), unit.name(), unit.version()))
                        .collect(Collectors.joining(", ", "", ", from the jar " + result.jar()));
    }

    private static Map<String, String> settings(Part part) throws IOException {
        var settings = new HashMap<String, String>();
        try (InputStream json = part.getInputStream()) {
            Bodies.json(Bodies.read(json, Bodies.MAX_JSON_BYTES), ObjectNode.class)
                    .forEachEntry((name, value) -> {
                        if (!value.isString()) {
                            throw Refused.invalid("The setting '%s' must be a JSON string", name);
                        }
                        settings.put(name, value.asString());
                    });
        }
        return settings;
    }
}

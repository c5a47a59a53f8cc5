package dev.jetlane.loadtest.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.pipeline.Pipeline;
import dev.jetlane.api.Application;
import dev.jetlane.jet.JetPipeline;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Makes small application jars. Members never have their classes, so what runs was really deployed. */
public final class AppJar {
    private static final Pattern PUBLIC_TYPE =
            Pattern.compile("public\\s+(?:final\\s+)?(?:class|record|interface|enum)\\s+(\\w+)");
    private static final String PREAMBLE =
            "package app; import dev.jetlane.api.*; import java.time.*; import java.util.*; ";

    private AppJar() {}

    /**
     * Compiles sources against the API. Each is one file with a public type. One with no package line is put in the
     * package {@code app}, and imports the API, {@code java.time} and {@code java.util}.
     */
    public static Path compile(Path directory, String name, String... sources) {
        return Unchecked.call(() -> {
            Path work = Files.createTempDirectory(Files.createDirectories(directory), name);
            Path classes = Files.createDirectory(work.resolve("classes"));
            String api = Stream.of(Application.class, JetPipeline.class, Pipeline.class, Nullable.class)
                    .map(type -> Unchecked.call(() -> Checkout.locationOf(type)).toString())
                    .collect(Collectors.joining(File.pathSeparator));
            var arguments =
                    new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-cp", api, "-d", classes.toString()));
            for (String source : sources) {
                String type = PUBLIC_TYPE
                        .matcher(source)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1);
                String text = source.stripLeading().startsWith("package ") ? source : PREAMBLE + source;
                arguments.add(
                        Files.writeString(work.resolve(type + ".java"), text).toString());
            }
            var errors = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new)) != 0) {
                throw new IllegalArgumentException(errors.toString(UTF_8));
            }
            var entries = new TreeMap<String, byte[]>();
            try (Stream<Path> files = Files.walk(classes)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    entries.put(classes.relativize(file).toString(), Files.readAllBytes(file));
                }
            }
            return write(directory.resolve(name + ".jar"), entries);
        });
    }

    /** Packs compiled classes, each with everything that is nested in it. */
    public static Path of(Path directory, String name, Class<?>... types) {
        return Unchecked.call(() -> {
            var entries = new TreeMap<String, byte[]>();
            for (Class<?> type : types) {
                for (Class<?> nested : type.getNestMembers()) {
                    String entry = nested.getName().replace('.', '/') + ".class";
                    try (InputStream bytes = requireNonNull(nested.getResourceAsStream("/" + entry))) {
                        entries.put(entry, bytes.readAllBytes());
                    }
                }
            }
            return write(Files.createDirectories(directory).resolve(name + ".jar"), entries);
        });
    }

    private static Path write(Path jar, Map<String, byte[]> entries) throws IOException {
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> each : entries.entrySet()) {
                var entry = new JarEntry(each.getKey());
                // The same classes then give the same jar.
                entry.setTime(0);
                out.putNextEntry(entry);
                out.write(each.getValue());
            }
        }
        return jar;
    }
}

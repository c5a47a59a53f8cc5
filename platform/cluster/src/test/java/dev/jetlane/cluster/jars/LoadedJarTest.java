package dev.jetlane.cluster.jars;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Application;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class LoadedJarTest {
    private static final String SOURCE = """
            import dev.jetlane.api.*;
            import java.util.*;
            public class App implements Application {
                record Sale(String product, int units) {}
                record Total(long units) {}
                enum Size { SMALL, LARGE }
                static final View<Total> TOTALS = View.named("totals", Total.class);
                static final Map<String, Integer> FACTORS = new HashMap<>();
                static { FACTORS.put("crate", 24); }
                static final String GREETING = "hello".strip();
                private final int floor = "x".length();

                public void declare(Deployment deployment) {
                    /*before*/
                    int bonus = Integer.parseInt(deployment.setting("bonus", "0"));
                    deployment.view(TOTALS).from("sales", Sale.class).keyedBy(Sale::product)
                            .reduce(sale -> new Total(units(sale) + bonus + floor), (a, b) -> new Total(a.units() + b.units()));
                    deployment.service("shop", "v1").joining(TOTALS).answer((request, total) -> GREETING + shout());
                }
                static long units(Sale sale) {
                    return Optional.of(sale).map(one -> one.units() * FACTORS.getOrDefault(one.product(), 1)).get()
                            + Size.LARGE.ordinal();
                }
                static String shout() { return "!"; }
            }
            """;

    @TempDir
    private static Path folder;

    private static String view;
    private static String service;

    @BeforeAll
    static void fingerprintTheOriginal() throws IOException {
        try (LoadedJar jar = load(SOURCE)) {
            view = viewOf(jar);
            service = serviceOf(jar);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            a.units() + b.units() => a.units() - b.units()
            one.product(), 1 => one.product(), 2
            "crate", 24 => "crate", 12
            "bonus", "0" => "bonus", "1"
            "x".length() => "xx".length()
            int units) => int units, String shop)
            SMALL, LARGE => LARGE, SMALL
            from("sales" => from("returns"
            """)
    void aChangeThatAViewCanReachChangesItsFingerprint(String before, String after) throws IOException {
        try (LoadedJar jar = load(edit(before, after))) {
            assertThat(viewOf(jar)).isNotEqualTo(view);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            GREETING + shout() => total
            return "!" => return "?"
            "hello" => "salut"
            "v1" => "v2"
            """)
    void aChangeToTheServiceLeavesTheViewAlone(String before, String after) throws IOException {
        try (LoadedJar jar = load(edit(before, after))) {
            assertThat(viewOf(jar)).isEqualTo(view);
            assertThat(serviceOf(jar)).isNotEqualTo(service);
        }
    }

    @Test
    void newLinesAndRenumberedLambdasChangeNothing() throws IOException {
        try (LoadedJar jar =
                load(edit("/*before*/", "Runnable other = () -> {};\n\nFunctions.Merge<Total> more = (a, b) -> a;"))) {
            assertThat(viewOf(jar)).isEqualTo(view);
            assertThat(serviceOf(jar)).isEqualTo(service);
        }
    }

    @Test
    void aCapturedComparatorCounts() throws IOException {
        String source = edit(
                        "/*before*/", "Comparator<Total> order = Comparator.comparing(total -> total.units() % 7);")
                .replace("new Total(a.units() + b.units())", "order.compare(a, b) > 0 ? a : b");
        try (LoadedJar one = load(source);
                LoadedJar same = load(source);
                LoadedJar other = load(source.replace("% 7", "% 8"))) {
            assertThat(viewOf(one)).isEqualTo(viewOf(same)).isNotEqualTo(viewOf(other));
        }
    }

    @Test
    void theJarsOwnClassesAndResourcesWinOverTheMembers() throws Exception {
        Path file =
                compile(Map.of("App", SOURCE, "Versioned", "package tools.jackson.core; public class Versioned {}"));
        try (LoadedJar jar = LoadedJar.open("test", file, Map.of(), null);
                InputStream resource = jar.classLoader().getResourceAsStream("tools/jackson/core/Versioned.class")) {
            assertThat(jar.classLoader()
                            .loadClass("tools.jackson.core.Versioned")
                            .isInterface())
                    .isFalse();
            assertThat(resource.readAllBytes()).hasSizeLessThan(300);
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void aJarWithNoUsableApplicationSaysWhy() {
        assertThatThrownBy(() -> load("public class App {}")).hasMessageContaining("no public class that implements");
        assertThatThrownBy(() -> load(edit("private final int", "App(int x) {} private final int")))
                .hasMessageContaining("no arguments");
        assertThatThrownBy(() -> load(edit("\"hello\".strip()", "\"\".substring(1)")))
                .hasMessageContaining("StringIndexOutOfBounds");
    }

    @Test
    void theHashIgnoresTheOrderAndTimesOfEntries() throws IOException {
        byte[] one = {1};
        byte[] two = {2};
        String hash = JarContents.hash(pack(List.of(Map.entry("a", one), Map.entry("b", two))));

        assertThat(JarContents.hash(pack(List.of(Map.entry("b", two), Map.entry("a", one)))))
                .isEqualTo(hash);
        assertThat(JarContents.hash(pack(List.of(Map.entry("a", two), Map.entry("b", one)))))
                .isNotEqualTo(hash);
        assertThatThrownBy(() -> JarContents.hash(pack(List.of(Map.entry("Huge.class", new byte[17 << 20])))))
                .hasMessageContaining("larger than 16 MB");
    }

    @Test
    void aBundledLoggingApiGivesWayToTheMembersUnlessItHasAProvider() throws Exception {
        byte[] bundled;
        try (InputStream code = LoggerFactory.class.getResourceAsStream("LoggerFactory.class")) {
            bundled = code.readAllBytes();
        }
        var api = Map.entry("org/slf4j/LoggerFactory.class", bundled);
        var provider = Map.entry("META-INF/services/org.slf4j.spi.SLF4JServiceProvider", new byte[0]);

        try (var alone = new JarLoader("alone", pack(List.of(api)));
                var whole = new JarLoader("whole", pack(List.of(api, provider)))) {
            assertThat(alone.loadClass("org.slf4j.LoggerFactory")).isSameAs(LoggerFactory.class);
            assertThat(whole.loadClass("org.slf4j.LoggerFactory").getClassLoader())
                    .isSameAs(whole);
        }
    }

    @Test
    void aJarsCodeIsKnownByItsUnitsOnAnyThread() throws Exception {
        var labels = new ArrayList<Optional<String>>();
        Runnable note = () -> labels.add(RunningApplication.label());

        try (LoadedJar jar = load(edit(
                "static String shout()",
                "public static void call(Runnable work) { work.run(); } static String shout()"))) {
            jar.classLoader().loadClass("App").getMethod("call", Runnable.class).invoke(null, note);
        }
        note.run();

        assertThat(labels).containsExactly(Optional.of("shop v1, totals v1"), Optional.empty());
    }

    private static String edit(String before, String after) {
        assertThat(SOURCE).containsOnlyOnce(before);
        return SOURCE.replace(before, after);
    }

    private static String viewOf(LoadedJar jar) {
        return jar.fingerprint(spec -> spec.folds().get(0));
    }

    private static String serviceOf(LoadedJar jar) {
        return jar.fingerprint(spec -> spec.services().get(0));
    }

    private static LoadedJar load(String source) throws IOException {
        return LoadedJar.open("test", compile(Map.of("App", source)), Map.of(), null);
    }

    private static Path compile(Map<String, String> sources) throws IOException {
        Path out = Files.createTempDirectory(folder, "classes");
        String api = Path.of(URI.create(Application.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
        var arguments = new ArrayList<>(List.of("-proc:none", "-nowarn", "-cp", api, "-d", out.toString()));
        for (var source : sources.entrySet()) {
            arguments.add(Files.writeString(out.resolve(source.getKey() + ".java"), source.getValue())
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        var entries = new ArrayList<Map.Entry<String, byte[]>>();
        try (Stream<Path> files = Files.walk(out)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                entries.add(Map.entry(out.relativize(file).toString(), Files.readAllBytes(file)));
            }
        }
        return pack(entries);
    }

    private static Path pack(List<Map.Entry<String, byte[]>> entries) throws IOException {
        Path file = Files.createTempFile(folder, "app", ".jar");
        try (var jar = new JarOutputStream(Files.newOutputStream(file))) {
            for (var entry : entries) {
                var header = new JarEntry(entry.getKey());
                header.setTime(entries.indexOf(entry) * 1_000_000_000_000L);
                jar.putNextEntry(header);
                jar.write(entry.getValue());
            }
        }
        return file;
    }
}

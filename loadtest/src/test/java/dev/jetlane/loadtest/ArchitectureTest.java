package dev.jetlane.loadtest;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.jetlane.loadtest.stack.Checkout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may use whom. */
class ArchitectureTest {
    private static final Map<String, List<String>> LIBRARIES = Map.of(
            "Jackson",
            List.of("tools.jackson..", "com.fasterxml.jackson.annotation.."),
            "Hazelcast",
            List.of("com.hazelcast.."),
            "Kafka",
            List.of("org.apache.kafka.."),
            "KafkaServer",
            List.of("kafka..", "scala.."),
            "Spring",
            List.of("org.springframework.."),
            "Web",
            List.of("jakarta..", "org.eclipse.jetty..", "io.micrometer..", "io.prometheus.."),
            "Logging",
            List.of("org.slf4j.."),
            "Terminal",
            List.of(
                    "picocli..",
                    "ch.qos.logback..",
                    "de.siegmar.fastcsv..",
                    "org.apache.commons..",
                    "sun.misc..",
                    "com.sun.."),
            "ASM",
            List.of("org.objectweb.asm.."));

    /** The folder, and what it may use beside the JDK: Jetlane's packages, its own first, and libraries. */
    private static final String MAY_USE = """
            api                | api
            binding            | binding api Jackson
            broker             | broker Kafka KafkaServer
            routing            | routing api Jackson
            dispatcher         | dispatcher api binding routing Hazelcast Jackson Spring Logging
            state              | state Hazelcast Kafka Logging
            views              | views api binding state Hazelcast Kafka Jackson Logging
            messaging-client   | messaging.client messaging.spring Jackson Spring
            messaging          | messaging api binding state dispatcher Hazelcast Kafka Jackson Logging
            cluster            | cluster api binding routing dispatcher state views messaging Hazelcast Kafka Jackson Logging ASM
            rest-gateway       | gateway api binding routing dispatcher state views messaging cluster Hazelcast Kafka Jackson Spring Web Logging
            testkit            | testkit api binding dispatcher views Jackson
            cli                | cli api binding broker routing state messaging cluster gateway Kafka Jackson Logging Terminal
            telemetry-pipeline | telemetry api
            status-service-v1  | status api telemetry.rows
            status-service-v2  | status api telemetry.rows
            shop-pipeline      | shop api
            quotes-pipeline    | quotes api
            order-example      | example api
            """;

    private static final Map<String, JavaClasses> IMPORTED = new HashMap<>();

    @BeforeAll
    static void readOnlyOurOwnClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    }

    static Stream<Arguments> modules() {
        return MAY_USE.lines()
                .map(line -> line.split("\\|"))
                .map(cells -> Arguments.of(cells[0].strip(), cells[1].strip()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("modules")
    void moduleUsesOnlyWhatItMay(String module, String mayUse) {
        String[] packages = Stream.concat(
                        Stream.of(
                                "",
                                "java..",
                                "javax..",
                                "org.jspecify..",
                                "dev.jetlane.refusal..",
                                "dev.jetlane.threads..",
                                "com.google.errorprone.annotations.."),
                        Stream.of(mayUse.split(" "))
                                .flatMap(name ->
                                        LIBRARIES.getOrDefault(name, List.of("dev.jetlane." + name + "..")).stream()))
                .toArray(String[]::new);

        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(classesOf(module));
    }

    /** Hazelcast's own defaults call its vendor and cloud metadata addresses. */
    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"dispatcher", "state", "views", "messaging", "cluster", "rest-gateway", "cli", "loadtest"})
    void hazelcastIsConfiguredOnlyThroughSafeHazelcast(String module) {
        noClasses()
                .that()
                .doNotHaveSimpleName("SafeHazelcast")
                .should()
                .callConstructor(Config.class)
                .orShould()
                .callConstructor(ClientConfig.class)
                .orShould()
                .callMethod("com.hazelcast.core.Hazelcast", "newHazelcastInstance")
                .orShould()
                .callMethod("com.hazelcast.client.HazelcastClient", "newHazelcastClient")
                .check(classesOf(module));
    }

    private static JavaClasses classesOf(String module) {
        return IMPORTED.computeIfAbsent(
                module,
                name -> new ClassFileImporter().importPath(Checkout.folder(name).resolve("target/classes")));
    }
}

package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

@ExtendWith(LocalStack.Shared.class)
class ConsoleTest {
    @Test
    void thePageNeedsNoTokenAndMayLoadNothingFromElsewhere(LocalStack stack) {
        for (String path : List.of("/console", "/console/", "/console/js/main.js")) {
            LocalStack.Answer page = stack.call("GET", path, "", "Authorization", "none");
            assertThat(page.status()).as(page.text()).isEqualTo(200);
            assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'");
        }
    }

    @Test
    void aCodeSignsInOnceAndItsSessionCanBeNeitherAlteredNorRenewed(LocalStack stack) {
        String code = "{\"code\": %s}"
                .formatted(stack.call("POST", "/api/console/codes", "").ok().path("code"));
        String session = "Bearer "
                + stack.call("POST", "/console/session", code, "Authorization", "none")
                        .ok()
                        .path("token")
                        .asString();

        assertThat(stack.call("GET", "/api/traffic", "", "Authorization", session)
                        .ok()
                        .isArray())
                .isTrue();
        assertThat(stack.call("POST", "/console/session", code).problem(401)).contains("has been used");
        stack.call("GET", "/api/traffic", "", "Authorization", session.replace("session1.", "session1.9"))
                .problem(401);
        stack.call("POST", "/api/console/codes", "", "Authorization", session).problem(403);
        stack.call("POST", "/api/console/codes", "", "Authorization", "Bearer " + LocalStack.DATA_TOKEN)
                .problem(403);
    }

    @Test
    void theOpenApiDescriptionHasJustTheRealRoutes(LocalStack stack) {
        Set<String> described = new TreeSet<>();
        stack.get("/api/openapi.json")
                .ok()
                .path("paths")
                .properties()
                .forEach(path -> path.getValue().propertyNames().stream()
                        .filter(name -> !name.equals("parameters"))
                        .forEach(method -> described.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey())));

        // Calls to services are served beside Spring MVC, which has no mapping for them.
        Set<String> real = new TreeSet<>();
        for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
            real.addAll(List.of(method + " /{service}", method + " /{service}/{key}"));
        }
        for (var mapping : stack.gateway()
                .bean(RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()) {
            mapping.getPatternValues().stream()
                    .filter(pattern -> pattern.startsWith("/api/"))
                    .flatMap(ConsoleTest::paths)
                    .forEach(path -> mapping.getMethodsCondition()
                            .getMethods()
                            .forEach(method -> real.add(method + " " + path)));
        }
        assertThat(described).isNotEmpty().containsExactlyElementsOf(real);
    }

    /** A last segment such as {@code {outcome:ack|nack}} stands for several paths. */
    private static Stream<String> paths(String pattern) {
        Matcher choice = Pattern.compile("(.*)\\{\\w+:(.*)}").matcher(pattern);
        return choice.matches()
                ? Stream.of(choice.group(2).split("\\|")).map(word -> choice.group(1) + word)
                : Stream.of(pattern.replace("{*", "{"));
    }
}

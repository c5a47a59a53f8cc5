package dev.jetlane.gateway;

import static java.util.Objects.requireNonNull;

import dev.jetlane.cluster.Platform;
import dev.jetlane.cluster.jars.JarContents;
import dev.jetlane.gateway.health.ActuatorConfiguration;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Daemons;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.StandardEnvironment;

/** A running gateway. */
public final class Gateway implements AutoCloseable {
    private static final Duration FOR_EVER = Duration.ofDays(365);

    private final ConfigurableApplicationContext spring;
    private final Platform platform;

    private Gateway(ConfigurableApplicationContext spring, Platform platform) {
        this.spring = spring;
        this.platform = platform;
    }

    /**
     * Starts Spring while it waits for the broker and a member, and returns when it listens. Adds no shutdown hook.
     *
     * @throws Refused where the secret is wrong, or the port is taken
     */
    public static Gateway start(GatewayOptions options) {
        var connecting = new FutureTask<>(() -> Platform.connect(options.installation()));
        Daemons.named("jetlane-connect").newThread(connecting).start();
        Supplier<Platform> platform = () -> Waiting.result(connecting, FOR_EVER, "Connecting");

        var application = new SpringApplication(GatewayConfiguration.class);
        application.setWebApplicationType(WebApplicationType.SERVLET);
        application.setBannerMode(Banner.Mode.OFF);
        application.setLogStartupInfo(false);
        application.setRegisterShutdownHook(false);
        application.setEnvironment(environment(options));
        application.setListeners(List.of());
        application.addInitializers((GenericApplicationContext context) -> {
            context.registerBean(GatewayOptions.class, () -> options);
            context.registerBean(Platform.class, platform);
        });
        try {
            return new Gateway(application.run(), platform.get());
        } catch (RuntimeException e) {
            if (!connecting.cancel(true)) {
                platform.get().close();
            }
            PortInUseException.ifCausedBy(e, PortInUseException.class, taken -> {
                throw Refused.conflict("Port %d is in use; choose another with --port", options.port());
            });
            throw e;
        }
    }

    public int port() {
        return requireNonNull(((WebServerApplicationContext) spring).getWebServer())
                .getPort();
    }

    public Platform platform() {
        return platform;
    }

    public <T> T bean(Class<T> type) {
        return spring.getBean(type);
    }

    /** Takes no more connections, finishes the requests in flight, and then leaves the cluster. */
    @Override
    public void close() {
        spring.close();
    }

    /** The options are the only source, so a stray variable or properties file meant for another program changes nothing. */
    private static StandardEnvironment environment(GatewayOptions options) {
        var settings = new HashMap<>(ActuatorConfiguration.SETTINGS);
        settings.put("server.address", options.bindAddress());
        settings.put("server.port", options.port());
        settings.put("server.max-http-request-header-size", "16KB");
        settings.put("server.jetty.connection-idle-timeout", "90s");
        settings.put("spring.lifecycle.timeout-per-shutdown-phase", "20s");
        settings.put("spring.mvc.formcontent.filter.enabled", false);
        settings.put("spring.mvc.servlet.load-on-startup", 1);
        settings.put("spring.web.resources.add-mappings", false);
        settings.put("spring.servlet.multipart.resolve-lazily", true);
        settings.put("spring.servlet.multipart.max-file-size", JarContents.MAX_BYTES);
        settings.put("spring.servlet.multipart.max-request-size", JarContents.MAX_BYTES + Bodies.MAX_JSON_BYTES);
        GatewayOptions.Tls tls = options.tls();
        if (tls != null) {
            settings.put("server.ssl.certificate", "file:" + tls.certificate().toAbsolutePath());
            settings.put(
                    "server.ssl.certificate-private-key",
                    "file:" + tls.privateKey().toAbsolutePath());
        }
        return new StandardEnvironment() {
            @Override
            protected void customizePropertySources(MutablePropertySources sources) {
                sources.addLast(new MapPropertySource("gateway options", settings));
            }
        };
    }
}

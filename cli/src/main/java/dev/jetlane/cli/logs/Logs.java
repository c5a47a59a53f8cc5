package dev.jetlane.cli.logs;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.jetlane.cli.terminal.Terminal;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends logs to standard error: Jetlane's own news, its applications' lines and its libraries' errors. JETLANE_LOG is
 * {@code warn} for less,
 * {@code verbose} for the libraries' warnings and for stack traces, or {@code debug} for everything.
 */
public final class Logs {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

    /**
     * These report at length a job's end, or a producer's that another gateway has fenced. Jetlane starts either again,
     * and gives the cause in a line where it matters.
     */
    private static final List<String> SAID_BY_JETLANE = List.of(
            "com.hazelcast.jet.impl.MasterJobContext",
            "com.hazelcast.jet.impl.operation.JoinSubmittedJobOperation",
            "org.apache.kafka.clients.producer.internals.Sender");

    private Logs() {}

    public static void configure() {
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        System.setProperty("hazelcast.logging.type", "slf4j");
        if (System.getProperty("logback.configurationFile") != null) {
            return;
        }
        String choice = System.getenv().getOrDefault("JETLANE_LOG", "info").toLowerCase(Locale.ROOT);
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        boolean verbose = choice.equals("verbose") || choice.equals("debug");
        var appender = new Lines(verbose);
        appender.setContext(context);
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        context.getLogger(Logger.ROOT_LOGGER_NAME)
                .setLevel(
                        switch (choice) {
                            case "debug" -> Level.INFO;
                            case "verbose" -> Level.WARN;
                            default -> Level.ERROR;
                        });
        Level own = Level.toLevel(choice, Level.INFO);
        context.getLogger("dev.jetlane").setLevel(own);
        var applications = new ApplicationLines(own);
        applications.start();
        context.addTurboFilter(applications);
        if (!verbose) {
            // Jet's Kafka source reports each partition that it takes, under this name.
            context.getLogger("dev.jetlane.views.job.ReadProcessor").setLevel(Level.WARN);
            SAID_BY_JETLANE.forEach(name -> context.getLogger(name).setLevel(Level.OFF));
        }
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    /** One line per event. Messages quote users' keys and events, so they are made safe like any other output. */
    private static final class Lines extends UnsynchronizedAppenderBase<ILoggingEvent> {
        private final boolean allTraces;

        Lines(boolean allTraces) {
            this.allTraces = allTraces;
        }

        @Override
        protected void append(ILoggingEvent event) {
            String source = event.getLoggerName();
            boolean own = source.startsWith("dev.jetlane");
            Optional<String> author = ApplicationLines.author(source);
            String line = "%s %-5s %s%s%s"
                    .formatted(
                            TIME.format(event.getInstant()),
                            event.getLevel(),
                            author.map("[%s] "::formatted).orElse(""),
                            own ? "" : source.substring(source.lastIndexOf('.') + 1) + ": ",
                            event.getFormattedMessage());
            IThrowableProxy thrown = event.getThrowableProxy();
            if (thrown == null) {
                Terminal.note(line);
            } else if (own || author.isPresent() || allTraces) {
                Terminal.note(line);
                ThrowableProxyUtil.asString(thrown)
                        .replace("\t", "    ")
                        .lines()
                        .forEach(Terminal::note);
            } else {
                Terminal.note("%s (%s: %s)".formatted(line, thrown.getClassName(), thrown.getMessage()));
            }
        }
    }
}

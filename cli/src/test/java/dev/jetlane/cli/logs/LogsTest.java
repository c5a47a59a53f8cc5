package dev.jetlane.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.threads.ApplicationThread;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogsTest {
    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    @BeforeEach
    void captureTheLog() {
        Logs.configure();
        System.setErr(new PrintStream(written, true, UTF_8));
    }

    @AfterEach
    void restoreStandardError() {
        System.setErr(standardError);
    }

    @Test
    void aHandlersLinesNameItsServiceAndVersionThroughEveryApi() throws InterruptedException {
        var handler = new ApplicationThread("handler", "prices v2", getClass().getClassLoader(), () -> {
            LoggerFactory.getLogger("com.shop.Prices").info("by slf4j\nforged");
            java.util.logging.Logger.getLogger("com.shop.Tax").warning("by java.util.logging");
            System.getLogger("com.shop.Stock").log(System.Logger.Level.INFO, "by System.Logger");
            LoggerFactory.getLogger("com.shop.Prices").debug("too fine");
            LoggerFactory.getLogger("org.apache.kafka.clients.Metadata").info("a library's chatter");
        });
        handler.start();
        handler.join();
        LoggerFactory.getLogger("com.shop.Prices").info("by no application");

        assertThat(written.toString(UTF_8).lines().map(line -> line.replaceFirst("\\S+ \\S+ ", "")))
                .containsExactly(
                        "INFO  [prices v2] Prices: by slf4j\\nforged",
                        "WARN  [prices v2] Tax: by java.util.logging",
                        "INFO  [prices v2] Stock: by System.Logger");
    }
}

package dev.jetlane.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "publish",
        description = "Publish a file of JSON Lines, a JSON array or CSV. Nothing is sent unless all of it is right.")
final class PublishCommand implements Callable<Integer> {
    enum Format {
        JSON,
        CSV
    }

    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(index = "0", paramLabel = "TOPIC")
    String topic = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "The file, or - for standard input.")
    Path file = Path.of("-");

    @Option(
            names = "--key",
            paramLabel = "FIELD",
            description = "The field that holds each record's key (default: no key, and one partition).")
    @Nullable
    String key;

    @Option(names = "--dry-run", description = "Print the events, and send nothing.")
    boolean dryRun;

    @Option(
            names = "--format",
            paramLabel = "json|csv",
            description = "Default: by the file's name, or else by how it begins.")
    @Nullable
    Format format;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Of a file with no byte-order mark (default: UTF-8).")
    Charset encoding = UTF_8;

    @Mixin
    CsvOptions csv = new CsvOptions();

    @Override
    public Integer call() throws IOException {
        GatewayClient client = gateway.client();
        try (var source = InputText.open(file, encoding)) {
            EventFile events = (format == null ? formatOf(source) : format) == Format.JSON
                    ? new JsonFile(source, key)
                    : new CsvFile(source, key, csv);
            long total = events.check();
            if (total == 0) {
                throw new Failure(source.name() + " holds no events");
            }
            if (dryRun) {
                send(
                        events,
                        total,
                        lines -> Terminal.lines(new String(lines, UTF_8).lines().toList()));
            } else {
                send(events, total, lines -> client.publish(topic, events.keyField(), lines));
                Terminal.line("Published %s to %s".formatted(Terminal.count(total, "event"), topic));
            }
        }
        return 0;
    }

    private static void send(EventFile events, long total, Consumer<byte[]> destination) throws IOException {
        try (var batches = new Batches(total, destination)) {
            events.copyTo(batches);
            batches.finish();
        }
    }

    private Format formatOf(InputText source) throws IOException {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (name.matches(".*\\.(csv|tsv)")) {
            return Format.CSV;
        }
        return name.matches(".*\\.(nd)?jsonl?")
                        || source.beginning().stripLeading().matches("(?s)[\\[{].*")
                ? Format.JSON
                : Format.CSV;
    }
}

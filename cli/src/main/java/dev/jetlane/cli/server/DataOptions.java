package dev.jetlane.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.client.DataFolder;
import dev.jetlane.cli.terminal.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a role keeps its files. */
final class DataOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder (JETLANE_DATA; default: .jetlane in the installation).")
    @Nullable
    Path path;

    DataFolder folder() {
        if (path != null && Files.exists(path) && !Files.isDirectory(path)) {
            throw new Failure(path + " is a file; give a folder with --data");
        }
        return path == null ? DataFolder.standard() : new DataFolder(path);
    }

    Path brokerFiles() {
        return folder().path().resolve("kafka");
    }

    /** Keeps a second broker off the folder until the result is closed or this process ends, however it ends. */
    FileChannel lock() throws IOException {
        folder().create();
        Path file = folder().path().resolve("lock");
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new Failure(
                    "The data folder %s is in use by another Jetlane (process %s); stop it, or choose another folder with --data"
                            .formatted(folder().path(), Files.readString(file)));
        }
        channel.truncate(0)
                .write(UTF_8.encode(String.valueOf(ProcessHandle.current().pid())));
        return channel;
    }
}

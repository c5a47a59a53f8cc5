package dev.jetlane.cli.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** Where servers keep their credentials and local files, and where local commands find them. */
public record DataFolder(Path path) {
    public DataFolder {
        path = path.toAbsolutePath().normalize();
    }

    /** The launcher chooses it: {@code .jetlane} in the checkout or the unpacked archive. */
    public static DataFolder standard() {
        return new DataFolder(Path.of(System.getProperty("jetlane.data", ".jetlane")));
    }

    /** The folder of the gateway that this installation last started on the port. */
    static Optional<DataFolder> servingPort(int port) {
        return text(pointer(port)).map(folder -> new DataFolder(Path.of(folder)));
    }

    /** Lets local commands find this folder from the URL alone.  */
    public void announce(int port) {
        try {
            standard().create();
            Files.createDirectories(pointer(port).getParent());
            Files.writeString(pointer(port), path.toString());
        } catch (IOException readOnly) {
            // As in a container, where commands are given the folder or the token.
        }
    }

    private static Path pointer(int port) {
        return standard().path.resolve("ports").resolve(String.valueOf(port));
    }

    /** Makes the folder if it is missing, open to its owner only. */
    public void create() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    public Optional<String> read(Credential credential) {
        return text(path.resolve(credential.fileName()));
    }

    /** The variable's value, or the file's, or a new random one. Processes that start together get the same. */
    public String obtain(Credential credential) throws IOException {
        Optional<String> known = credential.fromEnvironment().or(() -> read(credential));
        if (known.isPresent()) {
            return known.get();
        }
        create();
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        Path file = path.resolve(credential.fileName());
        // A temporary file is private from the start, and a link gives it its name whole or not at all.
        Path draft = Files.createTempFile(path, credential.fileName(), ".new");
        try {
            Files.writeString(
                    draft, HexFormat.of().formatHex(random) + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.createLink(file, draft);
            return Files.readString(draft).strip();
        } catch (FileAlreadyExistsException anotherWasFirst) {
            return read(credential).orElseThrow(() -> new IOException(file + " is empty; restore it or delete it"));
        } finally {
            Files.delete(draft);
        }
    }

    private static Optional<String> text(Path file) {
        try {
            return Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

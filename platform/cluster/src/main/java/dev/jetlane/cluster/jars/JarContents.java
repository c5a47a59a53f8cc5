package dev.jetlane.cluster.jars;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.refusal.Refused;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Checks a jar against the limits, and hashes what it holds. */
public final class JarContents {
    public static final int MAX_BYTES = 64 << 20;
    private static final long MAX_UNPACKED_BYTES = 512L << 20;
    private static final int MAX_CLASS_BYTES = 16 << 20;

    private JarContents() {}

    /** The order, times and compression of the entries play no part. */
    public static String hash(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw Refused.tooLarge("The jar is larger than %d MB", MAX_BYTES >> 20);
            }
            try (var jar = new JarFile(file.toFile(), false)) {
                return hash(jar);
            }
        } catch (IOException e) {
            throw Refused.invalid("The file is not a readable jar: %s", e.getMessage());
        }
    }

    private static String hash(JarFile jar) throws IOException {
        MessageDigest digest = sha256();
        byte[] buffer = new byte[64 << 10];
        long unpacked = 0;
        for (JarEntry entry : jar.stream()
                .filter(entry -> !entry.isDirectory())
                .sorted(Comparator.comparing(JarEntry::getName))
                .toList()) {
            long size = 0;
            try (InputStream in = jar.getInputStream(entry)) {
                for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                    digest.update(buffer, 0, read);
                    size += read;
                    if (unpacked + size > MAX_UNPACKED_BYTES) {
                        throw Refused.tooLarge("The jar unpacks to more than %d MB", MAX_UNPACKED_BYTES >> 20);
                    }
                }
            }
            if (size > MAX_CLASS_BYTES && entry.getName().endsWith(".class")) {
                throw Refused.tooLarge("%s is larger than %d MB", entry.getName(), MAX_CLASS_BYTES >> 20);
            }
            unpacked += size;
            digest.update(("\0" + entry.getName() + "\0" + size + "\0").getBytes(UTF_8));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}

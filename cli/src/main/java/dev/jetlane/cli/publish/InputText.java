package dev.jetlane.cli.publish;

import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Progress;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** The user's text, which can be read any number of times: a pipe is first copied to a private file. */
final class InputText implements AutoCloseable {
    private static final int BEGINNING_CHARS = 1 << 18;
    private static final String UNREADABLE = String.valueOf((char) 0xFFFF);

    private final String name;
    private final Path path;
    private final Charset encoding;
    private final boolean copied;

    private InputText(String name, Path path, Charset encoding, boolean copied) {
        this.name = name;
        this.path = path;
        this.encoding = encoding;
        this.copied = copied;
    }

    static InputText open(Path file, Charset encoding) throws IOException {
        boolean standardInput = file.toString().equals("-");
        if (file.toString().matches("(?i).*\\.(xlsx?|ods|numbers|zip|gz|parquet)")) {
            throw new Failure(file + " is not a text file; save or unpack it as CSV or JSON");
        }
        if (Files.isDirectory(file)) {
            throw new Failure(file + " is a folder; name a file in it");
        }
        if (!standardInput && Files.isRegularFile(file)) {
            return new InputText(file.toString(), file, encoding, false);
        }
        try (InputStream in = standardInput ? System.in : Files.newInputStream(file)) {
            Path copy = Files.createTempFile("jetlane-publish", "");
            copy.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(copy)) {
                in.transferTo(out);
            }
            return new InputText(standardInput ? "Standard input" : file.toString(), copy, encoding, true);
        }
    }

    String name() {
        return name;
    }

    Failure fault(long line, String cause) {
        return new Failure("%s, line %d: %s. Nothing was published.".formatted(name, line, cause));
    }

    /** Enough to tell the format and the layout from. Bytes that cannot be read are refused later, with their line. */
    String beginning() throws IOException {
        try (Reader reader = decode(Files.newInputStream(path), CodingErrorAction.REPLACE)) {
            char[] text = new char[BEGINNING_CHARS];
            return new String(text, 0, IOUtils.read(reader, text));
        }
    }

    /** Reading throws a {@link Failure} at bytes that are not in the encoding. */
    BufferedReader reader() throws IOException {
        return strict(Files.newInputStream(path));
    }

    /** Also shows how much of the file has been read. */
    BufferedReader reader(Progress progress) throws IOException {
        double size = (double) Files.size(path);
        return strict(new ProxyInputStream(Files.newInputStream(path)) {
            private long read;

            @Override
            protected void afterRead(int count) {
                read += count;
                progress.show((double) read / size, "");
            }
        });
    }

    private BufferedReader strict(InputStream bytes) throws IOException {
        return new BufferedReader(decode(bytes, CodingErrorAction.REPORT)) {
            @Override
            public int read(char[] into, int offset, int length) throws IOException {
                try {
                    return super.read(into, offset, length);
                } catch (CharacterCodingException e) {
                    throw wrongEncoding();
                }
            }

            @Override
            public String readLine() throws IOException {
                try {
                    return super.readLine();
                } catch (CharacterCodingException e) {
                    throw wrongEncoding();
                }
            }
        };
    }

    private Reader decode(InputStream bytes, CodingErrorAction onError) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : encoding;
        return new InputStreamReader(
                in,
                charset.newDecoder()
                        .onMalformedInput(onError)
                        .onUnmappableCharacter(onError)
                        .replaceWith(UNREADABLE));
    }

    /** A decoder reads ahead and knows no lines, so finding the line takes a pass of its own. */
    private Failure wrongEncoding() throws IOException {
        try (var reader = new LineNumberReader(decode(Files.newInputStream(path), CodingErrorAction.REPLACE))) {
            int letter;
            do {
                letter = reader.read();
            } while (letter >= 0 && letter != UNREADABLE.charAt(0));
            return fault(
                    reader.getLineNumber() + 1L,
                    "The text is not %s; save the file as UTF-8, or name its encoding, such as --encoding windows-1252"
                            .formatted(encoding));
        }
    }

    @Override
    public void close() throws IOException {
        if (copied) {
            Files.delete(path);
        }
    }
}

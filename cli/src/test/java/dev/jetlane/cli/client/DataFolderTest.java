package dev.jetlane.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path temporary;

    @Test
    void serversThatStartTogetherGetOneSecretThatOnlyItsOwnerCanRead() throws Exception {
        var folder = new DataFolder(temporary.resolve("data"));
        var together = new CyclicBarrier(8);
        Callable<String> start = () -> {
            together.await();
            return folder.obtain(Credential.SECRET);
        };
        ExecutorService servers = Executors.newCachedThreadPool();
        var secrets = new HashSet<String>();
        for (Future<String> secret : servers.invokeAll(Collections.nCopies(8, start))) {
            secrets.add(secret.get());
        }
        servers.shutdown();

        assertThat(secrets).containsExactly(folder.read(Credential.SECRET).orElseThrow());
        assertThat(folder.path().toFile().list()).containsExactly("secret");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(folder.path().resolve("secret"))))
                .isEqualTo("rw-------");
    }

    @Test
    void anEmptiedSecretIsNeverReplaced() throws IOException {
        Files.createFile(temporary.resolve("secret"));
        assertThatThrownBy(() -> new DataFolder(temporary).obtain(Credential.SECRET))
                .hasMessageContaining("is empty");
    }
}

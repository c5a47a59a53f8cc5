package dev.jetlane.cli.client;

import java.util.Optional;

/** A value that comes from a variable or, where that is not set, from a file in the data folder. */
public enum Credential {
    SECRET("secret"),
    TOKEN("token"),
    DATA_TOKEN("data-token");

    private final String fileName;

    Credential(String fileName) {
        this.fileName = fileName;
    }

    public String fileName() {
        return fileName;
    }

    public Optional<String> fromEnvironment() {
        return Optional.ofNullable(System.getenv("JETLANE_" + name()))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }
}

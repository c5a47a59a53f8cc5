package dev.jetlane.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh: source <(jetlane completion)")
final class Completion implements Runnable {
    @Override
    public void run() {
        System.out.print(AutoComplete.bash("jetlane", Jetlane.commandLine("")));
        System.out.flush();
    }
}

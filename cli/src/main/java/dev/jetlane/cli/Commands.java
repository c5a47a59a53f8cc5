package dev.jetlane.cli;

import java.util.List;

/** The subcommands, by class name, so that none is loaded until it is named. */
final class Commands {
    /** In the order in which help shows them. */
    static final List<Entry> ALL = List.of(
            // Add a command on a line of its own.
            new Entry("up", "server.UpCommand"),
            new Entry("status", "status.StatusCommand"),
            new Entry("deploy", "deploy.DeployCommand"),
            new Entry("undeploy", "deploy.UndeployCommand"),
            new Entry("routes", "routes.RoutesCommand"),
            new Entry("rollout", "rollout.RolloutCommand"),
            new Entry("console", "rollout.ConsoleCommand"),
            new Entry("publish", "publish.PublishCommand"),
            new Entry("tombstone", "publish.TombstoneCommand"),
            new Entry("consume", "consume.Consume"),
            new Entry("subscriptions", "consume.SubscriptionCommands"),
            new Entry("webhooks", "webhooks.WebhooksCommand"),
            new Entry("views", "views.ViewsCommand"),
            new Entry("sql", "views.SqlCommand"),
            new Entry("dead-letters", "views.DeadLettersCommand"),
            new Entry("erase", "views.EraseCommand"),
            new Entry("topics", "topics.TopicsCommand"),
            new Entry("tokens", "tokens.TokensCommand"),
            new Entry("new", "project.NewCommand"),
            new Entry("member", "server.MemberCommand"),
            new Entry("gateway", "server.GatewayCommand"),
            new Entry("broker", "server.BrokerCommand"),
            new Entry("simulate", "server.SimulateCommand"),
            new Entry("cache-classes", "server.CacheClassesCommand"),
            new Entry("completion", "Completion"));

    private Commands() {}

    /** The class is named from this package. */
    record Entry(String name, String className) {
        Class<?> load() {
            try {
                return Class.forName(Commands.class.getPackageName() + "." + className);
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("The command '%s' is missing from this build".formatted(name), e);
            }
        }
    }

    /** The command of that name or, for help and suggestions, all of them. */
    static List<Entry> namedOrAll(String name) {
        List<Entry> named =
                ALL.stream().filter(entry -> entry.name().equals(name)).toList();
        return named.isEmpty() ? ALL : named;
    }
}

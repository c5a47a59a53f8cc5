package dev.jetlane.gateway.access;

import dev.jetlane.api.Application;
import dev.jetlane.api.Caller;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Request;
import dev.jetlane.api.Response;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Two teams' views and services. The team {@code ours} is the one that tokens get scopes for. */
public final class AccessApp implements Application {
    public record Stock(String sku, int units) {}

    public record Seen(String caller, boolean user, String team, String credentials) {}

    @Override
    public void declare(Deployment deployment) {
        for (String team : List.of("ours", "theirs")) {
            View<Stock> stock = View.named(team, Stock.class);
            deployment
                    .view(stock)
                    .from(deployment.topic(Topic.named(team).withPartitions(1)), Stock.class)
                    .keyedBy(Stock::sku)
                    .latest();
            deployment
                    .service(team + "-stock", "v1")
                    .requireToken()
                    .serving(stock)
                    .post(AccessApp::seen)
                    .put(AccessApp::seen)
                    .delete(AccessApp::seen);
        }
        deployment
                .service("window-display", "v1")
                .joining(View.named("ours", Stock.class))
                .answer((request, stock) -> {
                    if (stock.units() < 0) {
                        throw new Refusal(410, "No longer sold");
                    }
                    return Map.of("inStock", stock.units() > 0);
                })
                .get(AccessApp::seen)
                .put(request -> Response.created(seen(request)).withHeader("Location", "/window-display/tea"));
    }

    private static Seen seen(Request request) {
        Optional<Caller> caller = request.caller();
        return new Seen(
                caller.map(Caller::name).orElse("nobody"),
                caller.flatMap(Caller::subject).isPresent(),
                caller.flatMap(known -> known.claim("team")).orElse(""),
                request.header("Authorization").orElse("")
                        + request.query("access_token").orElse(""));
    }
}

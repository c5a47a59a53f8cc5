package dev.jetlane.gateway.admin;

import dev.jetlane.cluster.sql.ViewQueries;
import dev.jetlane.cluster.status.Status;
import dev.jetlane.cluster.status.StatusMonitor;
import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.gateway.http.CallerWatch;
import dev.jetlane.gateway.http.Needs;
import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.sql.SqlTable;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Looks at the installation: its status, and its views through SQL. */
@RestController
@RequestMapping("/api")
public final class StatusController {
    private final StatusMonitor monitor;
    private final ViewQueries queries;

    record Query(@Nullable String query, @Nullable Integer limit) {}

    StatusController(StatusMonitor monitor, ViewQueries queries) {
        this.monitor = monitor;
        this.queries = queries;
    }

    @GetMapping("/status")
    Status status() {
        return monitor.status();
    }

    @Needs(Access.QUERY)
    @PostMapping("/sql")
    SqlTable sql(
            @RequestAttribute(Grant.ATTRIBUTE) Grant grant, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Query body = Bodies.json(request, Query.class);
        return queries.select(
                Bodies.required(body.query(), "The field 'query'"),
                Objects.requireNonNullElse(body.limit(), ViewQueries.DEFAULT_ROWS),
                grant::mayRead,
                new CallerWatch(request, response)::isGone);
    }
}

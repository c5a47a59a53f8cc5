package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Caller;
import dev.jetlane.api.Response;
import dev.jetlane.api.View;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceMethodsTest {
    record Note(String id, String text) {}

    record Take(String by) {}

    record Taken(int number) {}

    static final class Tickets {
        int last;

        Taken row() {
            return new Taken(last);
        }
    }

    private static final View<Note> NOTES = View.named("note_rows", Note.class);
    private static final View<Taken> TICKETS = View.named("ticket_rows", Taken.class);

    private final TestKit kit = TestKit.of(deployment -> {
        deployment.view(NOTES).from("notes", Note.class).keyedBy(Note::id).latest();
        deployment
                .service("notes", "v1")
                .serving(NOTES)
                .put(request -> {
                    request.publish(
                            "notes",
                            request.key(),
                            new Note(request.key(), request.body(Note.class).text()));
                    return Response.noContent().withHeader("Location", "/notes/" + request.key());
                })
                .delete(request ->
                        Response.ok(request.key()).withHeader("ETag", "1").withHeader("etag", "2"));
        deployment
                .service("me", "v1")
                .get(request -> request.caller()
                        .map(caller -> List.of(caller.name(), caller.subject().orElse("-"), caller.claims())));
        deployment
                .view(TICKETS)
                .state(Tickets::new, Tickets::row)
                .decide(
                        Take.class,
                        (tickets, take) -> new Taken(tickets.last + 1),
                        "taken",
                        Taken.class,
                        (tickets, taken, context) -> tickets.last = taken.number());
        deployment.service("tickets", "v1").reading(TICKETS).put(request -> request.ask(TICKETS, "desk", new Take("")));
    });

    @Test
    void putAndDeleteGetTheKeyAndSetHeaders() {
        Answer put = kit.put("/notes/a%2Fb", Map.of("text", "hello"));

        assertThat(put.status()).isEqualTo(204);
        assertThat(put.header("location")).contains("/notes/a/b");
        assertThat(kit.row(NOTES, "a/b")).contains(new Note("a/b", "hello"));
        assertThat(kit.delete("/notes/c")).isEqualTo(new Answer(200, "\"c\"", null, Map.of("ETag", "2")));
        assertThat(kit.post("/notes/c", "{}").status()).isEqualTo(405);
        assertThat(kit.delete("/me").status()).isEqualTo(405);
    }

    @Test
    void aHandlerTellsATokenFromAUserOfTheSameName() {
        assertThat(kit.get("/me").status()).isEqualTo(404);
        assertThat(kit.callAs(Caller.token("ann")).get("/me").text()).isEqualTo("[\"ann\",\"-\",{}]");
        assertThat(kit.callAs(Caller.user("ann", Map.of("roles", List.of("clerk"))))
                        .get("/me")
                        .text())
                .isEqualTo("[\"ann\",\"ann\",{\"roles\":[\"clerk\"],\"sub\":\"ann\"}]");
        assertThat(kit.callAs(null).get("/me").status()).isEqualTo(404);
    }

    @Test
    void callersWhoSendTheSameIdempotencyKeyEachGetTheirOwnAnswer() {
        List<Caller> callers = List.of(Caller.token("ann"), Caller.user("ann", Map.of()), Caller.user("bo", Map.of()));
        for (int round = 0; round < 2; round++) {
            assertThat(callers)
                    .map(caller -> kit.callAs(caller).put("/tickets", "{}", "Idempotency-Key", "same"))
                    .map(answer -> answer.as(Taken.class).number())
                    .containsExactly(1, 2, 3);
        }
    }

    @Test
    void anyTextAsAHeadersValueStaysOnItsLineAndCanBeReadBack() {
        var random = new Random(7);
        List<String> pieces = List.of("a", " ", ":", "\r", "\n", "\0", "\t", "\u007f", "\u0085", "é", "\u010a", "😀");
        for (int round = 0; round < 500; round++) {
            String text = String.join(
                    "",
                    random.ints(random.nextInt(12), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .toList());

            String sent =
                    Response.noContent().withHeader("X-Text", text).headers().get("x-text");

            assertThat(sent).matches("[ -~]*");
            assertThat(URLDecoder.decode(sent, UTF_8)).isEqualTo(text);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Type",
                "content-length",
                "Transfer-Encoding",
                "Set-Cookie",
                "Access-Control-Allow-Origin",
                "Jetlane-Version"
            })
    void theGatewaysHeadersAreRefused(String name) {
        assertThatThrownBy(() -> Response.noContent().withHeader(name, "x")).hasMessageContainingAll(name, "gateway's");
    }

    @Test
    void namesThatAreNoNamesAndLongHeadersAreRefused() {
        assertThatThrownBy(() -> Response.noContent().withHeader("A\r\nB", "x")).hasMessageContaining("'A%0D%0AB'");
        assertThatThrownBy(() -> Response.noContent().withHeader("A", "x".repeat(4092)))
                .hasMessageContaining("4,096");
    }
}

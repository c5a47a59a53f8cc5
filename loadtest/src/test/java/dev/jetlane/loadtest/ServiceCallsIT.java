package dev.jetlane.loadtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.JournalInitialPosition;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import dev.jetlane.routing.Weights;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Services as an HTTP client sees them. */
class ServiceCallsIT {
    private static final String APPLICATION = """
            public class Calls implements Application {
                public record Note(String id, String text) {}

                static final View<Note> NOTES = View.named("notes", Note.class);

                public void declare(Deployment deployment) {
                    deployment.view(NOTES).from(deployment.topic(Topic.named("notes")), Note.class).keyedBy(Note::id).latest();
                    deployment.service("note", "v1").serving(NOTES).post(request -> {
                        Note note = request.body(Note.class);
                        request.publish("notes", note.id(), note);
                        return Response.created(note);
                    });
                    for (String version : List.of("v1", "v2")) {
                        deployment.service("echo", version).get(request -> List.of(
                                request.key(),
                                request.query("q").orElse(""),
                                request.header("X-Who").orElse("") + request.header("Authorization").orElse("")));
                    }
                    deployment.service("secret", "v1").requireToken().get(request -> "hush");
                    deployment.service("broken", "v1").get(request -> List.of().get(1));
                }
            }
            """;

    private static Stack stack;
    private static Http admin;
    private static Http anyone;

    @BeforeAll
    static void start() {
        stack = Stack.named("service-calls").quickJvms().start();
        stack.deploy(AppJar.compile(stack.directory(), "calls", APPLICATION));
        admin = stack.http();
        anyone = admin.anonymous();
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a/b",
                "/a//b/",
                "a b+c",
                "100%",
                "%2F",
                "a;b?c#d",
                "a\\b",
                "../x",
                "..",
                "机器 😀",
                "<script>",
                "a\tb\n"
            })
    void keyIsAnyText(String key) {
        HttpReply reply =
                anyone.get("/echo/" + Http.segment(key).replace(".", "%2E")).expect(200);

        assertThat(reply.json().get(0).asString()).isEqualTo(key);
    }

    @Test
    void handlerSeesQueryAndHeadersButNoCredentials() {
        HttpReply reply = admin.withHeader("x-who", "me").get("/echo/a+b/c?q=%C3%A9+1");

        assertThat(reply.text()).isEqualTo("[\"a+b/c\",\"é 1\",\"me\"]");
        assertThat(reply.header("Content-Type")).isEqualTo("application/json");
    }

    @Test
    void failuresAreProblems() {
        assertProblem(anyone.get("/nothing"), 404, "no service 'nothing'");
        assertProblem(anyone.get("/note/missing"), 404, "missing");
        assertProblem(anyone.get("/broken"), 500, "threw");
        assertProblem(anyone.post("/note", "{"), 400, "JSON");
        assertProblem(anyone.post("/note", " ".repeat(3 << 20)), 413, "limit");
        assertProblem(anyone.post("/echo", "{}"), 405, "POST");
        assertThat(anyone.post("/echo", "{}").header("Allow")).isEqualTo("GET, HEAD");
        assertProblem(anyone.delete("/echo"), 405, "does not answer DELETE");
        assertProblem(anyone.get("/echo/%FF"), 400, "");
        assertProblem(anyone.withHeader("Jetlane-After", "soon").get("/note/a"), 400, "Jetlane-After");
    }

    @Test
    void privateServicesAndPinsNeedAToken() {
        Http data = admin.withToken(stack.dataToken());

        assertProblem(anyone.get("/secret"), 401, "token");
        assertProblem(admin.withToken("wrong").get("/secret"), 401, "token");
        assertThat(data.get("/secret").text()).isEqualTo("\"hush\"");
        assertProblem(anyone.withHeader("Jetlane-Version", "v2").get("/echo"), 401, "token");
        assertThat(data.withHeader("Jetlane-Version", "v2").get("/echo").header("Jetlane-Version"))
                .isEqualTo("v2");
    }

    @Test
    void theCommandLineMakesListsAndRevokesATokenAndTheLogSaysSo() {
        String printed = stack.cli("tokens", "create", "team", "--call", "secret,echo", "--read", "notes")
                .succeeded();
        assertThat(printed.lines()).hasSize(1);
        Http team = admin.withToken(printed.strip());
        team.get("/secret").expect(200);
        assertThat(stack.cli("tokens", "list").succeeded())
                .containsPattern("team .* admin +read notes; call echo,secret");

        stack.cli("tokens", "revoke", "team").succeeded();

        team.get("/secret").expect(401);
        stack.gateway(0).awaitLog("admin at 127.0.0.1: DELETE /api/tokens/team gave 204: revoked the token team");
    }

    @Test
    void stickyKeysGoWhereTheWeightsSay() {
        Weights weights = Weights.of(Map.of("v1", 1, "v2", 1));
        admin.put("/api/routes", "{\"echo\": " + weights.toJson() + "}").expect(200);

        for (int user = 0; user < 20; user++) {
            HttpReply reply =
                    anyone.withHeader("Jetlane-Sticky-Key", "user" + user).get("/echo");

            assertThat(reply.header("Jetlane-Version")).isEqualTo(weights.pickSticky("user" + user));
        }
    }

    @Test
    void callerReadsItsOwnWritesAndPagesThroughThem() {
        List<String> ids = List.of("a&b", "c/d", "e>f", "é", "g h");
        for (String id : ids) {
            String note = "{\"id\":\"%s\",\"text\":\"t\"}".formatted(id);
            String position = admin.post("/api/topics/notes?key=id", note)
                    .json()
                    .path("position")
                    .asString();

            assertThat(anyone.withHeader("Jetlane-After", position)
                            .get("/note/" + Http.segment(id))
                            .text())
                    .isEqualTo(note);
        }

        List<String> listed = new ArrayList<>();
        for (String path = "/note?limit=2"; !path.isEmpty(); ) {
            HttpReply page = anyone.get(path).expect(200);
            page.json().forEach(note -> listed.add(note.path("id").asString()));
            assertThat(page.json().size()).isLessThanOrEqualTo(2);
            path = page.header("Link").replaceAll("^<(.*)>; rel=\"next\"$", "$1");
        }
        assertThat(listed).containsAll(ids).doesNotHaveDuplicates();
    }

    @Test
    void postedEventReachesTheView() {
        anyone.post("/note", "{\"id\":\"posted\",\"text\":\"%s\"}".formatted("x".repeat(200_000)))
                .expect(201);

        Wait.until("the posted note", () -> anyone.get("/note/posted").status() == 200);
    }

    @Test
    void plainPipelineAnswersOnceItsRouteIsLoadedAsPlain() {
        HazelcastInstance client =
                HazelcastClient.newHazelcastClient(SafeHazelcast.client("jetlane", stack.memberAddresses()));
        try {
            assertThatThrownBy(() -> client.getJet().newJob(mirror(), new JobConfig().addClass(ServiceCallsIT.class)))
                    .hasStackTraceContaining("this feature is disabled");
            client.getJet().newJob(mirror());
        } finally {
            client.shutdown();
        }
        String route = "{\"mirror\": {\"v1\": 1}}";

        assertProblem(admin.put("/api/routes", route), 400, "--plain");
        admin.put("/api/routes?plain=true", route).expect(200);

        assertThat(anyone.get("/mirror/key").text()).isEqualTo("key");
        assertThat(anyone.post("/mirror", "body").text()).isEqualTo("body");
    }

    /** It needs no class but Hazelcast's. */
    private static Pipeline mirror() {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(Sources.mapJournal("mirror_v1_request", JournalInitialPosition.START_FROM_OLDEST))
                .withoutTimestamps()
                .writeTo(Sinks.map("mirror_response"));
        return pipeline;
    }

    @Test
    void callsAreCountedForPrometheus() {
        admin.get("/secret").expect(200);

        assertThat(admin.get("/actuator/prometheus").text())
                .contains("jetlane_service_requests_total{service=\"secret\",version=\"v1\"}")
                .contains("jetlane_service_duration_seconds_bucket{service=\"secret\",version=\"v1\",le=\"+Inf\"}");
    }

    private static void assertProblem(HttpReply reply, int status, String detail) {
        assertThat(reply.expect(status).header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(reply.json().path("detail").asString()).contains(detail);
    }
}

package dev.jetlane.cluster.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.supervisor.Supervisor;
import dev.jetlane.cluster.views.SqlMappings;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A member's own objects, for jobs and calls that arrive with nothing but the Hazelcast instance. It is attached before
 * the member joins, since a job may reach it at once.
 */
public final class MemberContext {
    private static final String KEY = MemberContext.class.getName();

    private final Broker broker;
    private final Control control;
    private final DeployedCode code;
    private final Publisher publisher;
    private @Nullable ViewCatalog views;
    private @Nullable SqlMappings mappings;
    private volatile @Nullable Supervisor supervisor;

    public MemberContext(Broker broker, Control control, DeployedCode code, Publisher publisher) {
        this.broker = broker;
        this.control = control;
        this.code = code;
        this.publisher = publisher;
    }

    public static MemberContext of(HazelcastInstance member) {
        return (MemberContext) requireNonNull(member.getUserContext().get(KEY), "This is not a Jetlane member");
    }

    public void attachTo(Config member) {
        member.getUserContext().put(KEY, this);
    }

    public void supervisedBy(Supervisor started) {
        supervisor = started;
    }

    public Optional<Supervisor> supervisor() {
        return Optional.ofNullable(supervisor);
    }

    public Broker broker() {
        return broker;
    }

    public Control control() {
        return control;
    }

    public DeployedCode code() {
        return code;
    }

    public Backend backend(HazelcastInstance member) {
        return new ViewBackend(views(member), publisher);
    }

    public synchronized ViewCatalog views(HazelcastInstance member) {
        if (views == null) {
            views = new ViewCatalog(member, broker, control);
        }
        return views;
    }

    public synchronized SqlMappings mappings(HazelcastInstance member) {
        if (mappings == null) {
            mappings = new SqlMappings(views(member).engine(), control, code);
        }
        return mappings;
    }

    /** This member's state, once it has read the given revision. */
    public ControlState stateAt(long revision) {
        return control.await(state -> state.revision() >= revision, Duration.ofSeconds(10))
                .orElseThrow(() -> Refused.unavailable("A member has not yet read revision %d", revision));
    }
}

package dev.jetlane.cluster.member;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.cluster.deploy.Unit;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.dispatcher.job.ServiceSource;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.JobFailure;
import dev.jetlane.views.SpecSource;
import java.io.Serializable;
import java.util.function.Function;

/** How jobs find their code. A job's definition holds a name and a revision: no class, setting or password. */
public final class JobSources {
    private JobSources() {}

    public static SpecSource fold(Unit unit) {
        var name = new Name(unit.key(), unit.generation());
        return member -> name.open(member, code -> new FoldLease(code.fold(), code));
    }

    public static ServiceSource service(Unit unit) {
        var name = new Name(unit.key(), unit.generation());
        return member -> name.open(member, code -> {
            Backend backend = MemberContext.of(member).backend(member);
            return new ServiceLease(code.service(), backend, code.jar().classLoader(), code);
        });
    }

    private record Name(String key, long generation) implements Serializable {
        <L> L open(HazelcastInstance member, Function<Code, L> lease) {
            MemberContext context = MemberContext.of(member);
            Code code = null;
            try {
                code = context.code()
                        .open(context.stateAt(generation)
                                .get(Unit.ALL, key)
                                .filter(unit -> unit.generation() == generation)
                                .orElseThrow(() -> Refused.notFound("%s is no longer deployed", key)));
                return lease.apply(code);
            } catch (RuntimeException e) {
                if (code != null) {
                    code.close();
                }
                throw new JobFailure(e);
            }
        }
    }

    private record FoldLease(FoldSpec<?> spec, Code code) implements SpecSource.Lease {
        @Override
        public void close() {
            code.close();
        }
    }

    private record ServiceLease(ServiceSpec spec, Backend backend, ClassLoader classLoader, Code code)
            implements ServiceSource.Lease {
        @Override
        public void close() {
            code.close();
        }
    }
}

package dev.jetlane.cluster.jobs;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.code.UnitCode;
import dev.jetlane.cluster.member.MemberServices;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.ServiceUnit;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.dispatcher.job.ServiceSource;
import dev.jetlane.state.JobFailure;
import dev.jetlane.views.layout.SpecSource;
import java.io.Serializable;
import java.util.function.Function;

/** How jobs find their code. A job's definition holds a name and a revision: no class, setting or password. */
public final class JobSources {
    private JobSources() {}

    public static SpecSource fold(FoldUnit unit) {
        var name = new Name(unit.key(), unit.generation());
        return member -> name.open(member, code -> new FoldLease(code.fold(), code));
    }

    public static ServiceSource service(ServiceUnit unit) {
        var name = new Name(unit.key(), unit.generation());
        return member -> name.open(member, code -> {
            Backend backend = MemberServices.get(member, Backend.class);
            return new ServiceLease(code.service(), backend, code.jar().classLoader(), code);
        });
    }

    private record Name(String key, long generation) implements Serializable {
        <L> L open(HazelcastInstance member, Function<UnitCode, L> lease) {

            UnitCode code = null;
            try {
                code = MemberServices.get(member, DeployedCode.class).open(key, generation);
                return lease.apply(code);
            } catch (RuntimeException e) {
                if (code != null) {
                    code.close();
                }
                throw new JobFailure(e);
            }
        }
    }

    private record FoldLease(FoldSpec spec, UnitCode code) implements SpecSource.Lease {
        @Override
        public void close() {
            code.close();
        }
    }

    private record ServiceLease(ServiceSpec spec, Backend backend, ClassLoader classLoader, UnitCode code)
            implements ServiceSource.Lease {
        @Override
        public void close() {
            code.close();
        }
    }
}

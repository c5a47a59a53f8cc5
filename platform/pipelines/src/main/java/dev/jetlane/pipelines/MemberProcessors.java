package dev.jetlane.pipelines;

import static java.util.Objects.requireNonNull;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorSupplier;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a vertex's processors on each member, from what that member has. */
final class MemberProcessors implements ProcessorSupplier {
    private static final long serialVersionUID = 1;

    private final FunctionEx<Context, Processor> make;
    private transient @Nullable Context job;

    MemberProcessors(FunctionEx<Context, Processor> make) {
        this.make = make;
    }

    @Override
    public void init(Context context) {
        job = context;
    }

    @Override
    public List<Processor> get(int count) {
        return Stream.generate(() -> make.apply(requireNonNull(job)))
                .limit(count)
                .toList();
    }
}

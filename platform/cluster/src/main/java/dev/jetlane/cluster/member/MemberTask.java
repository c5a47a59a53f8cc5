package dev.jetlane.cluster.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.BrokerUnavailable;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Carries a {@link MemberCall}. A refusal comes back as a value, since a client would not get its type otherwise. */
final class MemberTask<S, T> implements Callable<MemberTask.Answer<T>>, HazelcastInstanceAware, Serializable {
    private static final long serialVersionUID = 1;

    private final Class<S> service;
    private final MemberCall<S, T> call;
    private transient @Nullable HazelcastInstance member;

    record Answer<T>(@Nullable T value, @Nullable Refused refusal) implements Serializable {
        T open() {
            if (refusal != null) {
                throw refusal;
            }
            return requireNonNull(value);
        }
    }

    private MemberTask(Class<S> service, MemberCall<S, T> call) {
        this.service = service;
        this.call = call;
    }

    static <S, T> Future<Answer<T>> submit(
            HazelcastInstance hazelcast, String executor, Member member, Class<S> service, MemberCall<S, T> call) {
        return hazelcast.getExecutorService(executor).submitToMember(new MemberTask<>(service, call), member);
    }

    @Override
    public void setHazelcastInstance(HazelcastInstance instance) {
        member = instance;
    }

    @Override
    public Answer<T> call() {

        try {
            return new Answer<>(call.run(MemberServices.get(requireNonNull(member), service)), null);
        } catch (Refused e) {
            return new Answer<>(null, e);
        } catch (IllegalArgumentException e) {
            return new Answer<>(null, Refused.invalid("%s", e.getMessage()));
        } catch (BrokerUnavailable e) {
            return new Answer<>(null, Refused.unavailable("%s", e.getMessage()));
        }
    }
}

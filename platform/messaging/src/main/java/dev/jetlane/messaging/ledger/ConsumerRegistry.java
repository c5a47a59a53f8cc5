package dev.jetlane.messaging.ledger;

import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.SubscriptionAnswer;
import dev.jetlane.messaging.client.SubscriptionCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where consumers join, wait for messages and leave. The mode decides here who is served. */
final class ConsumerRegistry<C> {
    private static final int MAX_CONSUMERS = 1000;
    /** A turn that is further behind than any call is repeated for comes from another clock, and is not a late repeat. */
    private static final long LATE_REPEAT_MICROS = TimeUnit.SECONDS.toMicros(60);

    private final DeliveryRules rules;
    private final Leases leases;
    /** Longest-serving first. */
    private final Map<String, ConsumerSession> sessions = new LinkedHashMap<>();

    private final List<Waiter<C>> waiters = new ArrayList<>();
    private final List<Ledger.AddressedAnswer<C>> replies = new ArrayList<>();
    private long batches;
    private boolean changed;
    private int delivered;

    private record Waiter<C>(ConsumerSession session, SubscriptionCall call, C caller, List<String> stale, long since) {
        long deadline() {
            return since + call.demand().waitMillis();
        }
    }

    ConsumerRegistry(DeliveryRules rules, Leases leases, LedgerCheckpoint saved, long now) {
        this.rules = rules;
        this.leases = leases;
        this.batches = saved.batches();
        for (LedgerCheckpoint.ConsumerState member : saved.consumers()) {
            var session = new ConsumerSession(member.id(), now);
            session.answeredTurn = member.turn();
            session.answeredBatch = member.batch();
            sessions.put(member.id(), session);
        }
    }

    void take(SubscriptionCall call, C caller, List<String> stale, long now) {
        String id = call.consumer();
        ConsumerSession session = id == null ? null : sessions.get(id);
        if (id == null || call.leave()) {
            if (session != null) {
                remove(session);
            }
            reply(caller, List.of(), stale, 0, call.leave(), null);
            return;
        }
        if (session == null) {
            String refusal = refusalToJoin();
            if (refusal != null) {
                reply(caller, List.of(), stale, 0, false, refusal);
                return;
            }
            session = new ConsumerSession(id, now);
            sessions.put(id, session);
            changed = true;
        }
        session.lastSeen = now;
        session.fetchesAhead = call.demand().runs();
        if (session.answeredTurn == call.turn()) {
            reply(caller, answeredBefore(session, now), stale, 0, false, null);
        } else {
            await(new Waiter<>(session, call, caller, stale, now));
        }
    }

    private @Nullable String refusalToJoin() {
        if (rules.mode() == Mode.EXCLUSIVE && !sessions.isEmpty()) {
            return "The subscription is exclusive, and consumer '%s' has it until it leaves or is silent for %d ms"
                    .formatted(sessions.keySet().iterator().next(), rules.leaseMillis());
        }
        return sessions.size() < MAX_CONSUMERS ? null : "A subscription may have %d consumers".formatted(MAX_CONSUMERS);
    }

    private List<Message> answeredBefore(ConsumerSession session, long now) {
        List<Lease> again = session.leases.stream()
                .filter(lease -> lease.batch == session.answeredBatch)
                .toList();
        again.forEach(lease -> leases.extend(lease, now));
        return again.stream().map(Lease::toMessage).toList();
    }

    /** A call that is repeated while it waits keeps its deadline, and is answered at its latest address. */
    private void await(Waiter<C> waiter) {
        for (int i = 0; i < waiters.size(); i++) {
            Waiter<C> first = waiters.get(i);
            if (first.session().equals(waiter.session())
                    && first.call().turn() == waiter.call().turn()) {
                long since = first.caller().equals(waiter.caller()) ? first.since() : waiter.since();
                waiters.set(i, new Waiter<>(first.session(), first.call(), waiter.caller(), first.stale(), since));
                return;
            }
        }
        long behind = waiter.session().answeredTurn - waiter.call().turn();
        if (behind > 0 && behind < LATE_REPEAT_MICROS) {
            // Most likely nobody listens to this call any more, so messages given to it would be stranded.
            SubscriptionCall empty = waiter.call().withoutMessages();
            waiters.add(new Waiter<>(waiter.session(), empty, waiter.caller(), waiter.stale(), waiter.since()));
        } else {
            waiters.add(waiter);
        }
    }

    void expire(long now) {
        waiters.forEach(waiter -> waiter.session().lastSeen = now);
        for (ConsumerSession session : List.copyOf(sessions.values())) {
            changed |= leases.lapse(session, now);
            if (session.leases.isEmpty() && now - session.lastSeen >= rules.leaseMillis()) {
                remove(session);
            }
        }
    }

    private void remove(ConsumerSession session) {
        leases.releaseAll(session);
        sessions.remove(session.id);
        changed = true;
        for (Iterator<Waiter<C>> all = waiters.iterator(); all.hasNext(); ) {
            Waiter<C> waiter = all.next();
            if (waiter.session().equals(session)) {
                all.remove();
                reply(waiter.caller(), List.of(), waiter.stale(), 0, true, null);
            }
        }
    }

    /** Shares out the free keys among those who wait, starting with whoever was served longest ago. */
    void serve(KeyQueues queues, long now) {
        waiters.sort(Comparator.comparingLong(waiter -> waiter.session().servedBatch));
        boolean alone = rules.mode().hasOneActiveConsumer();
        int rivals = waiters.size();
        for (Iterator<Waiter<C>> all = waiters.iterator(); all.hasNext(); rivals--) {
            Waiter<C> waiter = all.next();
            ConsumerSession session = waiter.session();
            SubscriptionCall.Demand demand = waiter.call().demand();
            int share = alone ? demand.max() : (queues.freeCount() + rivals - 1) / rivals;
            List<Message> messages = isActive(session)
                    ? leases.grant(session, demand.max(), share, alone || demand.runs(), batches + 1, now)
                    : List.of();
            if (!messages.isEmpty()) {
                session.servedBatch = ++batches;
                delivered += messages.size();
                changed = true;
            }
            if (!messages.isEmpty() || waiter.deadline() <= now) {
                all.remove();
                if (!messages.isEmpty() || waiter.call().turn() > session.answeredTurn) {
                    session.answeredTurn = waiter.call().turn();
                    session.answeredBatch = messages.isEmpty() ? 0 : batches;
                }
                reply(waiter.caller(), messages, waiter.stale(), now - waiter.since(), false, null);
            }
        }
    }

    private boolean isActive(ConsumerSession session) {
        return !rules.mode().hasOneActiveConsumer()
                || session.equals(sessions.values().iterator().next());
    }

    private void reply(
            C caller, List<Message> messages, List<String> stale, long waited, boolean left, @Nullable String refusal) {
        var answer = new SubscriptionAnswer(messages, stale, rules.mode(), rules.leaseMillis(), waited, left, refusal);
        replies.add(new Ledger.AddressedAnswer<>(caller, answer));
    }

    long nextDeadline() {
        long next = waiters.stream().mapToLong(Waiter::deadline).min().orElse(Long.MAX_VALUE);
        for (ConsumerSession session : sessions.values()) {
            boolean idle = session.leases.isEmpty();
            next = Math.min(next, idle ? session.lastSeen + rules.leaseMillis() : Leases.nextDeadline(session));
        }
        return next;
    }

    List<Ledger.AddressedAnswer<C>> takeReplies() {
        List<Ledger.AddressedAnswer<C>> taken = List.copyOf(replies);
        replies.clear();
        return taken;
    }

    int takeDelivered() {
        int count = delivered;
        delivered = 0;
        return count;
    }

    boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    ConsumerSession session(String id) {
        return requireNonNull(sessions.get(id));
    }

    Collection<ConsumerSession> sessions() {
        return sessions.values();
    }

    long batches() {
        return batches;
    }

    List<DeliveryProgress.ConsumerStatus> members() {
        return sessions.values().stream()
                .map(session ->
                        new DeliveryProgress.ConsumerStatus(session.id, isActive(session), session.leases.size()))
                .toList();
    }
}

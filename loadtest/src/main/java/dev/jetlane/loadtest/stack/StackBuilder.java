package dev.jetlane.loadtest.stack;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses the shape of a {@link Stack}. What is not chosen has the product's default. */
public final class StackBuilder {
    private final String name;
    private final Map<String, String> environment = new HashMap<>();
    private List<Host> members = List.of(Host.LOOPBACK);
    private int gateways = 1;
    private String brokerHost = Host.LOOPBACK.address();

    StackBuilder(String name) {
        this.name = name;
    }

    public StackBuilder members(int count) {
        return members(Collections.nCopies(count, Host.LOOPBACK));
    }

    public StackBuilder members(List<Host> hosts) {
        members = hosts;
        return this;
    }

    public StackBuilder gateways(int count) {
        gateways = count;
        return this;
    }

    /** For members that cannot reach loopback. */
    public StackBuilder brokerOn(String address) {
        brokerHost = address;
        return this;
    }

    /** Turns the optimising compiler off, which saves much CPU in a short run. Never for a benchmark. */
    public StackBuilder quickJvms() {
        return javaOptions("-XX:TieredStopAtLevel=1");
    }

    public StackBuilder javaOptions(String options) {
        environment.merge("JETLANE_JAVA_OPTS", options, (earlier, later) -> earlier + " " + later);
        return this;
    }

    /** Sets a variable for every process. */
    public StackBuilder env(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** A stack with nothing started. */
    public Stack build() {
        return new Stack(name, brokerHost, environment);
    }

    /** Starts every process at once, and returns when all are ready. */
    public Stack start() {
        Stack stack = build();
        try {
            stack.startBroker();
            stack.addMembers(members);
            for (int i = 0; i < gateways; i++) {
                stack.addGateway();
            }
            stack.broker().awaitLog("^Broker is ready");
            stack.awaitReady();
            return stack;
        } catch (RuntimeException | AssertionError e) {
            stack.close();
            throw e;
        }
    }
}

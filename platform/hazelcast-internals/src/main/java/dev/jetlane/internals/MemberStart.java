package dev.jetlane.internals;

import com.hazelcast.config.Config;
import com.hazelcast.config.ListenerConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.core.LifecycleListener;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.spi.impl.NodeEngine;
import java.util.function.Consumer;

/** Changes a member when its services exist, and before it joins the cluster or holds any data. */
record MemberStart(Consumer<NodeEngine> change) implements HazelcastInstanceAware, LifecycleListener {
    static void add(Config member, Consumer<NodeEngine> change) {
        member.addListenerConfig(new ListenerConfig(new MemberStart(change)));
    }

    @Override
    public void setHazelcastInstance(HazelcastInstance member) {
        change.accept(Util.getNodeEngine(member));
    }

    @Override
    public void stateChanged(LifecycleEvent event) {}
}

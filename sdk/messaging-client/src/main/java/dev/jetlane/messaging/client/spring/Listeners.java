package dev.jetlane.messaging.client.spring;

import dev.jetlane.messaging.client.MessageHandler;
import dev.jetlane.messaging.client.MessagingException;
import dev.jetlane.messaging.client.MessagingException.Reason;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.client.SubscriptionClient;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.messaging.client.Worker;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;

/** Finds the {@link JetlaneListener} methods, and runs their workers while the application runs. */
final class Listeners implements BeanPostProcessor, SmartLifecycle {
    private static final System.Logger LOG = System.getLogger(Listeners.class.getName());

    private final ObjectProvider<SubscriptionClient> client;
    private final Environment environment;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final List<Worker> workers = new CopyOnWriteArrayList<>();

    private record Listener(JetlaneListener settings, MessageHandler handler) {}

    Listeners(ObjectProvider<SubscriptionClient> client, Environment environment) {
        this.client = client;
        this.environment = environment;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        MethodIntrospector.MetadataLookup<JetlaneListener> annotation =
                method -> AnnotatedElementUtils.findMergedAnnotation(method, JetlaneListener.class);
        MethodIntrospector.selectMethods(AopUtils.getTargetClass(bean), annotation)
                .forEach((method, settings) -> listeners.add(new Listener(settings, new ListenerMethod(bean, method))));
        return bean;
    }

    @Override
    public void start() {
        try {
            listeners.forEach(this::start);
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    private void start(Listener listener) {
        JetlaneListener settings = listener.settings();
        String topic = environment.resolveRequiredPlaceholders(settings.topic());
        String name = environment.resolveRequiredPlaceholders(settings.subscription());
        Start from = Start.parse(environment.resolveRequiredPlaceholders(settings.from()));
        createWhenReachable(
                topic, name, SubscriptionSettings.of(settings.mode()).from(from));
        String label = environment.getProperty("spring.application.name", "listener");
        for (int i = 1; i <= settings.concurrency(); i++) {
            workers.add(client.getObject().worker(topic, name, label, listener.handler()));
        }
    }

    /** The application may start before Jetlane does; a wrong token or mode still stops it at once. */
    private void createWhenReachable(String topic, String name, SubscriptionSettings settings) {
        for (int tries = 0; ; tries++) {
            try {
                client.getObject().create(topic, name, settings);
                return;
            } catch (MessagingException e) {
                if (e.reason() != Reason.UNAVAILABLE || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                if (tries % 30 == 0) {
                    LOG.log(Level.INFO, "Waiting to subscribe to %s: %s".formatted(topic, e.getMessage()));
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }

    @Override
    public void stop() {
        workers.forEach(Worker::stop);
        workers.forEach(Worker::close);
        workers.clear();
    }

    @Override
    public boolean isRunning() {
        return !workers.isEmpty();
    }
}

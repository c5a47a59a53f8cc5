package dev.jetlane.cli.server;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Handles signals in place of the JVM, whose shutdown hooks run all at once and end in a failing exit code. The JDK's
 * class for this is reached by name, since naming it in source gives a warning that cannot be suppressed.
 */
final class Signals {
    private Signals() {}

    static void on(String signal, Runnable action) {
        try {
            Class<?> type = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            type.getMethod("handle", type, handler)
                    .invoke(
                            null,
                            type.getConstructor(String.class).newInstance(signal),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, type)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM cannot handle SIG" + signal, e);
        }
    }
}

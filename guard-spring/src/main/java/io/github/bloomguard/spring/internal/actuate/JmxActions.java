package io.github.bloomguard.spring.internal.actuate;

import io.github.bloomguard.spring.BloomGuards;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.jmx.annotation.EndpointJmxExtension;

/** Steers guards over JMX, where each action is an operation of its own and an unknown name is an exception. */
@EndpointJmxExtension(endpoint = BloomGuardEndpoint.class)
@SuppressWarnings("FutureReturnValueIgnored") // A guard's status reports how its rebuild ends.
public final class JmxActions {
    private final BloomGuards guards;

    public JmxActions(BloomGuards guards) {
        this.guards = guards;
    }

    @WriteOperation
    public void rebuild(String name) {
        guards.rebuild(name);
    }

    @WriteOperation
    public void rebuildAll() {
        guards.rebuildAll();
    }

    @WriteOperation
    public void suspend(String name) {
        guards.suspend(name);
    }

    @WriteOperation
    public void resume(String name) {
        guards.resume(name);
    }
}

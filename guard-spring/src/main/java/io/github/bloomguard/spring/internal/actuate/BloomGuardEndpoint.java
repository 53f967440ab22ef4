package io.github.bloomguard.spring.internal.actuate;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Lists and shows guards. {@link WebActions} and {@link JmxActions} steer them. */
@Endpoint(id = "bloomguard")
public final class BloomGuardEndpoint {
    private final BloomGuards guards;

    public BloomGuardEndpoint(BloomGuards guards) {
        this.guards = guards;
    }

    @ReadOperation
    public Map<String, List<GuardStatus>> list() {
        return Map.of("guards", guards.statuses());
    }

    @ReadOperation
    public @Nullable GuardStatus show(@Selector String name) {
        return guards.status(name).orElse(null);
    }
}

package io.github.bloomguard.spring.actuate;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** Lists, shows and rebuilds guards. */
@Endpoint(id = "bloomguard")
public final class BloomGuardEndpoint {
    private static final int ACCEPTED = 202;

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

    @WriteOperation
    @SuppressWarnings("FutureReturnValueIgnored") // The guard's status reports how the rebuild ends.
    public WebEndpointResponse<GuardStatus> act(@Selector String name, @Selector String action) {
        if (!action.equals("rebuild") || guards.status(name).isEmpty()) {
            return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
        }
        guards.rebuild(name);
        return new WebEndpointResponse<>(show(name), ACCEPTED);
    }
}

package io.github.bloomguard.spring.internal.actuate;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the health contributor says. Its status is always UP: a degraded guard still gives right answers, and any other
 * status could, under the application's own order and mapping, get the instance restarted.
 */
public final class GuardHealth {
    private GuardHealth() {}

    public static Map<String, Object> details(BloomGuards guards) {
        Map<String, String> states = new LinkedHashMap<>();
        Map<String, String> degraded = new LinkedHashMap<>();
        for (GuardStatus guard : guards.statuses()) {
            states.put(guard.name(), guard.state().name());
            if (guard.reason() != null) {
                degraded.put(guard.name(), guard.reason());
            }
        }
        return Map.of("guards", states, "degraded", degraded);
    }
}

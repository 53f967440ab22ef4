package io.github.bloomguard.spring.internal.actuate;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_OK;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Steers guards over HTTP. All arguments are in the path, so that a POST needs no body and no content type. */
@EndpointWebExtension(endpoint = BloomGuardEndpoint.class)
@SuppressWarnings("FutureReturnValueIgnored") // A guard's status reports how its rebuild ends.
public final class WebActions {
    private static final int STATUS_ACCEPTED = 202;

    private final BloomGuards guards;

    public WebActions(BloomGuards guards) {
        this.guards = guards;
    }

    @WriteOperation
    public WebEndpointResponse<Map<String, List<GuardStatus>>> actOnAll(@Selector String action) {
        int status = perform(action, guards.statuses());
        return status == STATUS_NOT_FOUND
                ? new WebEndpointResponse<>(status)
                : new WebEndpointResponse<>(Map.of("guards", guards.statuses()), status);
    }

    @WriteOperation
    public WebEndpointResponse<GuardStatus> act(@Selector String name, @Selector String action) {
        int status = guards.status(name)
                .map(guard -> perform(action, List.of(guard)))
                .orElse(STATUS_NOT_FOUND);
        return status == STATUS_NOT_FOUND
                ? new WebEndpointResponse<>(status)
                : new WebEndpointResponse<>(guards.status(name).orElse(null), status);
    }

    private int perform(String action, List<GuardStatus> chosen) {
        return switch (action.toLowerCase(Locale.ROOT)) {
            case "rebuild" -> {
                chosen.forEach(guard -> guards.rebuild(guard.name()));
                yield STATUS_ACCEPTED;
            }
            case "suspend" -> {
                chosen.forEach(guard -> guards.suspend(guard.name()));
                yield STATUS_OK;
            }
            case "resume" -> {
                chosen.forEach(guard -> guards.resume(guard.name()));
                yield STATUS_OK;
            }
            default -> STATUS_NOT_FOUND;
        };
    }
}

package io.github.bloomguard.shop.defence;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.shop.defence.SwitchableCache.Contents;
import io.github.bloomguard.shop.defence.SwitchableCache.Lookups;
import io.github.bloomguard.spring.BloomGuards;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/defence")
class DefenceController {

    record Choice(
            @Pattern(regexp = "none|nulls|guard", message = "must be none, nulls or guard")
            String mode) {

        Choice {
            mode = mode == null ? "" : mode.strip().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * Counts of product lookups since start-up, whoever sent them.
     *
     * @param rejectedAfterCache those of the rejected lookups that had missed the cache, and so count as unknown too
     * @param shoppers the lookups that found a product
     * @param unknown the lookups that reached the cache and found none
     */
    record Reading(
            String mode,
            long uptimeMillis,
            long rejectedByFilter,
            long rejectedAfterCache,
            Lookups shoppers,
            Lookups unknown,
            Contents cache) {}

    private final BloomGuards guards;
    private final SwitchableCache cache;
    private volatile String mode = "guard";

    DefenceController(BloomGuards guards, SwitchableCache cache) {
        this.guards = guards;
        this.cache = cache;
    }

    @GetMapping
    Reading read() {
        List<GuardStatus> enforcing = guards.statuses().stream()
                .filter(guard -> guard.name().startsWith("product-") && guard.mode() == GuardStatus.Mode.ENFORCE)
                .toList();
        long rejected = enforcing.stream()
                .mapToLong(guard -> guard.lookups().getOrDefault(Verdict.ABSENT, 0L))
                .sum();
        long afterCache =
                enforcing.stream().mapToLong(GuardStatus::endedAtStatement).sum();
        long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
        return new Reading(mode, uptime, rejected, afterCache, cache.found(), cache.unknown(), cache.contents());
    }

    @PutMapping
    synchronized Reading choose(@Valid @RequestBody Choice choice) {
        mode = choice.mode();
        for (GuardStatus guard : guards.statuses()) {
            if (mode.equals("guard")) {
                guards.resume(guard.name());
            } else {
                guards.suspend(guard.name());
            }
        }
        cache.keepNulls(mode.equals("nulls"));
        return read();
    }
}

package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.jdbc.InitializeSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code bloom-guard}.
 *
 * @param mode whether guards stop absent keys
 * @param falsePositiveRate the share of absent keys that may go through
 * @param initializeSchema on which databases write hooks are installed at start-up
 * @param guards settings for single guards, by name
 */
@ConfigurationProperties(prefix = "bloom-guard", ignoreUnknownFields = false)
record BloomGuardProperties(
        @DefaultValue("enforce") Mode mode,
        @Nullable Double falsePositiveRate,
        @DefaultValue("embedded") InitializeSchema initializeSchema,
        @DefaultValue Map<String, Overrides> guards) {

    BloomGuardProperties {
        requireRate("bloom-guard", falsePositiveRate);
        guards.forEach((name, own) -> requireRate("bloom-guard.guards." + name, own.falsePositiveRate()));
    }

    enum Mode {
        ENFORCE,
        OFF
    }

    record Overrides(@Nullable Mode mode, @Nullable Double falsePositiveRate) {}

    boolean allOff() {
        return mode == Mode.OFF && guards.values().stream().noneMatch(own -> own.mode() == Mode.ENFORCE);
    }

    /**
     * The settings of those guards that are not off. Refuses an entry under {@code guards} that names no one guard,
     * unless it may be meant for the guard of a mocked bean.
     */
    Map<String, GuardSettings> settingsOf(Set<String> names, boolean someMocked) {
        Map<String, Mode> modes = new HashMap<>();
        Map<String, Double> rates = new HashMap<>();
        guards.forEach((entry, own) -> {
            if (someMocked && names.stream().noneMatch(name -> relaxed(name).equals(relaxed(entry)))) {
                return;
            }
            String name = guardNamed(entry, names);
            if (own.mode() != null) {
                modes.putIfAbsent(name, own.mode());
            }
            if (own.falsePositiveRate() != null) {
                rates.putIfAbsent(name, own.falsePositiveRate());
            }
        });
        Map<String, GuardSettings> settings = new HashMap<>();
        for (String name : names) {
            if (modes.getOrDefault(name, mode) != Mode.OFF) {
                Double rate = rates.containsKey(name) ? rates.get(name) : falsePositiveRate;
                settings.put(
                        name,
                        rate == null ? GuardSettings.DEFAULTS : GuardSettings.DEFAULTS.withFalsePositiveRate(rate));
            }
        }
        return settings;
    }

    private static String guardNamed(String entry, Set<String> names) {
        if (names.contains(entry)) {
            return entry;
        }
        List<String> matches = names.stream()
                .filter(name -> relaxed(name).equals(relaxed(entry)))
                .toList();
        if (matches.size() != 1) {
            throw new GuardException("bloom-guard.guards." + entry + " matches "
                    + (matches.isEmpty() ? "no guard" : "several guards") + ". Use one of " + names + ".");
        }
        return matches.get(0);
    }

    /** An environment variable can spell neither dashes nor underscores within a name. */
    private static String relaxed(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private static void requireRate(String prefix, @Nullable Double rate) {
        try {
            if (rate != null) {
                GuardSettings.DEFAULTS.withFalsePositiveRate(rate);
            }
        } catch (IllegalArgumentException e) {
            throw new GuardException(prefix + ".false-positive-rate: " + e.getMessage());
        }
    }
}

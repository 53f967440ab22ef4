package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.jdbc.InitializeSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code bloom-guard}.
 *
 * @param mode Whether guards stop absent keys.
 * @param falsePositiveRate Share of absent keys that may go through, from 1e-9 to 0.5.
 * @param writeHooks How guards learn of new keys: from triggers, or from this one instance's own writes.
 * @param initializeSchema On which databases write hooks are installed at start-up.
 * @param guards Settings for single guards, by name.
 */
@ConfigurationProperties(prefix = "bloom-guard", ignoreUnknownFields = false)
record BloomGuardProperties(
        @DefaultValue("enforce") Mode mode,
        @DefaultValue("0.001") double falsePositiveRate,
        @DefaultValue("database") WriteHooks writeHooks,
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

    enum WriteHooks {
        DATABASE,
        APPLICATION
    }

    /**
     * One guard's own settings.
     *
     * @param mode Whether this guard stops absent keys.
     * @param falsePositiveRate Share of absent keys that may go through this guard.
     * @param writeHooks How this guard learns of new keys.
     */
    record Overrides(
            @Nullable Mode mode,
            @Nullable Double falsePositiveRate,
            @Nullable WriteHooks writeHooks) {}

    boolean allOff() {
        return mode == Mode.OFF && guards.values().stream().noneMatch(own -> own.mode() == Mode.ENFORCE);
    }

    /**
     * The settings of those guards that are not off. Refuses an entry under {@code guards} that names no one guard,
     * unless it may be meant for the guard of a mocked bean.
     */
    Map<String, GuardSettings> settingsOf(Set<String> names, boolean someMocked) {
        Map<String, GuardSettings> settings = new HashMap<>();
        for (String name : names) {
            if (valueOf(name, names, Overrides::mode, mode) != Mode.OFF) {
                settings.put(
                        name,
                        GuardSettings.DEFAULTS.withFalsePositiveRate(
                                valueOf(name, names, Overrides::falsePositiveRate, falsePositiveRate)));
            }
        }
        guards.keySet().stream()
                .filter(entry -> !someMocked || matchesAny(entry, names))
                .forEach(entry -> guardNamed(entry, names));
        return settings;
    }

    boolean wantsApplicationHooks() {
        return !allOff()
                && (writeHooks == WriteHooks.APPLICATION
                        || guards.values().stream().anyMatch(own -> own.writeHooks() == WriteHooks.APPLICATION));
    }

    WriteHooks writeHooksOf(String name, Set<String> names) {
        return valueOf(name, names, Overrides::writeHooks, writeHooks);
    }

    private <T> T valueOf(String name, Set<String> names, Function<Overrides, @Nullable T> setting, T shared) {
        for (Map.Entry<String, Overrides> entry : guards.entrySet()) {
            T own = setting.apply(entry.getValue());
            if (own != null
                    && matchesAny(entry.getKey(), names)
                    && guardNamed(entry.getKey(), names).equals(name)) {
                return own;
            }
        }
        return shared;
    }

    private static boolean matchesAny(String entry, Set<String> names) {
        return names.stream().anyMatch(name -> relaxed(name).equals(relaxed(entry)));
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

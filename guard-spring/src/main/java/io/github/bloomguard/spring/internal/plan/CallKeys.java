package io.github.bloomguard.spring.method;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * Turns a call's arguments into the keys that a guard takes. A key that cannot be read or converted is null, which goes
 * through: the method decides what such arguments mean.
 */
public final class CallKeys {
    private final KeyPart[] parts;
    private final KeyPart leader;
    private final boolean[] follows;
    private final boolean mayBeMany;

    public CallKeys(List<KeyPart> parts) {
        this.parts = parts.toArray(KeyPart[]::new);
        this.leader = parts.stream()
                .filter(KeyPart::isMany)
                .findFirst()
                .orElse(parts.get(0))
                .source();
        this.follows = new boolean[parts.size()];
        for (int index = 0; index < follows.length; index++) {
            follows[index] = parts.get(index).source().equals(leader);
        }
        // An expression's type may be unknown until it is evaluated.
        this.mayBeMany = leader.isMany() || parts.equals(List.of(leader));
    }

    /** The one source that may give several keys. */
    public KeyPart leader() {
        return leader;
    }

    /** What the leader gives. */
    public @Nullable Object lead(@Nullable Object[] arguments) {
        try {
            return leader.read(arguments);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    /** An {@code Iterable} that is no collection may be good for one pass only, so it is left as an unknown key. */
    public boolean isMany(Object lead) {
        return mayBeMany
                && !(lead instanceof String)
                && !(lead instanceof Number)
                && ((lead.getClass().isArray() && !(lead instanceof byte[])) || lead instanceof Collection<?>);
    }

    /** Empty if they cannot be read. */
    public static List<?> elementsOf(Object many) {
        try {
            return Arrays.asList(many instanceof Collection<?> keys ? keys.toArray() : ObjectUtils.toObjectArray(many));
        } catch (RuntimeException unreadable) {
            return List.of();
        }
    }

    /** The key in which this is the leader's value. */
    public @Nullable Object keyOf(@Nullable Object lead, @Nullable Object[] arguments) {
        if (lead == null) {
            return null;
        }
        try {
            if (parts.length == 1) {
                return parts[0].bind(lead);
            }
            List<@Nullable Object> values = new ArrayList<>(parts.length);
            for (int index = 0; index < parts.length; index++) {
                Object given = follows[index] ? lead : parts[index].read(arguments);
                values.add(given == null ? null : parts[index].bind(given));
            }
            return values;
        } catch (RuntimeException unreadable) {
            return null;
        }
    }
}

package io.github.bloomguard.spring.internal.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * Turns a call's arguments into the keys that a guard takes. A key that cannot be read is null, which goes through: the
 * method decides what such arguments mean.
 */
public final class CallKeys {
    private final KeyPart[] parts;

    /** The one part that may give several keys. */
    private final int leader;

    private final boolean mayBeMany;

    public CallKeys(List<KeyPart> parts) {
        this.parts = parts.toArray(KeyPart[]::new);
        this.leader = IntStream.range(0, parts.size())
                .filter(index -> parts.get(index).isMany())
                .findFirst()
                .orElse(0);
        // An expression's type may be unknown until it is evaluated.
        this.mayBeMany = parts.size() == 1 || parts.get(leader).isMany();
    }

    /** What the leading part gives. */
    public @Nullable Object lead(@Nullable Object[] arguments) {
        try {
            return parts[leader].read(arguments);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    /** An {@code Iterable} that is no collection may be good for one pass only, so it is left as an unknown key. */
    public boolean isMany(@Nullable Object lead) {
        return mayBeMany
                && lead != null
                && !(lead instanceof String)
                && !(lead instanceof Number)
                && ((lead.getClass().isArray() && !(lead instanceof byte[])) || lead instanceof Collection<?>);
    }

    /** The key of each element of a lead that {@link #isMany}. Empty if they cannot be read. */
    public List<@Nullable Object> keysOf(Object many, @Nullable Object[] arguments) {
        try {
            List<@Nullable Object> keys = new ArrayList<>();
            for (Object element : many instanceof Collection<?> all ? all.toArray() : ObjectUtils.toObjectArray(many)) {
                keys.add(keyOf(element, arguments));
            }
            return keys;
        } catch (RuntimeException unreadable) {
            return List.of();
        }
    }

    /** The key in which this is the leading part's value. */
    public @Nullable Object keyOf(@Nullable Object lead, @Nullable Object[] arguments) {
        if (lead == null || parts.length == 1) {
            return lead;
        }
        try {
            List<@Nullable Object> values = new ArrayList<>(parts.length);
            for (int index = 0; index < parts.length; index++) {
                values.add(index == leader ? lead : parts[index].read(arguments));
            }
            return values;
        } catch (RuntimeException unreadable) {
            return null;
        }
    }
}

package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Reads what a framework exposes through no public API. If a field has moved, start-up fails rather than guess. */
final class Fields {
    private Fields() {}

    static Object read(Object owner, String name) {
        return Objects.requireNonNull(readOptional(owner, name), name);
    }

    static @Nullable Object readOptional(Object owner, String name) {
        return ReflectionUtils.getField(of(owner.getClass(), name), owner);
    }

    static Field of(Class<?> type, String name) {
        Field field = ReflectionUtils.findField(type, name);
        if (field == null) {
            throw new GuardException("this version of " + type.getName()
                    + " is not supported. Annotate a method of your own that calls this one.");
        }
        ReflectionUtils.makeAccessible(field);
        return field;
    }
}

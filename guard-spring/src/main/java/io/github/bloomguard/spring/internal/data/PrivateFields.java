package io.github.bloomguard.spring.internal.data;

import io.github.bloomguard.GuardException;
import java.lang.reflect.Field;
import java.util.Objects;
import org.springframework.util.ReflectionUtils;

/** Reads what Spring Data exposes through no public API. If a field has moved, start-up fails rather than guess. */
public final class PrivateFields {
    private PrivateFields() {}

    public static Object read(Object owner, String name) {
        Field field = ReflectionUtils.findField(owner.getClass(), name);
        if (field == null) {
            throw new GuardException("this version of " + owner.getClass().getName()
                    + " is not supported. Declare the guard by properties instead.");
        }
        ReflectionUtils.makeAccessible(field);
        return Objects.requireNonNull(ReflectionUtils.getField(field, owner), name);
    }
}

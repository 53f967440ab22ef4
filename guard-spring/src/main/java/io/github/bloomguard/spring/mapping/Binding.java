package io.github.bloomguard.spring.mapping;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a framework turns an argument, or one element of a collection, into the value that it binds to JDBC. For a
 * composite id each column has a binding that picks its component.
 *
 * @param type the class of the bound value
 * @param conversion never given null; if it throws or gives null, the call goes through
 * @param runsConverter whether the conversion is the application's code, which may read what other advice sets up
 */
public record Binding(Class<?> type, Function<Object, @Nullable Object> conversion, boolean runsConverter) {

    public Binding(Class<?> type, Function<Object, @Nullable Object> conversion) {
        this(type, conversion, false);
    }
}

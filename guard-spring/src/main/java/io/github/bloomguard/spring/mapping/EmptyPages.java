package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.SliceImpl;

/** Makes Spring Data's empty pages. Only a method that returns one loads this class. */
public final class EmptyPages {
    private EmptyPages() {}

    /** Gives the empty {@code Page} or {@code Slice} for a call's arguments. */
    public static Function<@Nullable Object[], Object> of(Method method, Class<?> type) {
        int parameter = IntStream.range(0, method.getParameterCount())
                .filter(index -> Pageable.class.isAssignableFrom(method.getParameterTypes()[index]))
                .findFirst()
                .orElseThrow(() -> new GuardException("it returns a " + type.getSimpleName()
                        + " but takes no Pageable to put in an empty one. Add one."));
        return arguments -> {
            Pageable pageable = arguments[parameter] instanceof Pageable given ? given : Pageable.unpaged();
            return type == Page.class
                    ? new PageImpl<>(new ArrayList<>(), pageable, 0)
                    : new SliceImpl<>(new ArrayList<>(), pageable, false);
        };
    }
}

package io.github.bloomguard.spring.internal.paging;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.SliceImpl;

/** Makes Spring Data's empty pages. Only a method that returns one loads this class. */
public final class EmptyPages {
    private EmptyPages() {}

    /** The ways to make an empty {@code Page} or {@code Slice} from a call's arguments. */
    public static List<Function<@Nullable Object[], @Nullable Object>> of(Method method) {
        int parameter = IntStream.range(0, method.getParameterCount())
                .filter(index -> Pageable.class.isAssignableFrom(method.getParameterTypes()[index]))
                .findFirst()
                .orElse(-1);
        Function<@Nullable Object[], Pageable> pageable = arguments ->
                parameter >= 0 && arguments[parameter] instanceof Pageable given ? given : Pageable.unpaged();
        return List.of(
                arguments -> new PageImpl<>(new ArrayList<>(), pageable.apply(arguments), 0),
                arguments -> new SliceImpl<>(new ArrayList<>(), pageable.apply(arguments), false));
    }

    public static boolean areSame(@Nullable Object made, @Nullable Object real) {
        return made != null && real != null && made.getClass() == real.getClass() && made.equals(real);
    }
}

package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Equality;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.KeysetScrollPosition;

/** Tells whether a query is sure to take the arguments beside its key, so that an absent key hides no exception. */
record BindableArguments(List<Condition> conditions) implements Predicate<@Nullable Object[]> {

    @Override
    public boolean test(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof KeysetScrollPosition) {
                return false;
            }
        }
        if (conditions.size() == 1) {
            return true;
        }
        for (Condition condition : conditions) {
            if (condition instanceof Equality equality
                    && !converts(equality.binding(), arguments[equality.parameter()])) {
                return false;
            }
        }
        return true;
    }

    private static boolean converts(@Nullable Binding binding, @Nullable Object argument) {
        if (binding == null || !binding.runsConverter() || argument == null) {
            return true;
        }
        Collection<?> values = argument instanceof Collection<?> many
                ? many
                : argument instanceof Object[] array ? Arrays.asList(array) : List.of(argument);
        try {
            return values.stream()
                    .allMatch(value -> value != null && binding.conversion().apply(value) != null);
        } catch (RuntimeException rejected) {
            return false;
        }
    }
}

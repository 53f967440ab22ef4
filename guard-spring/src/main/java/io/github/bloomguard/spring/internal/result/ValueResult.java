package io.github.bloomguard.spring.internal.result;

import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An absent result that is returned: an empty container, null, false or zero.
 *
 * @param value makes it from a call's arguments
 * @param same compares a value that was made with a real one
 */
record ValueResult(
        Function<@Nullable Object[], @Nullable Object> value, BiPredicate<@Nullable Object, @Nullable Object> same)
        implements AbsentResult {

    @Override
    public @Nullable Object create(Call call) {
        return value.apply(call.arguments());
    }

    @Override
    public boolean matches(Outcome outcome, Call call) {
        return outcome.thrown() == null && same.test(create(call), outcome.value());
    }
}

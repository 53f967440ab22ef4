package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.GuardStatus.Answered;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with its guards and the same one without. Each call is made to both, and must fare alike. */
final class Twins<T> implements AutoCloseable {
    /** Where a call ends once its statement and its method are known. */
    enum End {
        BEFORE_CACHE,
        AT_STATEMENT,
        AT_DATABASE
    }

    interface Start {
        ConfigurableApplicationContext with(String... properties);
    }

    final ConfigurableApplicationContext guarded;
    final ConfigurableApplicationContext unguarded;
    private final Class<T> type;

    Twins(Class<T> type, Start start) {
        this(type, start.with(), start.with("bloom-guard.mode=off"));
    }

    Twins(Class<T> type, ConfigurableApplicationContext guarded, ConfigurableApplicationContext unguarded) {
        this.type = type;
        this.guarded = guarded;
        this.unguarded = unguarded;
    }

    T bean() {
        return guarded.getBean(type);
    }

    /** Each of these returns the outcome that both applications gave. */
    Object stops(Function<T, Object> call) {
        return ends(End.BEFORE_CACHE, call);
    }

    Object stopsAtStatement(Function<T, Object> call) {
        return ends(End.AT_STATEMENT, call);
    }

    Object letsThrough(Function<T, Object> call) {
        return ends(End.AT_DATABASE, call);
    }

    Object ends(End end, Function<T, Object> call) {
        Object expected = outcome(call, unguarded.getBean(type));
        Runnable compared = () -> assertThat(outcome(call, bean())).isEqualTo(expected);
        boolean ended = switch (end) {
            case BEFORE_CACHE -> Wire.soon(() -> isEnded(compared, GuardStatus::endedBeforeCache));
            case AT_STATEMENT -> {
                long before = total(GuardStatus::endedBeforeCache);
                yield Wire.soon(() -> isEnded(compared, GuardStatus::endedAtStatement))
                        && Wire.always(() -> {
                            compared.run();
                            return total(GuardStatus::endedBeforeCache) == before;
                        });
            }
            case AT_DATABASE -> Wire.isAlwaysUsedBy(compared);
        };
        assertThat(ended)
                .as(() -> "ends " + end + " with " + expected + ": "
                        + Apps.methods(guarded)
                                .filter(method -> method.answered() != Answered.BEFORE_CACHE)
                                .toList())
                .isTrue();
        return expected;
    }

    /** For a call that sends nothing even without a guard. */
    Object agree(Function<T, Object> call) {
        Object expected = outcome(call, unguarded.getBean(type));
        Wire.always(() -> {
            assertThat(outcome(call, bean())).isEqualTo(expected);
            return true;
        });
        return expected;
    }

    private boolean isEnded(Runnable call, ToLongFunction<GuardStatus> count) {
        long before = total(count);
        return Wire.isSparedBy(call) && total(count) > before;
    }

    private long total(ToLongFunction<GuardStatus> count) {
        return guarded.getBean(BloomGuards.class).statuses().stream()
                .mapToLong(count)
                .sum();
    }

    private Object outcome(Function<T, Object> call, T bean) {
        try {
            Object result = call.apply(bean);
            if (result instanceof Stream<?> rows) {
                try (rows) {
                    return rows.toList();
                }
            }
            return result instanceof Collection<?> || result instanceof Map<?, ?>
                    ? List.of(result instanceof List<?> ? List.class : Object.class, result)
                    : result;
        } catch (RuntimeException e) {
            return Arrays.asList(e.getClass(), e.getMessage());
        }
    }

    @Override
    public void close() {
        try (unguarded) {
            guarded.close();
        }
    }
}

package io.github.bloomguard.contract;

import jakarta.validation.ConstraintViolationException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Slice;

/** One way to call one guarded method. */
record Case<K>(String name, Keys<K> keys, BiFunction<ApplicationContext, K, Object> call, Promise promise) {
    /** What a case shows beyond equal outcomes. */
    enum Promise {
        /** Present keys are found, and absent ones send no SQL. */
        STOPS,
        /** The same, except that a transaction of the main data source lets absent keys through. */
        STOPS_OUTSIDE_TRANSACTIONS,
        /** Nothing more: another argument or the caller's rights may decide the outcome. */
        AGREES
    }

    /** Makes the cases of one bean. */
    record On<B>(Class<B> bean) {
        <K> Case<K> stops(String name, Keys<K> keys, BiFunction<B, K, Object> call) {
            return promising(Promise.STOPS, name, keys, call);
        }

        <K> Case<K> agrees(String name, Keys<K> keys, BiFunction<B, K, Object> call) {
            return promising(Promise.AGREES, name, keys, call);
        }

        <K> Case<K> promising(Promise promise, String name, Keys<K> keys, BiFunction<B, K, Object> call) {
            return new Case<>(
                    bean.getSimpleName() + ": " + name,
                    keys,
                    (app, key) -> call.apply(app.getBean(bean), key),
                    promise);
        }
    }

    /** The result or the exception, as text that is equal across applications. */
    String outcome(ApplicationContext app, K key) {
        try {
            return describe(call.apply(app, key));
        } catch (ConstraintViolationException e) {
            // Its message lists the violations in no fixed order.
            return "violates " + describe(List.of(e.getMessage().split(", ", -1)));
        } catch (RuntimeException e) {
            // MariaDB's driver names the connection.
            return "throws " + e.toString().replaceAll("\\(conn=\\d+\\)", "");
        }
    }

    private static String describe(Object result) {
        if (result instanceof Slice<?> slice) {
            String total = slice instanceof Page<?> page ? page.getTotalElements() + " in " + page.getTotalPages() : "";
            return List.of(slice.getContent(), slice.getPageable(), slice.getSize(), slice.hasNext(), total)
                    .toString();
        }
        if (result instanceof Stream<?> stream) {
            try (stream) {
                return "stream " + describe(stream.toList());
            }
        }
        if (result instanceof Collection<?> rows) {
            return (rows instanceof Set<?> ? "set " : "list ")
                    + rows.stream().map(Case::describe).sorted().toList();
        }
        if (result instanceof Map<?, ?> map) {
            return "map " + new TreeMap<>(map);
        }
        if (result instanceof CompletableFuture<?> future) {
            return "future " + describe(future.join());
        }
        return result instanceof Number ? result.getClass().getSimpleName() + " " + result : String.valueOf(result);
    }
}

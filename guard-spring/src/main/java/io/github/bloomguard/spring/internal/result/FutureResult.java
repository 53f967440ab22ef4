package io.github.bloomguard.spring.internal.result;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A future that is already complete with an absent result, or has already failed with one. */
record FutureResult(AbsentResult inner) implements AbsentResult {

    /** Returns how a returned future has completed, or null if it has not, or the outcome is no future. */
    static @Nullable Outcome completionOf(Outcome outcome) {
        if (!(outcome.value() instanceof CompletableFuture<?> stage)) {
            return null;
        }
        return stage.handle((value, thrown) -> new Outcome(
                        value,
                        thrown instanceof CompletionException && thrown.getCause() != null
                                ? thrown.getCause()
                                : thrown))
                .toCompletableFuture()
                .getNow(null);
    }

    @Override
    public CompletableFuture<@Nullable Object> create(Call call) {
        try {
            return CompletableFuture.completedFuture(inner.create(call));
        } catch (Throwable absent) {
            return CompletableFuture.failedFuture(absent);
        }
    }

    @Override
    public boolean isProvedBy(Call call) {
        return inner.isProvedBy(call);
    }

    @Override
    public boolean matches(Outcome outcome, Call call) {
        Outcome completed = completionOf(outcome);
        return completed != null && inner.matches(completed, call);
    }
}

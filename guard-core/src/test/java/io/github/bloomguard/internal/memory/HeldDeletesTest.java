package io.github.bloomguard.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class HeldDeletesTest {
    private final List<Object> removed = new CopyOnWriteArrayList<>();

    @Test
    void theyAreBoundedInBytes() {
        PendingDeletes deletes = new PendingDeletes(removed::add);
        String key = "x".repeat(100_000);
        for (int round = 0; round < 2; round++) {
            deletes.hold();
            for (int row = 0; row < 1_000; row++) {
                deletes.deleted(key);
            }
            deletes.apply();
            assertThat(removed.size()).isBetween(10, 50);
            removed.clear();
        }
    }

    /** The thread that reports a delete also keeps other guards current. */
    @Test
    void applyingThemHoldsUpNoReport() {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> resume = new CompletableFuture<>();
        PendingDeletes deletes = new PendingDeletes(key -> {
            if (begun.complete(null)) {
                resume.join();
            }
            removed.add(key);
        });
        deletes.hold();
        deletes.deleted("held");
        CompletableFuture<Void> applied = inThread(deletes::apply);
        begun.join();
        try {
            assertThat(inThread(() -> deletes.deleted("later"))).succeedsWithin(Duration.ofSeconds(10));
        } finally {
            resume.complete(null);
        }
        applied.join();
        assertThat(removed).containsExactly("later", "held");
    }

    private static CompletableFuture<Void> inThread(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}

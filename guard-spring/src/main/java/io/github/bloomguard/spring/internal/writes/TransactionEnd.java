package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.internal.writes.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Closes writers when Spring's transaction has ended. */
public final class TransactionEnd implements TransactionSynchronization {
    private final List<Writer> writers = new ArrayList<>();
    private final Set<ResourceHolderSupport> resources = new HashSet<>();

    private TransactionEnd() {}

    /** Closes the writer after the calling thread's transaction, or now if it has none. */
    public static void close(Writer writer) {
        List<ResourceHolderSupport> bound = new ArrayList<>();
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof ResourceHolderSupport holder && holder.isSynchronizedWithTransaction()) {
                bound.add(holder);
            }
        }
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionEnd end = current();
            end.writers.add(writer);
            end.resources.addAll(bound);
        } else {
            close(writer, bound);
        }
    }

    /**
     * The callback alone can come too soon: the write may belong to an outer transaction of another manager, or be made
     * by an after-commit callback and committed when the connection is reset. Spring clears a resource after both.
     */
    private static void close(Writer writer, Collection<ResourceHolderSupport> resources) {
        writer.closeWhen(() -> resources.stream().noneMatch(ResourceHolderSupport::isSynchronizedWithTransaction));
    }

    private static TransactionEnd current() {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof TransactionEnd end) {
                return end;
            }
        }
        TransactionEnd end = new TransactionEnd();
        TransactionSynchronizationManager.registerSynchronization(end);
        return end;
    }

    @Override
    public void afterCompletion(int status) {
        writers.forEach(writer -> close(writer, resources));
    }
}

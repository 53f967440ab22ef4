package io.github.bloomguard.spring.internal.jpa;

import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writer;
import io.github.bloomguard.spring.internal.writes.ApplicationHooks;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.hibernate.engine.jdbc.mutation.MutationExecutor;
import org.hibernate.engine.jdbc.mutation.internal.StandardMutationExecutorService;
import org.hibernate.engine.jdbc.mutation.spi.BatchKeyAccess;
import org.hibernate.engine.jdbc.mutation.spi.MutationExecutorService;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.values.GeneratedValues;
import org.hibernate.service.spi.Configurable;
import org.hibernate.sql.model.MutationOperation;
import org.hibernate.sql.model.MutationOperationGroup;
import org.springframework.aop.support.AopUtils;

/**
 * Reports the rows that Hibernate is about to write. Every insert and update of an entity or a collection, in either
 * kind of session, passes an executor with its values converted and its foreign keys resolved; events show neither.
 */
final class ReportingExecutors implements MutationExecutorService, Configurable {
    private final transient ApplicationHooks hooks;
    private final transient Map<SharedSessionContractImplementor, SessionWriter> sessions =
            Collections.synchronizedMap(new WeakHashMap<>());
    private volatile MutationExecutorService standard = new StandardMutationExecutorService(Map.of());

    ReportingExecutors(ApplicationHooks hooks) {
        this.hooks = hooks;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean reportsTo(ApplicationHooks expected) {
        return hooks == expected;
    }

    @Override
    public void configure(Map<String, Object> settings) {
        standard = new StandardMutationExecutorService(settings);
    }

    @Override
    public MutationExecutor createExecutor(
            BatchKeyAccess batchKey, MutationOperationGroup group, SharedSessionContractImplementor session) {
        MutationExecutor executor = standard.createExecutor(batchKey, group, session);
        List<MutationOperation> operations = IntStream.range(0, group.getNumberOfOperations())
                .mapToObj(group::getOperation)
                .filter(operation -> hooks.concerns(operation.getTableDetails().getTableName()))
                .toList();
        if (operations.isEmpty()) {
            return executor;
        }
        // A proxy, since the interface's methods differ between Hibernate's versions.
        return (MutationExecutor) Proxy.newProxyInstance(
                MutationExecutor.class.getClassLoader(),
                new Class<?>[] {MutationExecutor.class},
                (proxy, method, arguments) -> {
                    if (!method.getName().equals("execute")) {
                        return AopUtils.invokeJoinpointUsingReflection(executor, method, arguments);
                    }
                    Writer writer =
                            sessions.computeIfAbsent(session, SessionWriter::on).open(session, hooks.writers());
                    List<HibernateWrite> writes = new ArrayList<>();
                    for (MutationOperation operation : operations) {
                        for (ApplicationFeed feed :
                                hooks.feedsOn(operation.getTableDetails().getTableName())) {
                            writes.add(new HibernateWrite(group, operation, executor, session, feed));
                        }
                    }
                    writes.forEach(write -> write.before(writer));
                    try {
                        Object generated = AopUtils.invokeJoinpointUsingReflection(executor, method, arguments);
                        writes.forEach(write -> write.after(writer, (GeneratedValues) generated));
                        return generated;
                    } catch (Throwable failure) {
                        writes.forEach(write -> write.failed(writer));
                        throw failure;
                    } finally {
                        writer.release();
                    }
                });
    }
}

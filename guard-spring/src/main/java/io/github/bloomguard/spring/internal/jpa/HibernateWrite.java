package io.github.bloomguard.spring.internal.jpa;

import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writer;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import io.github.bloomguard.spring.internal.writes.WrittenRow;
import java.lang.reflect.Proxy;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.hibernate.engine.jdbc.mutation.MutationExecutor;
import org.hibernate.engine.jdbc.mutation.ParameterUsage;
import org.hibernate.engine.jdbc.mutation.spi.Binding;
import org.hibernate.engine.jdbc.mutation.spi.BindingGroup;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.values.GeneratedValues;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.sql.model.MutationOperation;
import org.hibernate.sql.model.MutationOperationGroup;
import org.hibernate.sql.model.MutationType;
import org.hibernate.sql.model.PreparableMutationOperation;
import org.hibernate.sql.model.TableMapping;
import org.hibernate.sql.model.jdbc.JdbcUpdateMutation;
import org.jspecify.annotations.Nullable;

/** Reads a guarded key's values out of one of Hibernate's inserts or updates, and reports them. */
final class HibernateWrite {
    private final MutationOperationGroup group;
    private final MutationOperation operation;
    private final SharedSessionContractImplementor session;
    private final ApplicationFeed feed;
    private final WrittenRow row;
    private boolean awaitsId;
    private @Nullable Object id = WrittenRow.UNKNOWN;

    /** Call this before the statement runs, which clears its bindings. */
    HibernateWrite(
            MutationOperationGroup group,
            MutationOperation operation,
            MutationExecutor executor,
            SharedSessionContractImplementor session,
            ApplicationFeed feed) {
        this.group = group;
        this.operation = operation;
        this.session = session;
        this.feed = feed;
        boolean deletes = group.getMutationType() == MutationType.DELETE;
        // An upsert is an update to Hibernate, and adding to a one-to-many an insert.
        boolean inserts = !deletes && !(operation instanceof JdbcUpdateMutation);
        this.row = new WrittenRow(inserts);
        BindingGroup bound = executor.getJdbcValueBindings()
                .getBindingGroup(operation.getTableDetails().getTableName());
        if (bound != null && !deletes) {
            bound.forEachBinding(this::read);
        }
        EntityPersister identity = identity();
        if (identity != null) {
            String column =
                    operation.getTableDetails().getKeyDetails().getKeyColumn(0).getColumnName();
            if (!row.assigns(column)
                    && feed.key().columns().stream().anyMatch(name -> LooseNames.mayName(column, name))) {
                awaitsId = true;
                row.assign(column, () -> id);
            }
        }
        String assignments = assignments(inserts);
        for (String column : feed.key().columns()) {
            boolean bindsIt = inserts ? row.knows(column) : row.assigns(column);
            boolean named = LooseNames.mentions(assignments, column);
            if (isCustom() ? inserts || named || bindsIt : named && !bindsIt) {
                row.assign(column, () -> WrittenRow.UNKNOWN);
            }
        }
    }

    void before(Writer writer) {
        if (!awaitsId) {
            row.report(writer, feed);
        } else if (!session.isTransactionInProgress()) {
            writer.hold(feed);
        }
    }

    void after(Writer writer, @Nullable GeneratedValues generated) {
        EntityPersister identity = identity();
        if (awaitsId && identity != null) {
            Object value = generated == null ? null : generated.getGeneratedValue(identity.getIdentifierMapping());
            id = value == null ? WrittenRow.UNKNOWN : value;
            row.report(writer, feed);
        }
    }

    /** The insert itself has failed, unless the entity has further tables. */
    void failed(Writer writer) {
        if (awaitsId && (group.getNumberOfOperations() > 1 || !session.isTransactionInProgress())) {
            writer.missed(feed, "an insert failed before its generated id was known");
        }
    }

    private void read(Binding binding) {
        if (binding.getValueDescriptor().getUsage() == ParameterUsage.SET) {
            row.assign(binding.getColumnName(), () -> boundValue(binding));
        } else {
            row.match(binding.getColumnName(), () -> boundValue(binding));
        }
    }

    private @Nullable EntityPersister identity() {
        return group.getMutationType() == MutationType.INSERT
                        && group.getMutationTarget() instanceof EntityPersister entity
                        && entity.isIdentifierAssignedByInsert()
                ? entity
                : null;
    }

    /** The part of the statement that can name a column to give it a value. */
    private String assignments(boolean inserts) {
        String sql = operation instanceof PreparableMutationOperation prepared
                ? LooseNames.bare(prepared.getSqlString())
                : "";
        int start = inserts ? sql.indexOf('(') : sql.indexOf("set");
        int end = inserts ? -1 : sql.lastIndexOf("where");
        return start < 0 || sql.startsWith("delete") ? "" : sql.substring(start, end > start ? end : sql.length());
    }

    /** The user's own SQL may do anything with a parameter. */
    private boolean isCustom() {
        TableMapping table = operation.getTableDetails();
        TableMapping.MutationDetails details = switch (group.getMutationType()) {
            case INSERT -> table.getInsertDetails();
            case UPDATE -> table.getUpdateDetails();
            case DELETE -> table.getDeleteDetails();
        };
        return details != null && details.getCustomSql() != null;
    }

    /** Lets the column's own binder set a parameter, which turns an enum or a custom type into what the driver gets. */
    private @Nullable Object boundValue(Binding binding) {
        AtomicReference<@Nullable Object> value = new AtomicReference<>(WrittenRow.UNKNOWN);
        PreparedStatement recorder = (PreparedStatement) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {PreparedStatement.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("setNull")) {
                        value.set(null);
                    } else if (method.getName().equals("setObject")
                            || (method.getName().startsWith("set") && arguments.length == 2)) {
                        value.set(arguments[1]);
                    }
                    return null;
                });
        try {
            binding.getValueBinder().bind(recorder, binding.getValue(), 1, session);
            return value.get();
        } catch (SQLException e) {
            return WrittenRow.UNKNOWN;
        }
    }
}

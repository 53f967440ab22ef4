package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.table.KeyColumns;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.ibatis.binding.MapperMethod.MethodSignature;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.RowBounds;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.defaults.DefaultSqlSession;
import org.jspecify.annotations.Nullable;
import org.mybatis.spring.SqlSessionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Tells how a mapper method binds its key, and whether one call would really ask the database for that key. It may not:
 * an {@code <if test="sku != ''">} drops the condition, and a session may remember a row that has since been deleted.
 */
final class MyBatisCalls implements Finder.Binder {
    private final SqlSessionFactory sessions;
    private final MappedStatement statement;
    private final MethodSignature signature;
    private final MyBatisSql sql;
    private final Field executor = Fields.of(DefaultSqlSession.class, "executor");
    /** Filled at start-up, as each column's binding is asked for. */
    private final Set<Integer> keyParameters = new CopyOnWriteArraySet<>();

    MyBatisCalls(SqlSessionFactory sessions, MappedStatement statement, MethodSignature signature, MyBatisSql sql) {
        this.sessions = sessions;
        this.statement = statement;
        this.signature = signature;
        this.sql = sql;
    }

    @Override
    public @Nullable Binding bindingOf(KeyColumns columns, int part, int parameter, Class<?> argument) {
        if (parameter >= 0) {
            keyParameters.add(parameter);
        } else if (sql.isConditional()) {
            throw new GuardException("an <if> or <choose> of its statement may leave the key out, which cannot be"
                    + " checked for a key expression. Pass the key as a parameter of its own.");
        }
        return MyBatisHandlers.bindingOf(statement.getConfiguration(), sql.placeholders(), argument);
    }

    boolean accepts(@Nullable Object[] arguments) {
        try {
            Object parameters = signature.convertArgsToSqlCommandParam(arguments);
            BoundSql rendered = statement.getBoundSql(parameters);
            return bindsKey(arguments, parameters, rendered) && !involvesCache(arguments, parameters, rendered);
        } catch (RuntimeException rejected) {
            // MyBatis meets the same trouble, and reports it in its own way.
            return false;
        }
    }

    private boolean bindsKey(@Nullable Object[] arguments, @Nullable Object parameters, BoundSql rendered) {
        Configuration configuration = statement.getConfiguration();
        boolean scalar =
                parameters == null || configuration.getTypeHandlerRegistry().hasTypeHandler(parameters.getClass());
        Set<@Nullable Object> bound = new HashSet<>();
        for (ParameterMapping placeholder : rendered.getParameterMappings()) {
            String name = placeholder.getProperty();
            bound.add(
                    rendered.hasAdditionalParameter(name)
                            ? rendered.getAdditionalParameter(name)
                            : scalar
                                    ? parameters
                                    : configuration.newMetaObject(parameters).getValue(name));
        }
        for (int parameter : keyParameters) {
            Object key = arguments[parameter];
            if (!bound.contains(key)
                    && !bound.containsAll(key instanceof Collection<?> keys ? keys : elementsOf(key))) {
                return false;
            }
        }
        return true;
    }

    private static Collection<?> elementsOf(@Nullable Object key) {
        return Arrays.asList(
                ObjectUtils.isArray(key) && !(key instanceof byte[])
                        ? ObjectUtils.toObjectArray(key)
                        : new Object[] {key});
    }

    /** Whether the call would be answered from the session's cache, or would clear a cache. */
    private boolean involvesCache(@Nullable Object[] arguments, @Nullable Object parameters, BoundSql rendered) {
        if (!(TransactionSynchronizationManager.getResource(sessions) instanceof SqlSessionHolder holder)) {
            return statement.isFlushCacheRequired() && statement.getCache() != null;
        }
        if (statement.isFlushCacheRequired()
                || !(holder.getSqlSession() instanceof DefaultSqlSession session)
                || !(ReflectionUtils.getField(executor, session) instanceof Executor running)) {
            return true;
        }
        // A method for one row ignores its RowBounds.
        boolean bounded = signature.hasRowBounds() && (signature.returnsMany() || signature.returnsMap());
        RowBounds bounds = bounded ? signature.extractRowBounds(arguments) : RowBounds.DEFAULT;
        return running.isCached(statement, running.createCacheKey(statement, parameters, bounds, rendered));
    }
}

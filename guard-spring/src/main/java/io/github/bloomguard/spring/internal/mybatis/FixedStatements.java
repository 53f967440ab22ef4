package io.github.bloomguard.spring.internal.mybatis;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.TypeHandler;
import org.jspecify.annotations.Nullable;

/**
 * The MyBatis statements that send the same SQL in every call, and bind their arguments as they are. Such a statement
 * hands the driver the very same string each time, where a dynamic one builds a new string, so they are told by identity.
 */
final class FixedStatements {
    private final Supplier<List<Configuration>> configurations;
    private final Set<String> known = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    FixedStatements(Supplier<List<Configuration>> configurations) {
        this.configurations = configurations;
    }

    boolean contains(String sql) {
        if (!known.contains(sql)) {
            // A mapper may have been added since.
            configurations.get().forEach(this::collect);
        }
        return known.contains(sql);
    }

    private void collect(Configuration configuration) {
        // The collection also holds a marker of another class for each short name that is ambiguous.
        for (Object entry : configuration.getMappedStatements().toArray()) {
            if (entry instanceof MappedStatement statement
                    && statement.getSqlSource().getClass() == RawSqlSource.class
                    && !statement.isFlushCacheRequired()) {
                BoundSql sql = statement.getSqlSource().getBoundSql(null);
                if (sql.getParameterMappings().stream().allMatch(each -> isOwn(each.getTypeHandler()))) {
                    known.add(sql.getSql());
                }
            }
        }
    }

    /** Tells whether MyBatis may choose a handler of the application's for a class, whichever JDBC type is in play. */
    static boolean hasCustomHandler(Configuration configuration, Class<?> type) {
        return Stream.concat(Stream.of((JdbcType) null), Arrays.stream(JdbcType.values()))
                .map(jdbcType -> configuration.getTypeHandlerRegistry().getTypeHandler(type, jdbcType))
                .anyMatch(handler -> !isOwn(handler));
    }

    private static boolean isOwn(@Nullable TypeHandler<?> handler) {
        return handler == null || handler.getClass().getPackageName().equals(TypeHandler.class.getPackageName());
    }
}

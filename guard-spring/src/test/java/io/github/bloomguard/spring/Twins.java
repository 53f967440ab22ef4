package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Calls a guarded bean and the unguarded object behind it, and requires the same outcome. */
final class Twins<T> {
    private final T guarded;
    private final T plain;
    private final CountingPool pool;

    Twins(ApplicationContext context, Class<T> type) {
        this.guarded = context.getBean(type);
        this.plain = type.cast(AopProxyUtils.getSingletonTarget(guarded));
        this.pool = context.getBean(CountingPool.class);
    }

    void stops(Function<T, Object> call) {
        assertThat(reachesDatabase(call)).as("reaches the database").isFalse();
    }

    void letsThrough(Function<T, Object> call) {
        assertThat(reachesDatabase(call)).as("reaches the database").isTrue();
    }

    private boolean reachesDatabase(Function<T, Object> call) {
        Object expected = outcome(call, plain);
        pool.borrowed.set(false);
        assertThat(outcome(call, guarded)).isEqualTo(expected);
        return pool.borrowed.get();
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

    /** An H2 database with the table {@code item}, which notes the threads that borrow a connection. */
    static final class CountingPool extends HikariDataSource {
        private final ThreadLocal<Boolean> borrowed = ThreadLocal.withInitial(() -> false);

        CountingPool() {
            setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
            setUsername("sa");
            setMaximumPoolSize(3);
            new ResourceDatabasePopulator(new ClassPathResource("db/migration/V1__item.sql")).execute(this);
        }

        @Override
        public Connection getConnection() throws SQLException {
            borrowed.set(true);
            return super.getConnection();
        }
    }
}

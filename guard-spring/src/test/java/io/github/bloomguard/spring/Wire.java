package io.github.bloomguard.spring;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.IMetricsTracker;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Counts, below the JDBC plugin, the connections that the calling thread borrows and the statements that it sends. */
public final class Wire implements Driver {
    /** Taps each pool that has not started when it becomes a bean. */
    static final BeanPostProcessor TAP = new BeanPostProcessor() {
        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            return bean instanceof HikariDataSource pool && pool.getHikariPoolMXBean() == null ? tap(pool) : bean;
        }
    };

    private static final ThreadLocal<AtomicLong> BORROWS = ThreadLocal.withInitial(AtomicLong::new);
    private static final ThreadLocal<AtomicLong> STATEMENTS = ThreadLocal.withInitial(AtomicLong::new);

    /** Enough calls for a statement to be parsed and to run once, and for a method to be proved. */
    private static final int ROUNDS = 10;

    static HikariDataSource tap(HikariDataSource pool) {
        pool.setDriverClassName(Wire.class.getName());
        pool.setMetricsTrackerFactory((name, statistics) -> new IMetricsTracker() {
            @Override
            public void recordConnectionAcquiredNanos(long nanos) {
                BORROWS.get().incrementAndGet();
            }
        });
        return pool;
    }

    static long statements() {
        return STATEMENTS.get().get();
    }

    /** Whether a call borrows no connection and sends no statement. */
    static boolean isSparedBy(Runnable call) {
        long before = BORROWS.get().get() + statements();
        call.run();
        return BORROWS.get().get() + statements() == before;
    }

    /** Whether a call, when it is repeated, comes to borrow no connection and send no statement. */
    static boolean isSoonSparedBy(Runnable call) {
        return soon(() -> isSparedBy(call));
    }

    /** Whether a call sends a statement each time that it is repeated. */
    static boolean isAlwaysUsedBy(Runnable call) {
        return always(() -> {
            long before = statements();
            call.run();
            return statements() > before;
        });
    }

    /** A first run, probation, a sample or a late sync rightly lets any one call through. */
    static boolean soon(BooleanSupplier attempt) {
        long deadline = System.nanoTime() + Duration.ofSeconds(10).toNanos();
        while (!attempt.getAsBoolean()) {
            if (deadline - System.nanoTime() < 0) {
                return false;
            }
            pause();
        }
        return true;
    }

    static boolean always(BooleanSupplier attempt) {
        for (int round = 0; round < ROUNDS; round++) {
            if (!attempt.getAsBoolean()) {
                return false;
            }
            pause();
        }
        return true;
    }

    /** Leaves the parser's thread some time. */
    private static void pause() {
        LockSupport.parkNanos(2_000_000);
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        Connection real = DriverManager.getConnection(url, properties);
        return proxy(Connection.class, (connection, method, arguments) -> {
            Object made = forward(real, method, arguments);
            return made instanceof Statement && !isSync(arguments) ? counting(method.getReturnType(), made) : made;
        });
    }

    private static Object counting(Class<?> type, Object real) {
        return proxy(type, (statement, method, arguments) -> {
            if (method.getName().startsWith("execute") && !isSync(arguments)) {
                STATEMENTS.get().incrementAndGet();
            }
            return forward(real, method, arguments);
        });
    }

    /** The guards' own pool has the same driver, and a caller may read the journal through it. */
    private static boolean isSync(Object[] arguments) {
        return arguments != null && arguments[0] instanceof String sql && sql.contains("bloom_guard");
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                Wire.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getName().equals("equals")
                        ? (Object) (proxy == arguments[0])
                        : handler.invoke(proxy, method, arguments)));
    }

    private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return true;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}

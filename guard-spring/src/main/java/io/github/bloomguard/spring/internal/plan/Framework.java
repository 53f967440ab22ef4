package io.github.bloomguard.spring.internal.plan;

import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the aspect needs to know of one persistence framework. The JDBC plugin needs none of it. */
public interface Framework {

    /** What a session that Spring has bound to the thread means for a lookup. */
    enum BoundSession {
        /** It holds neither work nor a connection. */
        IDLE,
        /** It holds a connection, and no work. */
        CONNECTED,
        /** It could send writes before its next query, or answer that query from memory. */
        HOLDS_WORK
    }

    /**
     * Describes a method, or gives null if this framework does not implement it. It refuses a derived query that is no
     * lookup.
     *
     * @param target the object behind the guard's proxy
     */
    default @Nullable QueryDescription describe(String beanName, Object target, Declaration declaration) {
        return null;
    }

    /**
     * Returns why one call's statement proves nothing about the next one's, or null.
     *
     * @param reaches tells whether a data source may lead to the guard's pool
     * @param key null for a derived query, whose mapping has shown that its key is bound as it is
     */
    default @Nullable String obstacle(Predicate<@Nullable DataSource> reaches, @Nullable Key key) {
        return null;
    }

    /** Returns why the statement that this thread is sending could be another in the next call, or null. */
    default @Nullable String obstacleIn(String sql) {
        return null;
    }

    /** Describes an entry of Spring's transaction resources, or gives null if it is not this framework's. */
    default @Nullable BoundSession inspect(Object key, Object resource) {
        return null;
    }

    /** Returns a test for something on the calling thread that its next query will use up, or null if nothing can be. */
    default @Nullable BooleanSupplier pendingOnThread() {
        return null;
    }

    /** Returns once the framework has created whatever tables it creates. */
    default void awaitSchema() {}
}

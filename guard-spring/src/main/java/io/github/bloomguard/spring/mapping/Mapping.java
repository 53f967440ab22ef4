package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.spring.source.Pool;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** What one persistence framework knows about guarded methods. It refuses with a {@code GuardException}. */
public interface Mapping {

    /**
     * Describes a method that this framework implements.
     *
     * @param target the object behind the guard's proxy
     * @return null if the method is not this framework's
     */
    @Nullable
    Finder finder(Object target, Method method);

    /** Refuses columns that code written on this framework may compare with something other than the key it is given. */
    default void requirePlain(KeyColumns columns) {}

    /** Refuses columns found by a table's bare name if, to this framework, that name means another schema's table. */
    default void requireNoNamesake(KeyColumns columns, Pool pool, JdbcGuards database) {}

    /** Returns once the framework has created whatever tables it creates. */
    default void awaitSchema() {}
}

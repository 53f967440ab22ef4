package io.github.bloomguard.spring.source;

import java.sql.Connection;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads the sessions that a persistence framework binds to the calling thread. */
public interface Sessions {

    /** Describes an entry of Spring's transaction resources, or gives null if it is not this framework's. */
    @Nullable
    Session inspect(Object key, Object resource);

    /**
     * One bound session.
     *
     * @param mayHoldWork whether it could send writes before its next query
     * @param connection the connection it holds now, if any
     */
    record Session(
            DataSource dataSource,
            boolean mayHoldWork,
            @Nullable Connection connection) {}
}

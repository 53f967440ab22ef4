package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** Runs a script on a bare pool and on a wrapped one, and compares what it observes. */
abstract class ComparingFixture extends PluginFixture {
    interface Script {
        void run(DataSource source) throws Exception;
    }

    interface ConnectionScript {
        void run(Connection connection) throws Exception;
    }

    interface Action {
        void run() throws Exception;
    }

    private final List<String> seen = new ArrayList<>();

    /** HikariCP otherwise drops a connection on which a feature was not supported, or Connector/J refused a commit. */
    static void keepConnections(HikariDataSource pool) {
        pool.setExceptionOverride(new SQLExceptionOverride() {
            @java.lang.Override
            public SQLExceptionOverride.Override adjudicate(SQLException failure) {
                return SQLExceptionOverride.Override.DO_NOT_EVICT;
            }
        });
    }

    void see(String what, Callable<?> call) {
        seen.add(what + ": " + outcome(call));
    }

    void attempt(String what, Action action) {
        see(what, () -> {
            action.run();
            return "done";
        });
    }

    /** For the use of something closed, where pools and drivers each have an SQLState of their own. */
    void seeWhetherItFails(String what, Callable<?> call) {
        String outcome = outcome(call);
        seen.add(what + ": " + (outcome.startsWith("SQLState") ? "fails" : outcome));
    }

    void assertSameOnAConnection(Application application, ConnectionScript script) throws Exception {
        assertSame(application, source -> {
            try (Connection connection = source.getConnection()) {
                script.run(connection);
            }
        });
    }

    /** The wrapped pool goes first, while its filter lacks the keys that the script inserts. */
    void assertSame(Application application, Script script) throws Exception {
        HikariDataSource bare = pool(pool -> {
            pool.setJdbcUrl(application.pool.getJdbcUrl());
            pool.setAutoCommit(application.pool.isAutoCommit());
            pool.setExceptionOverride(application.pool.getExceptionOverride());
        });
        List<String> wrapped = observe(application.dataSource, script);
        assertThat(application.pool.getHikariPoolMXBean().getActiveConnections())
                .isZero();
        application.pool.getHikariPoolMXBean().softEvictConnections();
        resetProducts();
        List<String> expected = observe(bare, script);
        assertThat(wrapped).isNotEmpty().hasSameSizeAs(expected);
        assertThat(IntStream.range(0, expected.size())
                        .filter(index -> !wrapped.get(index).equals(expected.get(index)))
                        .mapToObj(index -> "\n" + wrapped.get(index) + ", but bare " + expected.get(index))
                        .limit(25))
                .as("differences from the bare pool")
                .isEmpty();
    }

    private List<String> observe(DataSource source, Script script) throws Exception {
        seen.clear();
        script.run(source);
        return List.copyOf(seen);
    }
}

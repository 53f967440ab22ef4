package io.github.bloomguard.jdbc;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A guard works on each pool, and leaves it as it found it. */
@Timeout(60)
public abstract class PoolsContract {
    private static final int SIZE = 2;

    private TestDatabase database;

    private record Settings(boolean autoCommit, boolean readOnly, int isolation, int networkMs, int querySeconds) {}

    protected abstract TestDatabase createDatabase() throws Exception;

    @BeforeEach
    void open() throws Exception {
        database = createDatabase();
        database.execute(
                "CREATE TABLE product (sku varchar(40) PRIMARY KEY)", "INSERT INTO product VALUES ('old'), ('gone')");
    }

    @AfterEach
    void close() throws Exception {
        if (database != null) {
            database.close();
        }
    }

    static Stream<Arguments> pools() {
        return Stream.of(Pool.values()).flatMap(pool -> Stream.of(Arguments.of(pool, true), Arguments.of(pool, false)));
    }

    @ParameterizedTest
    @MethodSource("pools")
    void aGuardWorksAndLeavesThePoolAsItWas(Pool kind, boolean autoCommit) throws Exception {
        DataSource pool = kind.open(database, SIZE, autoCommit);
        List<Settings> before = settingsOfAll(pool);

        try (JdbcGuards guards = database.instance(pool)) {
            Guard guard = TestDatabase.warm(guards, "product", "sku");
            assertSoonAbsent(guard, "unknown");
            database.execute("INSERT INTO product VALUES ('new')");
            assertNeverAbsent(guard, "old", "new");
            guard.rebuild().get();
            database.execute("DELETE FROM product WHERE sku = 'gone'");
            long absent = guard.status().lookups().get(Verdict.ABSENT);
            // Only a confirming query makes this key absent.
            soon().until(() -> !isFound(guards.dataSource(), "gone")
                    && guard.status().lookups().get(Verdict.ABSENT) > absent);

            assertThat(settingsOfAll(pool)).isEqualTo(before);
        }
        assertThat(settingsOfAll(pool)).isEqualTo(before);
    }

    private static boolean isFound(DataSource source, String sku) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement lookup = connection.prepareStatement("SELECT sku FROM product WHERE sku = ?")) {
            lookup.setString(1, sku);
            boolean found = lookup.executeQuery().next();
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
            return found;
        }
    }

    /** Takes all connections at once, which it could not if the guards kept one. */
    private static List<Settings> settingsOfAll(DataSource pool) throws SQLException {
        try (Connection first = pool.getConnection();
                Connection second = pool.getConnection()) {
            List<Settings> all = new ArrayList<>();
            for (Connection connection : List.of(first, second)) {
                try (Statement statement = connection.createStatement()) {
                    all.add(new Settings(
                            connection.getAutoCommit(),
                            connection.isReadOnly(),
                            connection.getTransactionIsolation(),
                            connection.getNetworkTimeout(),
                            statement.getQueryTimeout()));
                }
            }
            return all;
        }
    }
}

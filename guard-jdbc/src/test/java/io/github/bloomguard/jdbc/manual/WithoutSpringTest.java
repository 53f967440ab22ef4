package io.github.bloomguard.jdbc.manual;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.Test;

class WithoutSpringTest {

    @Test
    void theExampleFindsRowsAndAnswersAbsentKeysWithoutAConnection() throws Exception {
        try (TestDatabase database = TestDatabase.h2("")) {
            database.execute("CREATE TABLE product (sku varchar(40))", "INSERT INTO product VALUES ('old')");
            HikariDataSource pool = database.pool();
            pool.setMaximumPoolSize(1);
            pool.setConnectionTimeout(250);
            try (Products products = new Products(pool)) {
                database.execute("INSERT INTO product VALUES ('new')");
                assertThat(products.exists("old")).isTrue();
                assertThat(products.exists("new")).isTrue();
                soon().until(() -> {
                    assertThat(products.exists("unknown")).isFalse();
                    return isAnsweredWhileThePoolIsDrained(products, pool);
                });
            }
        }
    }

    private static boolean isAnsweredWhileThePoolIsDrained(Products products, HikariDataSource pool)
            throws SQLException {
        try (Connection only = pool.getConnection()) {
            return !products.exists("unknown");
        } catch (SQLTransientConnectionException neededAConnection) {
            return false;
        }
    }

    @Test
    void aGuardCanBeAskedDirectly() throws Exception {
        try (TestDatabase database = TestDatabase.h2("")) {
            database.execute("CREATE TABLE product (sku varchar(40))", "INSERT INTO product VALUES ('old')");
            JdbcGuards guards = database.instance();
            Guard guard = TestDatabase.warm(guards, "product", "sku");
            assertThat(guard.check("old", Caller.OUTSIDE_TRANSACTION)).isEqualTo(Verdict.MAYBE_PRESENT);
            assertThat(guard.check("unknown", Caller.OUTSIDE_TRANSACTION)).isEqualTo(Verdict.ABSENT);
            try (Connection connection = guards.dataSource().getConnection()) {
                connection.setAutoCommit(false);
                assertThat(guard.check("unknown", () -> guards.transactionOf(connection)))
                        .isEqualTo(Verdict.ABSENT);
                connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                assertThat(guard.check("unknown", () -> guards.transactionOf(connection)))
                        .isEqualTo(Verdict.ISOLATION);
            }
        }
    }

    @Test
    void theManualShowsTheExampleThatRunsHere() throws Exception {
        String source = Files.readString(Path.of("src/test/java/io/github/bloomguard/jdbc/manual/Products.java"));
        assertThat(Files.readString(Path.of("../docs/without-spring.md")))
                .contains(source.substring(source.indexOf("final class")));
    }
}

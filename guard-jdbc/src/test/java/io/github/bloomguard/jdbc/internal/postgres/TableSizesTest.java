package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Connections;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableSizesTest extends ProductFixture {
    private static final TableName ITEM = new TableName("public", "item");
    private static final TableName PRODUCT = new TableName("public", "product");

    private final AtomicLong clock = new AtomicLong();
    private Connections pool;
    private TableSizes sizes;

    @BeforeEach
    void estimate() throws SQLException {
        database.execute("""
                CREATE TABLE item (id int) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF item FOR VALUES FROM (0) TO (3000) WITH (autovacuum_enabled = off);
                CREATE TABLE high PARTITION OF item DEFAULT WITH (autovacuum_enabled = off);
                INSERT INTO item SELECT generate_series(0, 4999); ANALYZE item""");
        pool = connectionsOf(database.pool());
        sizes = new TableSizes(new OwnSessions(pool), clock::get);
        assertThat(sizes.estimate(ITEM)).isEqualTo(5_000);
        assertThat(sizes.estimate(PRODUCT)).isEqualTo(1);
    }

    private long floorAtNextReview() throws SQLException {
        clock.addAndGet(SECONDS.toNanos(20));
        return sizes.floor(ITEM);
    }

    @Test
    void oneStatementThatLocksNoTableServesAllReviews() throws Exception {
        database.begin("LOCK TABLE item, product");
        assertThat(floorAtNextReview()).isEqualTo(5_000);
        pool.close();
        assertThat(sizes.floor(PRODUCT)).isEqualTo(1);
    }

    @Test
    void deletesLowerTheFloor() throws Exception {
        database.execute("DELETE FROM item WHERE id % 5 = 0", "SELECT pg_stat_force_next_flush()");
        soon().until(() -> floorAtNextReview() == 4_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE low",
                "DROP TABLE low",
                "ALTER TABLE item DETACH PARTITION low",
                "INSERT INTO item VALUES (1); ANALYZE low"
            })
    void aChangeInTheCatalogCallsForANewEstimate(String change) throws Exception {
        database.execute(change);
        assertThat(floorAtNextReview()).isZero();
        long estimate = sizes.estimate(ITEM);
        assertThat(floorAtNextReview()).isEqualTo(estimate).isPositive();
    }
}

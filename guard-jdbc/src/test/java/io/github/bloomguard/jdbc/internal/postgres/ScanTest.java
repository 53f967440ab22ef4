package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.bloomguard.jdbc.internal.dialect.OwnPool;
import io.github.bloomguard.spi.KeySource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A scan gives every row once or fails, and harms nobody meanwhile. */
class ScanTest extends ProductFixture {

    @Test
    void aScanThatIsKilledHalfwayFailsAndTheNextIsWhole() throws Exception {
        // Far more than the sockets' buffers hold.
        database.execute("CREATE TABLE wide AS SELECT repeat('x', 1000) || generate_series(1, 40000) sku");
        KeySource source = scanOf("wide");
        AtomicInteger keys = new AtomicInteger();
        Connection killer = database.connect();
        assertThatThrownBy(() -> source.scan(key -> {
                    if (keys.incrementAndGet() == 100) {
                        assertThat(catchThrowable(() -> execute(
                                        killer,
                                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                                                + " WHERE datname = current_database() AND query LIKE 'COPY%'")))
                                .isNull();
                    }
                }))
                .isInstanceOf(SQLException.class);
        assertThat(keys.getAndSet(0)).isBetween(100, 39_999);
        source.scan(key -> keys.incrementAndGet());
        assertThat(keys).hasValue(40_000);
    }

    @Test
    void aScanThatWaitsForARewriteSeesTheRows() throws Exception {
        KeySource source = scanOf("product");
        Connection rewriter = database.begin("ALTER TABLE product ALTER id TYPE bigint");
        Future<List<Object>> scanned = inBackground(() -> {
            List<Object> keys = new ArrayList<>();
            source.scan(keys::add);
            return keys;
        });
        awaitLockWaiter();
        rewriter.commit();
        assertThat(scanned.get()).containsExactly(source.canonical("old"));
    }

    @Test
    void aScanFailsIfAPolicyWouldHideRows() throws Exception {
        KeySource source = scanOf("product");
        database.execute("ALTER TABLE product ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
        assertThatThrownBy(() -> source.scan(key -> {})).hasMessageContaining("row-level security");
    }

    private KeySource scanOf(String table) throws SQLException {
        OwnPool pool = database.closeLater(new OwnPool(database.pool(), (url, limit) -> Map.of()));
        return new PostgresScan(new OwnSessions(pool), database.internals().resolve(table, List.of("sku")));
    }
}

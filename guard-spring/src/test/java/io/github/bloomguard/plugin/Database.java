package io.github.bloomguard.plugin;

import io.github.bloomguard.servers.PostgresServer;
import io.github.bloomguard.servers.PostgresTap;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A database with the shop's tables, which counts the statements that it is sent. */
final class Database implements AutoCloseable {
    private static final String SCHEMA = """
            CREATE TABLE account (id BIGINT PRIMARY KEY, login VARCHAR(40) UNIQUE, mail VARCHAR(40));
            CREATE TABLE former_account (login VARCHAR(40));
            CREATE TABLE invoice (id BIGINT PRIMARY KEY);
            CREATE TABLE invoice_02 (id BIGINT PRIMARY KEY);
            CREATE TABLE offer (id INT PRIMARY KEY, shop_id INT, deleted INT);
            CREATE SCHEMA t2;
            CREATE TABLE t2.account (id BIGINT PRIMARY KEY, login VARCHAR(40) UNIQUE, mail VARCHAR(40));
            INSERT INTO account VALUES (1, 'ann', 'ann@example.org');
            INSERT INTO former_account VALUES ('bob');
            INSERT INTO invoice_02 VALUES (2);
            INSERT INTO t2.account VALUES (2, 'tom', 'tom@example.org');
            """;

    private final PostgresTap tap;
    private final String url;
    private final SingleConnectionDataSource outsider;
    private long counted;

    private Database(String url, PostgresTap tap) {
        this.tap = tap;
        this.url = tap == null ? url : tap.url(url);
        this.outsider = new SingleConnectionDataSource(url, true);
        outside().execute(SCHEMA);
        for (int offer = 1; offer <= 50; offer++) {
            outside().update("INSERT INTO offer VALUES (?, 7, 0)", offer);
        }
    }

    static Database h2() {
        return new Database(
                "jdbc:h2:mem:" + UUID.randomUUID()
                        + ";USER=sa;QUERY_STATISTICS=TRUE;QUERY_STATISTICS_MAX_ENTRIES=10000",
                null);
    }

    static Database postgres() {
        return new Database(PostgresServer.shared().createDatabase(), new PostgresTap(PostgresServer.shared()));
    }

    boolean isPostgres() {
        return tap != null;
    }

    String url() {
        return url;
    }

    /** A connection that no application knows of. Mark what it sends as {@code outside}, and it is not counted. */
    JdbcTemplate outside() {
        return new JdbcTemplate(outsider);
    }

    /** All statements since the last call, BEGIN and COMMIT too, but for the guard's shared reads of its journal and
     * what H2's driver asks once for each connection. */
    long takeStatements() {
        if (tap != null) {
            return tap.takeStatements().stream()
                    .filter(sql -> !sql.contains("bloom_guard."))
                    .count();
        }
        long before = counted;
        counted = outside()
                .queryForObject(
                        "SELECT COALESCE(SUM(execution_count), 0) FROM information_schema.query_statistics"
                                + " WHERE sql_statement NOT REGEXP 'outside|^CALL |^SET QUERY_STAT' AND RAND() >= 0",
                        Long.class);
        return counted - before;
    }

    @Override
    public void close() {
        outsider.destroy();
        if (tap != null) {
            tap.close();
        }
    }
}

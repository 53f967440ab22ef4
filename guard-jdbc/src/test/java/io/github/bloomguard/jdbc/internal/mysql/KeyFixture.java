package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Dialect;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.servers.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An empty database and its dialect, for tests that need no write hooks. */
abstract class KeyFixture {
    TestDatabase database;
    Dialect dialect;

    @BeforeEach
    void open() throws SQLException {
        database = new TestDatabase(MySqlServer.shared().createDatabase());
        dialect = dialectOf(database);
    }

    @AfterEach
    void close() throws Exception {
        if (database != null) {
            database.close();
        }
    }

    /** A table of the integers {@code n} from one bound to the other, both included. */
    static String range(long first, long last) {
        String digits = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
                + " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
        StringBuilder sum = new StringBuilder(first + " + d1.d");
        StringBuilder tables = new StringBuilder(digits + " d1");
        for (long unit = 10; unit <= last - first; unit *= 10) {
            sum.append(" + %1$s * d%1$s.d".formatted(unit));
            tables.append(", " + digits + " d" + unit);
        }
        return "(SELECT " + sum + " AS n FROM " + tables + " WHERE " + sum + " <= " + last + ") numbers";
    }

    static Dialect dialectOf(TestDatabase database) throws SQLException {
        DataSource pool = database.pool();
        try (Connection connection = pool.getConnection()) {
            return database.closeLater(MySqlDialect.open(pool, connection, false));
        }
    }

    /** The dialect of another pool, with another URL. */
    Dialect dialectAt(String url) throws SQLException {
        return dialectOf(database.closeLater(new TestDatabase(url)));
    }

    static TableKey resolve(Dialect dialect, String table, String... columns) throws SQLException {
        return dialect.inCatalog(connection -> TableKey.resolve(dialect, connection, table, List.of(columns)));
    }

    TableKey key(String table, String... columns) throws SQLException {
        return resolve(dialect, table, columns);
    }

    OwnSessions sessions(TableKey key) {
        return ((MySqlScan) dialect.source(key)).sessions();
    }

    List<Object> scan(TableKey key, int pageValues) throws SQLException {
        List<Object> keys = new ArrayList<>();
        new MySqlScan(sessions(key), key, pageValues).scan(keys::add);
        return keys;
    }

    /** The forms that the journal would give for the table's rows, with null for a row that has none. */
    List<Object> journalled(TableKey key, String rest) throws SQLException {
        StoredKeys stored = new StoredKeys(key);
        String query = "SELECT " + stored.selectFromBytes(stored.bytesOfColumns()) + " FROM "
                + Names.quote(key.tableName()) + ' ' + rest;
        return sessions(key).run(30_000, connection -> Rows.list(connection, query, row -> stored.canonical(row, 1)));
    }
}

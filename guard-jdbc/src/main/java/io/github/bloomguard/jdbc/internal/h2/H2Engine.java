package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.Column;
import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.db.MVTable;
import org.h2.schema.Schema;
import org.h2.table.Table;
import org.h2.value.CompareMode;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * H2's catalog, read from its engine's objects. Unlike {@code information_schema}, these tell a table from another that
 * has taken its name, and can be checked on every lookup.
 */
final class H2Engine {
    private H2Engine() {}

    /** Returns a name for a trigger or a table of the guards. */
    static String newName() {
        return "BLOOM_GUARD_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    }

    static SessionLocal session(Connection connection) throws SQLException {
        if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal local) {
            return local;
        }
        throw new GuardException(
                "This H2 database is reached through a server, where a trigger cannot tell this"
                        + " application of new rows. Open it in this JVM (jdbc:h2:mem: or jdbc:h2:file:), or remove the guard.");
    }

    static Database database(Connection connection) throws SQLException {
        return session(connection).getDatabase();
    }

    static @Nullable Table find(Database database, TableName name) {
        Schema schema = database.findSchema(name.schema());
        return schema == null ? null : schema.findTableOrView(null, name.name());
    }

    /** Returns the table, if it is one whose rows all pass a trigger. */
    static Table table(Connection connection, TableName name) throws SQLException {
        Table table = find(database(connection), name);
        if (table == null) {
            throw new GuardException("There is no table " + name + ". Create it.");
        }
        if (!(table instanceof MVTable)) {
            throw new GuardException(name + " is a view or a linked table, whose rows arrive without a trigger."
                    + " Guard the table that stores the rows.");
        }
        return table;
    }

    static List<Column> columns(Connection connection, Table table) throws SQLException {
        String collation = table.getDatabase().getCompareMode().getName();
        ZoneId zone = ZoneId.of(session(connection).currentTimeZone().getId());
        return Arrays.stream(table.getColumns())
                .map(column -> describe(column, collation, zone))
                .toList();
    }

    private static Column describe(org.h2.table.Column column, String collation, ZoneId zone) {
        int valueType = column.getType().getValueType();
        String typeName = Value.getTypeName(valueType);
        if (DataType.isCharacterStringType(valueType) && !collation.equals(CompareMode.OFF)) {
            return new Column(column.getName(), typeName + " under collation " + collation, null);
        }
        if (valueType == Value.DATE
                && !zone.getRules().equals(ZoneId.systemDefault().getRules())) {
            return new Column(column.getName(), typeName + " in time zone " + zone + ", which is not the JVM's", null);
        }
        KeyType type = switch (valueType) {
            case Value.TINYINT, Value.SMALLINT, Value.INTEGER, Value.BIGINT, Value.NUMERIC -> KeyType.NUMBER;
            case Value.VARCHAR -> KeyType.TEXT;
            case Value.CHAR -> KeyType.PADDED_TEXT;
            case Value.VARCHAR_IGNORECASE, Value.ENUM -> KeyType.FOLDED_TEXT;
            case Value.UUID -> KeyType.UUID;
            case Value.BINARY, Value.VARBINARY -> KeyType.BINARY;
            case Value.BOOLEAN -> KeyType.BOOLEAN;
            case Value.DATE -> KeyType.INSTANT_DATE;
            default -> null;
        };
        return new Column(column.getName(), typeName, type, valueType == Value.ENUM);
    }
}

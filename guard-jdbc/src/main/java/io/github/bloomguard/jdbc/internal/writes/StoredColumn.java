package io.github.bloomguard.jdbc.internal.writes;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a column makes of a value on its way in. A trigger sees the stored value; the application sees only its own.
 *
 * @param size the declared length or precision, or 0
 * @param padded whether short binary values are filled up with zeros
 * @param coercion null where the database refuses every value that does not fit
 */
record StoredColumn(
        int size,
        int scale,
        boolean padded,
        boolean mayBeFilled,
        @Nullable Coercion coercion) {
    /** Rounding takes time in proportion to the digits dropped. */
    private static final int MAX_SCALE = 20_000;

    /** Refuses a column that changes without being written: a computed one, or one that follows a foreign key. */
    static List<StoredColumn> allOf(Connection connection, TableKey key, boolean coerces) throws SQLException {
        requireNoCascade(connection, key);
        boolean triggered = hasBeforeTrigger(connection, key);
        Map<String, StoredColumn> byName = new HashMap<>();
        String escape = connection.getMetaData().getSearchStringEscape();
        try (ResultSet row = connection
                .getMetaData()
                .getColumns(
                        catalogOf(connection, key),
                        key.schema().replace(escape, escape + escape),
                        key.table().replace(escape, escape + escape),
                        null)) {
            while (row.next()) {
                String name = row.getString("COLUMN_NAME");
                String schema = Objects.requireNonNullElse(row.getString("TABLE_SCHEM"), row.getString("TABLE_CAT"));
                if (!key.tableName().equals(new TableName(schema, row.getString("TABLE_NAME")))
                        || !key.columns().contains(name)) {
                    continue;
                }
                boolean hasDefault = hasDefault(connection, row);
                // MySQL's driver also calls a column generated if its default is an expression.
                if ("YES".equals(row.getString("IS_GENERATEDCOLUMN")) && !(coerces && hasDefault)) {
                    throw new GuardException("The database computes column " + key.tableName() + '.' + name
                            + ", so the application cannot report its keys. Use database hooks for this guard.");
                }
                boolean filled = triggered
                        || hasDefault
                        || "YES".equals(row.getString("IS_AUTOINCREMENT"))
                        || row.getInt("DATA_TYPE") == Types.DISTINCT;
                boolean padded = row.getString("TYPE_NAME").equals("BINARY");
                byName.put(
                        name,
                        new StoredColumn(
                                row.getInt("COLUMN_SIZE"),
                                row.getInt("DECIMAL_DIGITS"),
                                padded,
                                filled,
                                coerces ? Coercion.of(row) : null));
            }
        }
        if (byName.size() < key.columns().size()) {
            throw new GuardException("The catalog does not describe " + key + ". Let this user read the table.");
        }
        return key.columns().stream()
                .map(name -> Objects.requireNonNull(byName.get(name)))
                .toList();
    }

    /** What MySQL calls a schema, its drivers call a catalog. */
    private static @Nullable String catalogOf(Connection connection, TableKey key) throws SQLException {
        return connection.getMetaData().supportsSchemasInTableDefinitions() ? null : key.schema();
    }

    /** MariaDB gives a nullable column the default {@code NULL}, and puts a text in quotes. */
    private static boolean hasDefault(Connection connection, ResultSet column) throws SQLException {
        String value = column.getString("COLUMN_DEF");
        return value != null
                && !(value.equals("NULL")
                        && connection.getMetaData().getDatabaseProductVersion().contains("MariaDB"));
    }

    /** {@code SET NULL} is harmless, since it makes no key. */
    private static void requireNoCascade(Connection connection, TableKey key) throws SQLException {
        try (ResultSet row =
                connection.getMetaData().getImportedKeys(catalogOf(connection, key), key.schema(), key.table())) {
            while (row.next()) {
                String name = row.getString("FKCOLUMN_NAME");
                int onUpdate = row.getInt("UPDATE_RULE");
                if (key.columns().contains(name)
                        && (onUpdate == DatabaseMetaData.importedKeyCascade
                                || onUpdate == DatabaseMetaData.importedKeySetDefault
                                || row.getInt("DELETE_RULE") == DatabaseMetaData.importedKeySetDefault)) {
                    throw new GuardException("The foreign key " + row.getString("FK_NAME") + " changes column "
                            + key.tableName() + '.' + name + " by ON UPDATE CASCADE or SET DEFAULT, so the application"
                            + " cannot report its keys. Use database hooks for this guard.");
                }
            }
        }
    }

    private static boolean hasBeforeTrigger(Connection connection, TableKey key) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS"
                + " WHERE ACTION_TIMING = 'BEFORE' AND EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?")) {
            query.setString(1, key.schema());
            query.setString(2, key.table());
            return query.executeQuery().next();
        }
    }

    boolean generatesFor(@Nullable Object value) {
        return coercion != null && coercion.generatesFor(value);
    }

    /** Tells whether a write of NULL leaves NULL, if it succeeds. */
    boolean keepsNull() {
        return coercion == null || coercion.nullable();
    }

    /** Returns the value that a row will hold, or null if that is NULL or cannot be told. */
    @Nullable
    Object store(@Nullable Object value) {
        Object fitting = coercion == null ? value : value == null ? coercion.ofNull() : coercion.fit(value);
        return fitting == null ? null : adjust(fitting);
    }

    private @Nullable Object adjust(Object value) {
        if (value instanceof Number && size > 0 && (scale < 0 || scale > 1_000)) {
            // PostgreSQL rounds to a negative scale, which some versions of its driver report as a large one.
            return null;
        }
        if (value instanceof BigDecimal decimal && size > 0 && decimal.scale() > scale) {
            return decimal.scale() > MAX_SCALE ? null : decimal.setScale(scale, RoundingMode.HALF_UP);
        }
        if (value instanceof String text
                && size > 0
                && text.endsWith(" ")
                && text.codePointCount(0, text.length()) > size) {
            // PostgreSQL drops the spaces that do not fit.
            return text.substring(0, text.offsetByCodePoints(0, size));
        }
        if (value instanceof byte[] bytes && padded && bytes.length < size) {
            return Arrays.copyOf(bytes, size);
        }
        if (value instanceof Timestamp time) {
            return time.toLocalDateTime().toLocalTime().equals(LocalTime.MIDNIGHT) ? time : null;
        }
        return value instanceof Date && !(value instanceof java.sql.Date) ? null : value;
    }
}

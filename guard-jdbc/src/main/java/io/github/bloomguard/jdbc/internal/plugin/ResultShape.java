package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.Lookup;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a lookup gives when it finds nothing, copied from a real result.
 *
 * @param labels empty, as {@code columns} is, if they depend on the values of the parameters
 * @param columns for each method of {@link ResultSetMetaData} that describes a column, what it gives for each
 * @param value the 0 or false in the one row, or null if there is no row
 * @param text that value as text
 */
record ResultShape(
        Lookup.Result result,
        int columnCount,
        List<String> labels,
        Map<String, List<@Nullable Object>> columns,
        @Nullable Object value,
        @Nullable String text) {

    private static final List<Method> COLUMN_METHODS = Arrays.stream(ResultSetMetaData.class.getMethods())
            .filter(method -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {int.class}))
            .toList();

    /** Tells whether a real result, just after its first {@code next}, is what finding nothing gives. */
    static boolean isNothing(Lookup.Result result, ResultSet rows, boolean hasRow) throws SQLException {
        if (result == Lookup.Result.NO_ROWS) {
            return !hasRow;
        }
        Object value = hasRow ? rows.getObject(1) : null;
        return value instanceof Number count ? count.doubleValue() == 0 : value instanceof Boolean found && !found;
    }

    /** Copies a result of which {@link #isNothing} holds. */
    static ResultShape of(Lookup lookup, ResultSet rows) throws SQLException {
        ResultSetMetaData real = rows.getMetaData();
        int count = real.getColumnCount();
        Map<String, List<@Nullable Object>> columns = new HashMap<>();
        List<String> labels = new ArrayList<>();
        if (lookup.hasFixedColumns()) {
            for (Method method : COLUMN_METHODS) {
                @Nullable Object[] values = new Object[count];
                for (int column = 0; column < count; column++) {
                    values[column] = Proxies.invoke(real, method, new Object[] {column + 1});
                }
                columns.put(method.getName(), Arrays.asList(values));
            }
            for (int column = 1; column <= count; column++) {
                labels.add(real.getColumnLabel(column));
            }
        }
        boolean hasRow = lookup.result() == Lookup.Result.ZERO;
        return new ResultShape(
                lookup.result(),
                count,
                List.copyOf(labels),
                columns,
                hasRow ? rows.getObject(1) : null,
                hasRow ? rows.getString(1) : null);
    }

    /** Returns the column with this label, or 0 if only the driver can tell. */
    int columnOf(@Nullable String label) {
        for (int column = 0; column < labels.size(); column++) {
            if (labels.get(column).equalsIgnoreCase(label)) {
                return column + 1;
            }
        }
        return 0;
    }

    /** Returns metadata that answers from this copy, and asks the real result only for what the copy lacks. */
    ResultSetMetaData metaData(Proxies.Target<ResultSetMetaData> real) {
        return Proxies.of(ResultSetMetaData.class, (self, method, arguments) -> {
            if (method.getName().equals("getColumnCount")) {
                return columnCount;
            }
            List<@Nullable Object> values = columns.get(method.getName());
            return values != null && arguments[0] instanceof Integer column && column >= 1 && column <= values.size()
                    ? values.get(column - 1)
                    : Proxies.invoke(real.get(), method, arguments);
        });
    }
}

package io.github.bloomguard.jdbc.internal.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The column types that are the same for every column and connection. */
enum PlainType implements ColumnType {

    /** Bytes as they are stored. A {@link UUID} goes through, since applications order its bytes in different ways. */
    BYTES {
        @Override
        public @Nullable Object canonical(Object value) {
            return value instanceof byte[] bytes
                    ? new String(bytes, 0, Math.min(bytes.length, MAX_BYTES), ISO_8859_1)
                    : null;
        }

        @Override
        public boolean accepts(Class<?> declared) {
            return KeyType.BINARY.accepts(declared);
        }

        @Override
        public Object valueOf(byte[] bytes) {
            return bytes;
        }

        @Override
        public String literal(Object value) {
            return "_binary x'" + HexFormat.of().formatHex((byte[]) value) + "'";
        }
    },

    /** {@code bit(1)}. */
    BIT {
        @Override
        public @Nullable Object canonical(Object value) {
            return KeyType.BOOLEAN.canonical(value);
        }

        @Override
        public boolean accepts(Class<?> declared) {
            return KeyType.BOOLEAN.accepts(declared);
        }

        @Override
        public Object valueOf(byte[] bytes) {
            requireLength(bytes, 1);
            return (bytes[0] & 1) == 1;
        }

        @Override
        public String literal(Object value) {
            return value.equals(true) ? "1" : "0";
        }
    },

    /** MariaDB's {@code uuid}, which Hibernate binds as text. Other spellings than the usual one go through. */
    MARIADB_UUID {
        private static final Pattern USUAL = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

        @Override
        public @Nullable Object canonical(Object value) {
            return value instanceof String text && USUAL.matcher(text).matches()
                    ? UUID.fromString(text)
                    : KeyType.UUID.canonical(value);
        }

        @Override
        public boolean accepts(Class<?> declared) {
            return KeyType.UUID.accepts(declared) || declared.isAssignableFrom(String.class);
        }

        @Override
        public Object valueOf(byte[] bytes) {
            requireLength(bytes, 2 * Long.BYTES);
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong());
        }

        @Override
        public String literal(Object value) {
            return "'" + value + "'";
        }
    };

    private static void requireLength(byte[] bytes, int length) {
        if (bytes.length != length) {
            throw new IllegalArgumentException("A value has " + bytes.length + " bytes in place of " + length);
        }
    }
}

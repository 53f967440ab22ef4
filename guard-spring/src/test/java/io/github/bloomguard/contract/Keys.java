package io.github.bloomguard.contract;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * The keys of one column.
 *
 * @param ofRow the key of the row that {@code row.sql} writes for a number
 * @param odd other spellings and extreme values, which may or may not find a row
 */
record Keys<K>(IntFunction<K> ofRow, List<K> odd) {
    static final int WARMED = 1;
    static final int WRITTEN_LATER = 2;
    static final int UNCOMMITTED = 3;
    static final int ABSENT = 4;
    static final int ALSO_ABSENT = 5;

    static final Keys<String> SKU =
            new Keys<>(row -> "sku-" + row, List.of("", "SKU-1", "sku-1 ", "sku-%", "'", "商品", "x".repeat(5000)));
    static final Keys<String> ARCHIVED = new Keys<>(row -> "old-" + row, List.of("sku-1"));
    static final Keys<Long> ID = new Keys<>(row -> (long) row, List.of(0L, -1L, Long.MAX_VALUE));
    static final Keys<Long> MAKER_ID = new Keys<>(row -> 10L + row, List.of(1L));
    static final Keys<Integer> WAREHOUSE = new Keys<>(row -> row, List.of(Integer.MIN_VALUE));
    static final Keys<String> EMAIL = new Keys<>(
            row -> "zoe." + row + "@EXAMPLE.org",
            List.of(
                    "Zoe.1@Example.org",
                    "zoë.straße@example.org",
                    "ZOË.STRASSE@EXAMPLE.ORG",
                    "ZOë.STRAßE@EXAMPLE.ORG",
                    "İ"));
    static final Keys<Colour> COLOUR = new Keys<>(row -> Colour.values()[row], List.of(Colour.BLACK));
    static final Keys<Barcode> BARCODE = new Keys<>(Barcode::new, List.of(new Barcode(-1)));
    static final Keys<UUID> TOKEN = new Keys<>(row -> new UUID(0, row), List.of(new UUID(-1, -1)));
    static final Keys<BigDecimal> PRICE = new Keys<>(
            row -> new BigDecimal(row + ".5"),
            Stream.of("1.500000", "1.501", "15E-1", "1E+30")
                    .map(BigDecimal::new)
                    .toList());
    static final Keys<LocalDate> RELEASED =
            new Keys<>(row -> LocalDate.of(2020, 1, row), List.of(LocalDate.of(1, 1, 1)));
    static final Keys<String> SHELF = new Keys<>(row -> "A" + row, List.of("A1 ", "A1    ", "A1        ", " A1", "a1"));
    static final Keys<byte[]> DIGEST =
            new Keys<>(row -> ("digest-" + row).getBytes(StandardCharsets.UTF_8), List.of(new byte[0]));

    enum Colour {
        BLACK,
        RED,
        GREEN,
        BLUE,
        WHITE,
        PINK
    }

    record Barcode(int number) {}

    K of(int row) {
        return ofRow.apply(row);
    }

    /** Collections of these keys. Each has an absent key, and the odd ones mix it with other kinds. */
    Keys<List<K>> several() {
        return new Keys<>(
                row -> List.of(of(ALSO_ABSENT), of(row)),
                List.of(
                        List.of(),
                        List.of(of(WARMED), of(WRITTEN_LATER)),
                        List.of(of(WARMED), of(ABSENT), of(WARMED)),
                        Arrays.asList(of(ABSENT), null),
                        Arrays.asList(null, of(WARMED), of(ABSENT)),
                        odd));
    }
}

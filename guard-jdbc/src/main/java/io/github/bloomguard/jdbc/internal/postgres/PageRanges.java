package io.github.bloomguard.jdbc.internal.postgres;

import static java.util.stream.Collectors.joining;

import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import io.github.bloomguard.jdbc.internal.postgres.TableTree.Member;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Walks through a table by {@code ctid}. The unit is a slot for a row, so a range can be smaller than a page. */
final class PageRanges implements Ranges {
    /** More than a page of any size has. */
    private static final long SLOTS = 2_048;

    private static final long UNKNOWN = Long.MAX_VALUE;

    /** What one walk reads: a member alone, or the same pages of all members. */
    private record Part(String from, String unchanged, String pages) {}

    private final Deque<Part> parts = new ArrayDeque<>();
    private final String columns;
    private final String notNull;
    private long slot;
    private long end = UNKNOWN;

    PageRanges(ScanTransaction transaction, TableTree tree, List<ScannedColumn> key) throws SQLException {
        columns = key.stream().map(ScannedColumn::name).collect(joining(", "));
        notNull = key.stream()
                .map(column -> " AND " + column.name() + " IS NOT NULL")
                .collect(joining());
        if (tree.members().stream().allMatch(Member::addressable)) {
            // The root comes last, so that its condition covers the whole scan.
            for (Member member : tree.members()) {
                parts.addFirst(new Part(
                        "ONLY " + StandardSql.quote(member.name()), tree.unchanged(member), pages(List.of(member))));
            }
        } else {
            parts.add(new Part(StandardSql.quote(tree.root().name()), tree.allUnchanged(), pages(tree.members())));
        }
        for (String other : List.of("enable_seqscan", "enable_indexscan", "enable_bitmapscan")) {
            transaction.set(other, "off");
        }
        transaction.set("enable_tidscan", "on");
    }

    private static String pages(List<Member> members) {
        return members.stream()
                .map(member -> "pg_relation_size(" + member.oid() + "::oid)")
                .collect(joining(", ", "greatest(", ") / current_setting('block_size')::int"));
    }

    @Override
    public boolean isCounted() {
        return false;
    }

    @Override
    public long firstSize() {
        return 2 * SLOTS;
    }

    @Override
    public long maxSize() {
        return 2_048 * SLOTS;
    }

    /** The size is read once, after the snapshot was taken. A page that is added later has no row of the snapshot. */
    @Override
    public Range next(long size) {
        Part part = parts.getFirst();
        return new Range(
                "SELECT " + columns + " FROM " + part.from() + " WHERE ctid >= " + tid(slot) + " AND ctid < "
                        + tid(Math.min(slot + size, end)) + notNull,
                part.unchanged(),
                end == UNKNOWN ? part.pages() : "0",
                "NULL");
    }

    private static String tid(long slot) {
        return "'(" + slot / SLOTS + "," + slot % SLOTS + ")'";
    }

    @Override
    public boolean advance(long size, long rows, long pages) {
        end = end == UNKNOWN ? pages * SLOTS : end;
        slot += size;
        if (slot >= end) {
            parts.removeFirst();
            slot = 0;
            end = UNKNOWN;
        }
        return !parts.isEmpty();
    }

    @Override
    public String cure() {
        return "If it has thousands of partitions, grant SELECT on each, so that they can be read one at a time.";
    }
}

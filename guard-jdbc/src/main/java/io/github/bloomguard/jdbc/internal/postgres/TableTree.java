package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.array;
import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;
import static java.util.stream.Collectors.joining;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A table and its partitions as a scan's snapshot has them, with SQL conditions that hold while they stay so. */
final class TableTree {

    /*
     * A snapshot does not protect against DDL: to it, a rewritten or truncated table looks empty, and a name or a parent
     * leads to what it does now. A query of the catalog obeys the snapshot, while the functions in the conditions see the
     * present. They run in the query that reads the rows, and so under its locks.
     */

    /**
     * @param file 0 if it stores no rows itself
     * @param attributes the numbers of the key's columns
     * @param addressable whether this role may read the keys and the {@code ctid} under this name
     */
    record Member(long oid, TableName name, String kind, long file, List<Short> attributes, boolean addressable) {}

    private final List<String> columns;
    private final List<Member> members;

    TableTree(Connection connection, TableKey key) throws SQLException {
        columns = key.columns();
        members = Rows.list(
                connection,
                """
                WITH RECURSIVE tree (member, depth) AS (
                  SELECT c.oid, 0 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                  WHERE n.nspname = %s AND c.relname = %s AND c.relkind IN ('r', 'p')
                  UNION SELECT inhrelid, depth + 1 FROM tree JOIN pg_inherits ON inhparent = member WHERE NOT inhdetachpending)
                SELECT c.oid, n.nspname, c.relname, c.relkind, c.relfilenode, k.numbers,
                       k.readable AND has_column_privilege(c.oid, (-1)::int2, 'SELECT')
                         AND has_schema_privilege(n.oid, 'USAGE') AND NOT row_security_active(c.oid)
                FROM (SELECT member, min(depth) FROM tree GROUP BY 1) t (member, depth)
                JOIN pg_class c ON c.oid = t.member JOIN pg_namespace n ON n.oid = c.relnamespace,
                LATERAL (SELECT coalesce(array_agg(a.attnum ORDER BY w.place), '{}'),
                                bool_and(has_column_privilege(c.oid, a.attnum, 'SELECT'))
                         FROM unnest(%s::name[]) WITH ORDINALITY w (name, place)
                         JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = w.name) k (numbers, readable)
                ORDER BY t.depth, c.oid""".formatted(literal(key.schema()), literal(key.table()), array(columns)),
                TableTree::member);
        if (members.isEmpty() || root().attributes().size() < columns.size()) {
            throw new GuardException("There is no longer a table with the key " + key + ". Restore it.");
        }
    }

    private static Member member(ResultSet row) throws SQLException {
        return new Member(
                row.getLong(1),
                new TableName(row.getString(2), row.getString(3)),
                row.getString(4),
                row.getLong(5),
                List.of((Short[]) row.getArray(6).getArray()),
                row.getBoolean(7));
    }

    Member root() {
        return members.get(0);
    }

    /** The root comes first. */
    List<Member> members() {
        return members;
    }

    boolean hasForeignRows() {
        return members.stream().anyMatch(member -> member.kind().equals("f"));
    }

    /** Holds while a member's name leads to its own rows of the snapshot, and for the root, to the same partitions. */
    String unchanged(Member member) {
        List<String> conditions = new ArrayList<>(List.of(sameFile(member)));
        for (int part = 0; part < columns.size(); part++) {
            conditions.add("(pg_identify_object_as_address('pg_class'::regclass, %s::oid, %s)).object_names = %s"
                    .formatted(
                            member.oid(),
                            member.attributes().get(part),
                            array(List.of(member.name().schema(), member.name().name(), columns.get(part)))));
        }
        if (member.equals(root()) && member.kind().equals("p")) {
            conditions.add("ARRAY(SELECT relid::oid FROM pg_partition_tree(%s::oid) ORDER BY 1) = '{%s}'"
                    .formatted(
                            member.oid(),
                            members.stream()
                                    .map(Member::oid)
                                    .sorted()
                                    .map(String::valueOf)
                                    .collect(joining(","))));
        }
        return String.join(" AND ", conditions);
    }

    /** Holds while the root's name leads to all rows of the snapshot. */
    String allUnchanged() {
        return unchanged(root())
                + members.stream()
                        .skip(1)
                        .map(member -> " AND " + sameFile(member))
                        .collect(joining());
    }

    private static String sameFile(Member member) {
        return "coalesce(pg_relation_filenode(" + member.oid() + "::oid), 0) = " + member.file() + "::oid";
    }
}

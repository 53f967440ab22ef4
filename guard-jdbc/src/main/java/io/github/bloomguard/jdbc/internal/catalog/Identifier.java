package io.github.bloomguard.jdbc.internal.catalog;

import io.github.bloomguard.GuardException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One name as a user wrote it. It never reaches SQL: it only picks among the names in the catalog.
 *
 * @param text the name without its quotes, or if it had none, in the letter case that the database gives such names
 * @param quoted whether quotes fix its letter case, as they do not under MySQL's {@code lower_case_table_names}
 */
record Identifier(String text, boolean quoted) {
    private static final int MAX_LENGTH = 1_000;

    /** In double quotes, in JPA's backticks or brackets, or bare; then a dot with more to come, or the end. */
    private static final Pattern PART = Pattern.compile(
            "\\s*+(?:\"((?:[^\"]++|\"\")++)\"|`((?:[^`]++|``)++)`|\\[([^]]++)]|([^\\s.\"`\\[]++))\\s*+(?:\\.(?!\\z)|\\z)");

    /** Splits a name such as {@code shop."Order"} at its dots. */
    static List<Identifier> parse(String written, DatabaseMetaData database) throws SQLException {
        if (written.length() > MAX_LENGTH) {
            throw new GuardException(
                    "A name of " + written.length() + " characters is too long for a table or column.");
        }
        List<Identifier> parts = new ArrayList<>();
        Matcher part = PART.matcher(written);
        int start = 0;
        do {
            if (!part.region(start, written.length()).lookingAt()) {
                throw new GuardException("'" + written + "' is not a name. Write it as in SQL, with double quotes"
                        + " around a name that holds spaces or dots.");
            }
            parts.add(of(part, database));
            start = part.end();
        } while (start < written.length());
        return parts;
    }

    private static Identifier of(Matcher part, DatabaseMetaData database) throws SQLException {
        String bare = part.group(4);
        if (bare == null) {
            String text = part.group(1) != null
                    ? part.group(1).replace("\"\"", "\"")
                    : part.group(2) != null ? part.group(2).replace("``", "`") : part.group(3);
            return new Identifier(text, database.supportsMixedCaseQuotedIdentifiers());
        }
        if (database.storesUpperCaseIdentifiers()) {
            return new Identifier(bare.toUpperCase(Locale.ROOT), false);
        }
        return new Identifier(database.storesLowerCaseIdentifiers() ? bare.toLowerCase(Locale.ROOT) : bare, false);
    }

    /** Picks the name that SQL would, or failing that, for a bare name, the only one that differs in letter case. */
    @Nullable
    String pick(Collection<String> names) {
        if (names.contains(text)) {
            return text;
        }
        List<String> alike = names.stream()
                .filter(name -> !quoted && name.equalsIgnoreCase(text))
                .distinct()
                .toList();
        if (alike.size() > 1) {
            throw new GuardException(
                    "'" + text + "' could mean any of " + alike + ". Put the one you mean in double quotes.");
        }
        return alike.isEmpty() ? null : alike.get(0);
    }
}

package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A hand-written repository on the table {@code item}. */
class Items {
    private final JdbcTemplate jdbc;
    private final AtomicInteger calls = new AtomicInteger();

    Items(DataSource dataSource) {
        this.jdbc = new JdbcTemplate(dataSource);
    }

    @BloomGuarded(table = "item", column = "code")
    public boolean exists(String code) {
        calls.incrementAndGet();
        return jdbc.queryForObject("select count(*) > 0 from item where code = ?", Boolean.class, code);
    }

    /** Whether calls with a key that no row has come to end before the method. */
    static boolean isStopped(Items items) {
        return Wire.soon(() -> !runs(items));
    }

    /** Whether such calls keep running the method, whose statement comes to end before the database. */
    static boolean isStoppedAtStatement(Items items) {
        return Wire.isSoonSparedBy(() -> runs(items)) && Wire.always(() -> runs(items));
    }

    /** Whether such calls keep reaching the database. */
    static boolean goesThrough(Items items) {
        return Wire.isAlwaysUsedBy(() -> runs(items));
    }

    /** Whether one such call gets as far as the method. */
    static boolean runs(Items items) {
        int before = items.calls();
        assertThat(items.exists("no")).isFalse();
        return items.calls() > before;
    }

    int calls() {
        return calls.get();
    }
}
